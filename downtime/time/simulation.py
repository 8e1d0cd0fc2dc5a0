"""The day loop that previews, advances and forecasts share."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice

from campaigns.models import DESTINY, ChronicleEntry, Tone
from campaigns.persistence.game import Game
from campaigns.persistence.recorded_dice import Roll
from campaigns.registry import (
    ADVANCE_BLOCKERS,
    DAY_PHASE_HOOKS,
    TERMINAL_CONDITIONS,
    DayPhase,
    TerminalCondition,
    reconcile_state,
)
from campaigns.rules.calendar import Calendar, Unit
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list
from campaigns.rules.text_normalization import get_sort_key
from communities.models import Community
from communities.services.allegiance import list_fostered_communities
from communities.services.stats import compute_stat_block
from downtime.catalogue import get_event_stage
from downtime.models import Event, Halt, Recap, StatSample
from downtime.rules.effects import Supply

MAX_ADVANCE_YEARS, MAX_DAY = 10, 1_000_000
ENDING_TOPIC = "end"
STORE_LABELS = {supply: f"Days of {supply}" for supply in Supply}

type StatSnapshot = dict[Community, dict[str, int]]


@dataclass(frozen=True)
class StatChanges:
    """One community's stats before and after an advance, as `(label, before, after)` rows."""

    community: str
    numbers: list[tuple[str, int, int]]


@dataclass(frozen=True)
class AdvanceResult:
    since: int
    until: int
    span: str
    chronicle_entries: list[ChronicleEntry]
    shifts: list[StatChanges]
    rolls: list[Roll]
    halt: str

    @property
    def digest(self) -> str:
        """A hash of everything that a preview shows."""
        lines = [(entry.day, entry.text) for entry in self.chronicle_entries]
        return sha256(repr((self.since, self.until, lines, self.shifts, self.rolls)).encode()).hexdigest()[
            :20
        ]

    @property
    def ends(self) -> list[ChronicleEntry]:
        """The chronicle entries in which a community or a group ends."""
        return [line for line in self.chronicle_entries if line.topic == ENDING_TOPIC]

    @property
    def summary(self) -> str:
        """The ledger summary, such as "Advanced 3 months"."""
        return f"Advanced {self.span}" if self.until > self.since else "Stopped the clock"


def format_duration(calendar: Calendar, since: int, until: int) -> str:
    """Format the time from day `since` to day `until` in whole months, else whole weeks, else days."""
    months = calendar.count_months_before(until) - calendar.count_months_before(since)
    if months and calendar.add_duration(since, months, Unit.MONTH) == until:
        return format_count(months, "month")
    weeks, extra_days = divmod(until - since, calendar.week)
    return format_count(until - since, "day") if extra_days or not weeks else format_count(weeks, "week")


def get_advance_blocker(game: Game) -> str | None:
    """Return the reason why time cannot advance, or None."""
    return next(
        filter(None, (get_blocker(game) for get_blocker in ADVANCE_BLOCKERS.list_enabled(game))), None
    )


def get_max_target_day(game: Game) -> int:
    """Return the latest day that one advance can reach."""
    return min(MAX_DAY, game.today + MAX_ADVANCE_YEARS * game.calendar.year)


def advance_time(game: Game, until: int) -> AdvanceResult:
    """Run the days up to `until`, stopping on the day before a community or a group would end.

    `game` must have no uncommitted changes, because stopping early resets it.
    """
    if reason := get_advance_blocker(game):
        raise RuleViolationError(reason)
    if not game.today < until <= get_max_target_day(game):
        raise RuleViolationError(
            f"One advance moves the clock by 1 day to {MAX_ADVANCE_YEARS} years.", "amount"
        )
    since, before = game.today, _take_stat_snapshot(game)
    was_warned = any(halt_reason.warned for halt_reason in game.all(Halt))
    halt_reason = ""
    if endings := run_days(game, until, stop_from=since + 1 + was_warned):
        last_safe_day, halt_reason = game.today - 1, format_ending_warning(endings)
        game.reset()
        run_days(game, last_safe_day)
    for old_halt in game.all(Halt):
        game.remove(old_halt)
    if halt_reason:
        game.add(Halt(reason=halt_reason, target=until, warned=True))
    if game.today > since:
        game.add(Recap(since=since))
    duration_text = format_duration(game.calendar, since, game.today)
    return AdvanceResult(
        since,
        game.today,
        duration_text,
        game.new_chronicle_entries,
        list(_iter_stat_changes(game, before)),
        game.rolls,
        halt_reason,
    )


def format_ending_warning(endings: set[TerminalCondition]) -> str:
    """Return the sentence that warns of the communities and groups that end tomorrow."""
    texts = sorted((condition.text for condition in endings), key=get_sort_key)
    return f"Tomorrow, unless something is done: {format_list(texts)}."


