"""Applies an edit of a custom event kind to the existing events of that kind."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from campaigns.persistence.game import Game
from communities.models import Modifier
from communities.rules.stats import Stat
from downtime.events import lifecycle
from downtime.models import CustomEvent, Event
from downtime.rules import custom_effects
from downtime.rules import effects as fx
from downtime.rules.events.kinds import EventKind, Stage, Timer


def apply_edit(game: Game, edited: CustomEvent, old_kind: EventKind, old_effects: list[Any]) -> None:
    """Update the events of the kind `edited`. `old_kind` and `old_effects` are its values before the edit."""
    [stage], [old_stage] = edited.kind.stages, old_kind.stages
    for event in game.where(Event, kind=edited.key):
        # An event that the GM has renamed keeps its name.
        if event.name == old_kind.name:
            event.name = edited.name
            lifecycle.sync_modifiers(game, event)
        if event.draft:
            continue
        _reschedule_timer(game, event, stage.timer, old_stage.timer)
        increases = custom_effects.get_one_time_increases(old_effects, edited.effects)
        if effects := (*_iter_stat_differences(game, event, stage, old_stage), *increases):
            lifecycle.apply_and_record_effects(game, event, f"{event} in {event.community} changes.", effects)
        if not edited.escalation:
            event.strikes = 0


def _reschedule_timer(game: Game, event: Event, timer: Timer | None, old_timer: Timer | None) -> None:
    """Move `event.due` from `old_timer` to `timer`. Elapsed days count towards the new interval."""
    if timer is None:
        event.due = None
        return
    due = timer.first.add_to(game.today, game.calendar)
    if old_timer and event.due is not None:
        due += event.due - old_timer.first.add_to(game.today, game.calendar)
    event.due = max(game.today + 1, due)


def _iter_stat_differences(
    game: Game, event: Event, stage: Stage, old_stage: Stage
) -> Iterator[fx.ModifyWhileOpen]:
    """For each edited stat, yield what brings its modifier to the amount that `stage` would have given it."""
    amounts, old_amounts = (
        _compute_stat_totals(stage, event.strikes),
        _compute_stat_totals(old_stage, event.strikes),
    )
    for stat in Stat:
        if amounts[stat] != old_amounts[stat]:
            applied = sum(
                modifier.amount for modifier in game.where(Modifier, source=event.source, stat=stat)
            )
            if amounts[stat] != applied:
                yield fx.ModifyWhileOpen(stat, amounts[stat] - applied)


def _compute_stat_totals(stage: Stage, strike_count: int) -> Counter[Stat]:
    """Return each stat's total change from `stage` after `strike_count` timer expiries."""
    amounts = Counter[Stat]()
    escalation = stage.timer.resolution.effects if stage.timer else ()
    for effects, count in ((stage.effects, 1), (escalation, strike_count)):
        for effect in effects:
            if isinstance(effect, fx.ModifyWhileOpen):
                amounts[effect.stat] += effect.amount * count
    return amounts
