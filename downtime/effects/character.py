"""Handlers of the effects on PCs."""

from collections.abc import Callable
from dataclasses import replace

from campaigns.persistence.game import Game
from characters.models import Ability, Character, Follower, Item, KnownPlan
from characters.services import roster, stock
from communities.models import Community
from downtime.effects.dispatch import (
    EffectTarget,
    add_bounded,
    apply_effect,
    apply_effects_and_summarize,
    format_shares,
)
from downtime.models import PayoutRecord, Scene, Task
from downtime.rules import effects as fx
from downtime.task_queue import choice_options


def _format_pc_shares(
    target: EffectTarget, changes: dict[Character, int], format_amount: Callable[[int], object]
) -> str:
    """Report the amount that each PC gained or lost, grouping equal amounts."""
    return format_shares(target, changes, format_amount, "" if target.task else " for each PC")


@apply_effect.register
def _create_scene(effect: fx.Interrupt, target: EffectTarget) -> None:
    """Add a scene for the GM to play, and interrupt the target's task."""
    game = target.game
    character, neighbour = next(iter(target.characters), None), game.get(Community, effect.neighbour)
    game.add(
        Scene(
            text=effect.scene,
            character=character,
            task=target.task,
            parley=effect.parley,
            neighbour=neighbour,
        )
    )
    if target.task:
        target.task.state = Task.State.INTERRUPTED


@apply_effect.register
def _add_xp(effect: fx.GainXP, target: EffectTarget) -> str:
    changes = {}
    for character in target.characters:
        before = character.xp
        if target.task is None and effect.amount > 0:
            roster.award_xp(character, effect.amount)
        else:
            add_bounded(character, "xp", effect.amount)
            character.practice_xp += effect.amount if effect.practice else 0
        changes[character] = character.xp - before
    return _format_pc_shares(target, changes, fx.GainXP)


@apply_effect.register
def _spend_xp(effect: fx.SpendXP, target: EffectTarget) -> str:
    spent = -add_bounded(target.characters[0], "xp", -effect.amount)
    return str(fx.SpendXP(spent)) if spent else ""


@apply_effect.register
def _add_shins(effect: fx.GainShins, target: EffectTarget) -> str:
    changes = {character: add_bounded(character, "shins", effect.amount) for character in target.characters}
    return _format_pc_shares(target, changes, fx.GainShins)


@apply_effect.register
def _add_iotum(effect: fx.GainIotum, target: EffectTarget) -> str:
    game, reason = target.game, "An event" if target.secret else target.label
    changes = {}
    for character in target.characters:
        units = max(effect.units, -stock.get_stock(game, character).get(effect.key, 0))
        changes[character] = stock.add_stock(game, character, effect.key, units, reason, [target.event])
    return _format_pc_shares(target, changes, lambda units: replace(effect, units=units))


@apply_effect.register
def _add_salvage(effect: fx.Salvage, target: EffectTarget) -> str:
    materials = stock.include_salvaged_parts(target.game, effect.found)
    return apply_effects_and_summarize((fx.GainIotum(key, units) for key, units in materials), target)


@apply_effect.register
def _add_item(effect: fx.GainItem, target: EffectTarget) -> None:
    """Give each PC one unidentified item of `effect.kind`."""
    game = target.game
    for character in target.characters:
        item_fields = {"character": character, "kind": effect.kind, "name": f"Unidentified {effect.kind}"}
        (game.first(Item, **item_fields) or game.add(Item(**item_fields, quantity=0))).quantity += 1


@apply_effect.register
def _add_follower(effect: fx.GainFollower, target: EffectTarget) -> str | None:
    for character in target.characters[:1]:
        follower = Follower(character=character, name=effect.name or "New follower", level=effect.level)
        follower.modifications, follower.extra_modifications = (
            effect.modifications,
            effect.extra_modifications,
        )
        target.add_subject(target.game.add(follower))
    return None if target.characters else ""


def _get_selected_or_first[R: (Ability, Follower)](rows: list[R], key: str) -> R | None:
    """Return the row with `key`, or else the first of `rows`, since a helper has selected none."""
    return next((row for row in rows if str(row.pk) == key), next(iter(rows), None))


@apply_effect.register
def _train_follower(effect: fx.TrainFollower, target: EffectTarget) -> str:
    """Raise a follower's level by 1, and start the cooldown on training it again."""
    game, [character] = target.game, target.characters
    if (
        follower := _get_selected_or_first(
            choice_options.list_trainable_followers(game, character), effect.follower
        )
    ) is None:
        return ""
    follower.level += 1
    target.add_subject(follower)
    # The cooldown is shortened by the task's length, so that the next training can end a year after this one.
    expires = effect.rest.add_to(game.today, game.calendar)
    game.add(
        PayoutRecord(
            character=character,
            subject=str(follower.pk),
            expires=expires - (target.task.days if target.task else 0),
        )
    )
    return f"{follower} rises to level {follower.level}"


@apply_effect.register
def _train_ability(effect: fx.TrainAbility, target: EffectTarget) -> str:
    [character] = target.characters
    ability = _get_selected_or_first(
        target.game.where(Ability, character=character, trained=False), effect.ability
    )
    if ability is None:
        return ""
    ability.trained = True
    target.add_subject(ability)
    return f"trained in {ability}"


@apply_effect.register
def _learn_plan(effect: fx.LearnPlan, target: EffectTarget) -> str | None:
    game = target.game
    learners = [
        pc for pc in target.characters if not game.first(KnownPlan, character=pc, plan_key=effect.key)
    ]
    for pc in learners:
        known_plan = KnownPlan(character=pc, plan_key=effect.key, name=effect.name, level=effect.level)
        target.add_subject(game.add(known_plan))
    return None if learners else ""


@apply_effect.register
def _bank_rest_day(effect: fx.BankRest, target: EffectTarget) -> None:
    """Give each PC one day of relaxation, which can later ease a day's checks."""
    for character in target.characters:
        character.rest_days += 1


@apply_effect.register
def _record_payout(effect: fx.RecordPayout, target: EffectTarget) -> None:
    """Add a `PayoutRecord` for each PC, which counts against the task kind's limit."""
    game, duration = target.game, effect.duration
    expires = duration.add_to(game.today, game.calendar) if duration else None
    for character in target.characters:
        game.add(PayoutRecord(character=character, subject=target.source, expires=expires))


def remove_expired_payout_records(game: Game) -> None:
    for record in game.all(PayoutRecord):
        if record.expires is not None and record.expires <= game.today:
            game.remove(record)
