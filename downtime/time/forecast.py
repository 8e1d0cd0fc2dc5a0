"""Predicts timer strikes and endings by running the day loop on a scratch copy that rolls no dice."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, cast
from uuid import UUID

from campaigns.persistence.game import Game
from campaigns.registry import reconcile_state
from communities.models import Community, Modifier
from communities.rules.stats import OTHER_LABEL, TOTAL_STATS, Stat
from communities.services import stats
from downtime.catalogue import get_event_stage
from downtime.events import lifecycle
from downtime.models import Event
from downtime.rules.effects import ModifyWhileOpen
from downtime.rules.events.kinds import Stage
from downtime.time import simulation

MAX_CACHED_VERSIONS = 400
# After its first year, a simulation stops looking for an ending once it has this many chronicle entries.
MAX_SIMULATED_LINES = 500


class Strike(NamedTuple):
    """A timer runs out on `day`. `unchanged_stats` has the values of its stats if it moves none of them."""

    day: int
    unchanged_stats: dict[Stat, int]


class Ending(NamedTuple):
    day: int
    text: str


@dataclass(frozen=True)
class Forecast:
    """`strikes` and `preemptions` are by event key, and `endings` by community key.

    A preemption is the day on which Relief Work or its community's end overtakes an event's timer.
    """

    strikes: dict[UUID, Strike] = field(default_factory=dict)
    preemptions: dict[UUID, int] = field(default_factory=dict)
    endings: dict[UUID, Ending] = field(default_factory=dict)

    def get_strike_day(self, event: Event) -> int | None:
        """Return the day on which the timer of `event` next expires, or None."""
        strike = self.strikes.get(event.pk)
        return strike.day if strike else None


class DraftForecast(NamedTuple):
    """What accepting a draft today would report, and the first strike of a timer that repeats."""

    reports: list[str]
    strike: Strike | None = None
    ending: Ending | None = None


def create_scratch_copy(game: Game) -> Game:
    """Return a forecast copy of `game`.

    In a player's copy, one "Other" modifier replaces each stat's secret ones.
    """
    future = game.create_forecast_copy()
    for community in [] if game.is_gm else game.list_visible(Community, is_base=False):
        block = stats.compute_stat_block(game, community)
        can_wither = any(b.secret and b.can_wither and b.is_outright_rank for b in block.bonuses)
        for stat in TOTAL_STATS:
            if amount := block.get_total(stat).secret_amount:
                other = Modifier(label=OTHER_LABEL, stat=stat, amount=amount, can_wither=can_wither)
                other.community = future.get_visible_or_404(Community, community.pk)
                future.add(other)
    return future


def get_forecast(game: Game) -> Forecast:
    """Return the forecast of the committed state, from what the viewer can see.

    Do not call it from a day phase.
    """
    if all(event.due is None for event in game.list_visible(Event, draft=False)):
        return Forecast()

    def compute_forecast() -> Forecast:
        future = create_scratch_copy(game)
        return _simulate_timers(future, future.where(Event, draft=False), until_endings=True)

    return _get_cached(game, Forecast, compute_forecast)


def get_draft_forecast(game: Game, draft: Event) -> DraftForecast:
    """Simulate accepting `draft` today, and return its reports, first strike and ending."""
    stage = get_event_stage(game, draft)
    repeats = bool(stage.timer and stage.timer.every)
    if not (stage.effects or repeats):
        return DraftForecast([])

    def compute_forecast() -> DraftForecast:
        future = create_scratch_copy(game)
        event = future.get_visible_or_404(Event, draft.pk)
        reports = lifecycle.accept_draft(future, event)
        if not repeats:
            return DraftForecast(reports)
        reconcile_state(future)
        result = _simulate_timers(future, [event], until_endings=False)
        return DraftForecast(reports, result.strikes.get(event.pk), result.endings.get(event.community_id))

    return _get_cached(game, (draft.community_id, draft.kind, draft.cause), compute_forecast)


@lru_cache(maxsize=MAX_CACHED_VERSIONS)
def _get_result_cache(version: Hashable) -> dict[Hashable, Any]:
    """Return the dictionary of cached forecasts for one `version` of a campaign."""
    return {}


def _get_cached[T](game: Game, key: Hashable, compute: Callable[[], T]) -> T:
    """Return `compute()`, memoized by `key`, campaign version and `game.is_gm`."""
    campaign = game.campaign
    # A revision number can be reused after a rollback or a restore, but the tables' cache versions cannot.
    results = _get_result_cache(
        (campaign.pk, campaign.revision, frozenset(campaign.cache_versions.items()), game.is_gm)
    )
    if key not in results:
        results[key] = compute()
    return cast("T", results[key])


def _simulate_timers(future: Game, watched: list[Event], *, until_endings: bool) -> Forecast:
    """Run days until each of `watched` has struck and, with `until_endings`, no timer can end a community.

    Once nothing can overtake a timer that is more than a year away, the days up to it are not run.
    """
    result, max_day, days = Forecast(), simulation.get_max_target_day(future), simulation.iter_days(future)
    pending = {event: get_event_stage(future, event) for event in watched if _is_timer_running(future, event)}
    next_year = future.today + future.calendar.year
    required = {
        candidate
        for candidate, stage in pending.items()
        if stage.relief or _get_due_day(candidate, stage) <= next_year
    }
    is_ending_possible = until_endings and _has_fatal_timer(future)
    while (is_ending_possible or not required.isdisjoint(pending)) and future.today < max_day:
        mutation_count = future.mutation_count
        states = [
            (candidate, (candidate.stage, candidate.strikes), _measure_if_due(future, candidate, stage))
            for candidate, stage in pending.items()
        ]
        for condition in next(days):
            if isinstance(condition.subject, Community):
                result.endings.setdefault(condition.subject.pk, Ending(future.today, condition.text))
        for event, progress, before in states:
            if future.contains(event) and (event.stage, event.strikes) == progress:
                if future.mutation_count == mutation_count or _is_timer_running(future, event):
                    continue
            elif before is None:
                result.preemptions[event.pk] = future.today
            else:
                after = _measure_stats(future, event, before)
                result.strikes[event.pk] = Strike(future.today, before if after == before else {})
            del pending[event]
            _stop_irrelevant_timers(future, pending)
        if until_endings and future.mutation_count != mutation_count:
            is_within_budget = (
                future.today < next_year or len(future.new_chronicle_entries) < MAX_SIMULATED_LINES
            )
            is_ending_possible = is_within_budget and _has_fatal_timer(future)
    for event, stage in pending.items():
        if not lifecycle.is_timer_paused(event, stage):
            result.strikes[event.pk] = Strike(_get_due_day(event, stage), {})
    return result


def _get_due_day(event: Event, stage: Stage) -> int:
    """Return the day on which the event's timer expires, delayed by stored supplies."""
    return (event.due or 0) + lifecycle.get_stored_supply_days(event, stage)


