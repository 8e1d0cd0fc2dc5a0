"""Checks that the costs of a custom task can be paid."""

from collections.abc import Iterator

from campaigns.persistence.game import Game
from characters.models import Character
from downtime.catalogue import get_task_kind
from downtime.effects.affordability import get_shortfall
from downtime.models import Task
from downtime.rules import effects as fx
from downtime.rules.tasks.kinds import is_cost


def get_cost_violation(game: Game, task: Task, payer: Character, *, is_due: bool) -> str | None:
    """Return why `payer` cannot pay for `task`. Unless it `is_due`, tasks that end earlier are paid first."""
    if not (costs := get_task_kind(game, task).costs):
        return None
    if (shortfall := get_shortfall(game, costs, payer, task.community)) or is_due:
        return shortfall
    for other, reserved in _accumulate_reserved_costs(game, task):
        if get_shortfall(game, [*reserved, *costs], payer, task.community):
            return f"There is not enough to pay for both this and {other}."
    return None


def _accumulate_reserved_costs(game: Game, task: Task) -> Iterator[tuple[str, list[fx.Effect]]]:
    """Yield the name of each task with costs that pays out before `task`, and the costs reserved so far."""
    reserved: list[fx.Effect] = []
    for other in game.all(Task):
        if other is task or not other.takes_slot or not (kind := get_task_kind(game, other)).costs:
            continue
        if task.takes_slot and _get_payout_order(other) > _get_payout_order(task):
            continue
        reserved += [cost for cost in kind.costs if _has_same_payer(cost, task, other)]
        yield f"{other.character}'s {kind.name}", reserved


def _get_payout_order(task: Task) -> tuple[int, int]:
    """Return a sort key: the working days that `task` still needs, then its serial."""
    return task.days - task.progress, task.serial


def _has_same_payer(cost: fx.Effect, task: Task, other: Task) -> bool:
    if isinstance(cost, fx.PersonalEffect):
        return task.character_id == other.character_id
    return task.community_id == other.community_id


def get_shared_effects(effects: list[fx.Effect]) -> list[fx.Effect]:
    """Return the effects that a helper receives too. A helper pays a cost only along with a reward."""
    personal: list[fx.Effect] = [effect for effect in effects if isinstance(effect, fx.PersonalEffect)]
    return [] if all(map(is_cost, personal)) else personal
