"""Conversion of task progress and upkeep dates when the GM changes the length of the month or the year.

Whole months stay whole months, and the days into the current month stay days, as in a date. So a task that
began with the month ends with it.
"""

from campaigns.persistence.game import Game
from campaigns.rules.calendar import Calendar
from downtime.models import Bond, Expedition, PayoutRecord, Task
from downtime.task_queue.handlers.upkeep import list_upkeep_targets


def convert_day_counts(game: Game, previous: Calendar) -> None:
    """Convert stored progress and deadlines from the `previous` calendar to the current one."""
    months = previous.month, game.calendar.month
    rows: list[Task | Expedition] = [*game.all(Task), *game.all(Expedition)]
    for row in rows:
        row.progress = _convert_elapsed_days(row.progress, *months)
    for upkeep_target in list_upkeep_targets(game):
        upkeep_target.due = _convert_deadline(game, previous, upkeep_target.due, *months)
    for record in game.all(PayoutRecord):
        if record.expires is not None:
            record.expires = _convert_deadline(game, previous, record.expires, *months)
    for bond in game.all(Bond):
        if bond.adult_day is not None:
            years = previous.work_year, game.calendar.work_year
            bond.adult_day = _convert_deadline(game, previous, bond.adult_day, *years)


def _convert_elapsed_days(days: int, old_period: int, new_period: int) -> int:
    """Convert `days` to `new_period`, keeping the whole periods and the remaining days."""
    period_count, extra_days = divmod(days, old_period)
    return period_count * new_period + min(extra_days, new_period - 1)


def _convert_deadline(game: Game, previous: Calendar, day: int, old_period: int, new_period: int) -> int:
    """Return the deadline `day` in the new calendar, keeping the whole periods until it."""
    days_overdue = previous.count_work_days_before(game.today) - previous.count_work_days_before(day)
    days_left = -_convert_elapsed_days(days_overdue, old_period, new_period)
    return max(0, game.calendar.add_work_days(game.today, days_left))
