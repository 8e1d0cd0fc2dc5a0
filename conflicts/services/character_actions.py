"""PC actions in a conflict: each PC declares one action per exchange, and rolls for it."""

from collections.abc import Iterator
from dataclasses import replace

from campaigns.persistence.game import Game
from campaigns.rules.dice import Dice
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from characters.models import Character
from characters.rules.checks import Check, Pool
from characters.services import checks, pools
from conflicts.models import ALLIES, CharacterAction, Combatant, Conflict
from conflicts.rules import community_tasks, force_rank
from conflicts.rules.fight import Fight
from conflicts.rules.task_impact import TaskImpactEstimator
from conflicts.services import hordes
from conflicts.services.battles import build_battle, build_fight, list_combatants
from conflicts.services.commands import validate_next_exchange


def list_participating_pcs(game: Game) -> list[Character]:
    """Return the PCs who are present or lead a horde."""
    return [pc for pc in game.all(Character) if pc.present or hordes.find_led_horde(game, pc)]


def find_declared_action(game: Game, conflict: Conflict, character: Character) -> CharacterAction | None:
    """Return the action that `character` has declared for the next exchange, or None."""
    return game.first(
        CharacterAction, conflict=conflict, character=character, exchange=conflict.next_exchange
    )


def compute_default_difficulty(game: Game, fight: Fight) -> int:
    """Return a community task's difficulty, from the rank of the strongest fighting enemy."""
    return community_tasks.compute_task_difficulty(
        (fighter.rank for fighter in fight.fighting if fighter.side != str(ALLIES)), game.get_rule_value
    )


def build_impact_estimator(game: Game, conflict: Conflict) -> TaskImpactEstimator:
    """Build the estimator for the allies. A player's omits secrets, so the offered tasks reveal none."""
    unrolled_count = sum(
        not (action and action.roll)
        for action in (find_declared_action(game, conflict, pc) for pc in list_participating_pcs(game))
    )
    return TaskImpactEstimator(
        build_battle(game, conflict, public=not game.is_gm), str(ALLIES), max(1, unrolled_count)
    )


def iter_task_targets(
    game: Game, conflict: Conflict, estimator: TaskImpactEstimator, task: community_tasks.CommunityTask
) -> Iterator[Combatant]:
    """Yield the combatants on which `task` could have an effect, the likeliest first.

    Hidden ones are omitted.
    """
    fighting = {fighter.key: fighter for fighter in estimator.fight.fighting}
    candidates = [
        combatant
        for combatant in list_combatants(game, conflict)
        if combatant.key in fighting
        and not combatant.is_hidden
        and (combatant.side != ALLIES) == task.hostile
    ]
    candidates.sort(
        key=lambda combatant: (
            -fighting[combatant.key].compute_damage(conflict.next_exchange)
            if task.hostile
            else not combatant.community
        )
    )
    return (
        combatant
        for combatant in candidates
        if estimator.can_change_exchange(combatant.key, task.effect, task.get_amount(game.get_rule_value))
    )


def declare_action(
    game: Game, conflict: Conflict, character: Character, exchange: int, key: str, words: str = ""
) -> CharacterAction:
    """Replace the action of `character`. `key` is a task key, "sits_out", or "ability" with `words`."""
    validate_next_exchange(conflict, exchange)
    if previous_action := find_declared_action(game, conflict, character):
        validate_action_unrolled(previous_action)
        game.remove(previous_action)
    if build_fight(game, conflict).is_over:
        raise RuleViolationError(f"{conflict} is decided.")
    action = CharacterAction(conflict=conflict, character=character, exchange=exchange, task=key, words=words)
    if task := community_tasks.COMMUNITY_TASKS.get(key):
        options = list(iter_task_targets(game, conflict, build_impact_estimator(game, conflict), task))
        if not options:
            raise RuleViolationError(f"{task.name} would change nothing in this exchange.")
        led_horde = hordes.find_led_horde(game, character)
        action.target = next(
            (combatant for combatant in options if led_horde and combatant.threat is led_horde), options[0]
        )
        action.effect, action.amount = task.effect, task.get_amount(game.get_rule_value)
    return game.add(action)


def validate_action_unrolled(action: CharacterAction) -> None:
    """Raise unless `action` is for the next exchange and has not been rolled."""
    validate_next_exchange(action.conflict, action.exchange)
    if action.roll:
        raise RuleViolationError(
            f"{action.character} has rolled in exchange {action.exchange}. Each PC gets one try."
        )


def build_action_check(game: Game, action: CharacterAction, fight: Fight, approach: Check) -> Check:
    """Return `approach` (Pool, skill, assets and Effort) at the difficulty of `action`."""
    level = compute_default_difficulty(game, fight) if action.difficulty is None else action.difficulty
    return checks.apply_rest_day_easing(game, action.character, replace(approach, difficulty=level))


def roll_action(
    game: Game, action: CharacterAction, approach: Check, submitted_dice: Dice | None = None
) -> str:
    """Roll the check for `action`, store the result on it and return a summary."""
    validate_action_unrolled(action)
    if action.boost is None:
        raise RuleViolationError(f"{action.character} has nothing to roll for yet.")
    character = action.character
    check = build_action_check(game, action, build_fight(game, action.conflict), approach)
    dice = submitted_dice or game.get_next_attempt_dice("Community task", "community task", character.serial)
    outcome = checks.attempt_check(game, character, check, dice)
    easing_labels = [f"Effort {check.effort}"] * bool(check.effort) + [
        format_count(check.assets, "asset")
    ] * bool(check.assets)
    action.roll = ", ".join([outcome.text, *easing_labels, *["typed in"] * bool(submitted_dice)])
    action.success = outcome.success
    return f"{character} {'succeeds' if action.success else 'fails'} at {action}: {action.roll}"


def can_succeed(game: Game, character: Character, level: int) -> bool:
    """Return whether `character` has any chance at difficulty `level`, with all affordable Effort."""
    candidate_checks = (
        Check(level, pool, effort=effort) for effort in range(character.effort + 1) for pool in Pool
    )
    return any(
        checks.compute_success_chance(game, character, checks.apply_rest_day_easing(game, character, check))
        > 0
        and checks.compute_effort_cost(game, character, check)
        <= pools.get_pool_state(game, character, check.pool).left
        for check in candidate_checks
    )


def get_great_act_rank(character: Character) -> int:
    """Return the rank of the character's great act, or 0 if their tier is too low."""
    return max(0, force_rank.compute_great_act_rank(character.tier))