def run_days(game: Game, until: int, *, stop_from: int | None = None) -> set[TerminalCondition]:
    """Run the days up to `until`.

    Stop at the first day from `stop_from` on that has endings, and return them. If `stop_from` is None, never
    stop early.
    """
    for endings in islice(iter_days(game), until - game.today):
        if endings and stop_from is not None and game.today >= stop_from:
            return endings
    return set()


def iter_days(game: Game) -> Iterator[set[TerminalCondition]]:
    """Run one day for each iteration, and yield the terminal conditions that first hold on that day."""
    workday_steps = [step for phase in DayPhase for step in DAY_PHASE_HOOKS[phase].list_enabled(game)]
    year_end_steps = [
        step
        for phase in DayPhase
        if phase is not DayPhase.WORK
        for step in DAY_PHASE_HOOKS[phase].list_enabled(game)
    ]
    previous_conditions = _get_terminal_conditions(game)
    while True:
        mutation_count, endings = game.mutation_count, set[TerminalCondition]()
        steps = year_end_steps if game.calendar.is_year_end(game.today) else workday_steps
        game.world.today += 1
        for step in steps:
            step(game)
        # Monthly population growth does not increment `game.mutation_count`.
        is_new_month = game.calendar.is_month_start(game.today)
        if is_new_month or game.mutation_count != mutation_count:
            entry_index = len(game.new_chronicle_entries)
            reconcile_state(game)
            conditions = _get_terminal_conditions(game)
            if endings := conditions - previous_conditions:
                _record_endings(game, endings, entry_index)
            previous_conditions = conditions
        if is_new_month and game.is_rule_set_enabled(DESTINY) and not game.is_forecast:
            _record_stat_samples(game)
        yield endings


def record_ending(game: Game, condition: TerminalCondition) -> None:
    """Add the chronicle entry for the end of a community or a group."""
    game.add_chronicle_entry(
        f"{condition.text}.",
        "skull",
        tone=Tone.BAD,
        secret=condition.secret,
        topic=ENDING_TOPIC,
        subjects=[condition.subject],
    )


def _record_endings(game: Game, endings: set[TerminalCondition], entry_index: int) -> None:
    """Insert a chronicle entry for each of `endings` at `entry_index`, ahead of its consequences."""
    consequences = game.new_chronicle_entries[entry_index:]
    del game.new_chronicle_entries[entry_index:]
    end_lines = [line for line in consequences if line.topic == ENDING_TOPIC]
    for condition in sorted(endings, key=lambda condition: get_sort_key(condition.text)):
        if not (condition.subject and any(line.is_about(condition.subject) for line in end_lines)):
            record_ending(game, condition)
    game.new_chronicle_entries += map(game.add, consequences)


def _get_terminal_conditions(game: Game) -> set[TerminalCondition]:
    """Return a `TerminalCondition` for each community or group that has ended."""
    return {
        condition
        for get_conditions in TERMINAL_CONDITIONS.list_enabled(game)
        for condition in get_conditions(game)
    }


def _list_ranked_communities(game: Game) -> list[Community]:
    """Return the fostered communities that are not bases, or none without Destiny."""
    return (
        [community for community in list_fostered_communities(game) if not community.is_base]
        if game.is_rule_set_enabled(DESTINY)
        else []
    )


def _record_stat_samples(game: Game) -> None:
    """Store each ranked community's current stats, for the chronicle's chart."""
    for community in _list_ranked_communities(game):
        block = compute_stat_block(game, community)
        sample = StatSample(community_id=community.pk, rank=block.rank.value, secret=community.secret)
        sample.health, sample.infrastructure = block.health_left, block.infrastructure_left
        game.add(sample, subjects=[community])


def _take_stat_snapshot(game: Game) -> StatSnapshot:
    snapshot: StatSnapshot = (
        {community: {} for community in list_fostered_communities(game)}
        if game.is_rule_set_enabled(DESTINY)
        else {}
    )
    for community, values in snapshot.items():
        if not community.is_base:
            block = compute_stat_block(game, community)
            values["Rank"], values["Health"] = block.rank.value, block.health_left
            values["Infrastructure"], values["Damage"] = block.infrastructure_left, block.damage.value
            values["Armor"], values["Population"] = block.armor.value, community.population
        values |= {label: getattr(community, f"{supply}_days") for supply, label in STORE_LABELS.items()}
    return snapshot


def _iter_stat_changes(game: Game, before: StatSnapshot) -> Iterator[StatChanges]:
    """Yield each community's stats compared with `before`.

    Empty stores are omitted, except during a shortage, which may have consumed all that was gained.
    """
    for community, values in _take_stat_snapshot(game).items():
        short_supplies = {
            get_event_stage(game, event).supply
            for event in game.where(Event, community=community, draft=False)
        }
        optional = {label for supply, label in STORE_LABELS.items() if supply not in short_supplies}
        old_values = values | before.get(community, {})
        rows = [
            (name, old_values[name], value)
            for name, value in values.items()
            if old_values[name] or value or name not in optional
        ]
        if rows:
            yield StatChanges(community.name, rows)