def _get_timed_stats(stage: Stage) -> list[Stat]:
    """Return the stats that its timer changes, or an empty list if that does anything else too."""
    effects = stage.timer.resolution.effects if stage.timer else ()
    changed = [effect.stat for effect in effects if isinstance(effect, ModifyWhileOpen)]
    return changed if len(changed) == len(effects) else []


def _measure_stats(future: Game, event: Event, measured: Iterable[Stat]) -> dict[Stat, int]:
    return {stat: stats.measure_stat(future, event.community, stat) for stat in measured}


def _measure_if_due(future: Game, event: Event, stage: Stage) -> dict[Stat, int] | None:
    """Return the current values of the stats that the timer changes, or None unless it is due by tomorrow."""
    is_due = event.due is not None and event.due <= future.today + 1
    return _measure_stats(future, event, _get_timed_stats(stage)) if is_due else None


def _stop_irrelevant_timers(future: Game, pending: dict[Event, Stage]) -> None:
    """Stop timers that only change stats that no countdown reads: a daily leak is most of a run's cost."""
    relevant = {Stat.RANK, *(stat for stage in pending.values() for stat in _get_timed_stats(stage))}
    for event in future.where(Event, draft=False):
        changed = _get_timed_stats(get_event_stage(future, event))
        if changed and event not in pending and relevant.isdisjoint(changed):
            event.due = None


def _is_timer_running(future: Game, event: Event) -> bool:
    stage = get_event_stage(future, event)
    if event.due is None or stage.timer is None:
        return False
    return event.community.rebuilding or not lifecycle.is_timer_paused(event, stage)


def _has_fatal_timer(future: Game) -> bool:
    """Return whether an open event has a running timer that can end its community."""
    open_events = future.where(Event, draft=False)
    return any(
        get_event_stage(future, event).is_fatal and _is_timer_running(future, event) for event in open_events
    )


def find_ending_before(game: Game, community: Community, before: int) -> Ending | None:
    """Return the forecast ending of `community` if it is earlier than the day `before`, or None."""
    ending = get_forecast(game).endings.get(community.pk)
    return ending if ending and ending.day < before else None
