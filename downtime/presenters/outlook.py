"""Builds the outlook page: a forecast of the next twelve months with no player or GM action."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from campaigns.models import ChronicleEntry, Tone
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from campaigns.rules.text_formatting import format_count
from characters.models import Character
from downtime.models import Event, Task
from downtime.presenters.unattended_items import list_idle_characters
from downtime.rules.tasks import TASK_KINDS
from downtime.time import simulation
from downtime.time.forecast import create_scratch_copy
from morale import RULE_SET as MORALE
from morale.models import Group
from morale.services.group_checks import get_next_check_day

OUTLOOK_MONTHS, MIN_REPEATS_TO_COLLAPSE = 12, 3
# In descending order of severity.
WARNING_TOPICS = (simulation.ENDING_TOPIC, "upkeep", "task")


@dataclass(frozen=True)
class Outlook:
    days: list[tuple[int, list[ChronicleEntry]]]
    warnings: list[ChronicleEntry]
    idle: list[Character]
    left_out: list[str]


def build_outlook(game: Game) -> Outlook:
    """Simulate twelve months on a copy of `game`, and return the entries and warnings."""
    future = create_scratch_copy(game)
    simulation.run_days(future, game.calendar.add_duration(game.today, OUTLOOK_MONTHS, Unit.MONTH))
    lines = _collapse_repeated_entries(
        game, [line for line in future.new_chronicle_entries if game.can_see(line)]
    )
    return Outlook(
        [(day, list(group)) for day, group in groupby(lines, key=lambda line: line.day)],
        [line for topic in WARNING_TOPICS for line in lines if line.tone == Tone.BAD and line.topic == topic],
        list_idle_characters(future),
        list(_iter_caveats(game, future.today)),
    )


def _iter_caveats(game: Game, until: int) -> Iterator[str]:
    """Yield a note for each roll or GM decision that the forecast omits and that could change its dates."""
    for kind in TASK_KINDS.values():
        if kind.forecast_caveat and game.first(Task, kind=kind.key):
            yield kind.forecast_caveat
    for group in game.list_visible(Group) if game.is_rule_set_enabled(MORALE) else ():
        if (day := get_next_check_day(game, group)) is not None and day <= until:
            date = game.calendar.format_date(day)
            yield f"Morale Checks for {group} from {date}, and whoever leaves after one."
    if drafts := game.list_visible(Event, draft=True):
        yield f"{format_count(len(drafts), 'event draft')} that you have not accepted."


def _collapse_repeated_entries(game: Game, lines: list[ChronicleEntry]) -> list[ChronicleEntry]:
    """Replace each set of entries with identical text by its first entry, with a count appended."""
    lines_by_text: dict[str, list[ChronicleEntry]] = {}
    for line in lines:
        lines_by_text.setdefault(line.text, []).append(line)
    dropped: set[ChronicleEntry] = set()
    for first, *repeats in lines_by_text.values():
        if len(repeats) + 1 >= MIN_REPEATS_TO_COLLAPSE:
            first.text += (
                f" Then {len(repeats)} more times, up to {game.calendar.format_date(repeats[-1].day)}."
            )
            dropped.update(repeats)
    return [line for line in lines if line not in dropped]
