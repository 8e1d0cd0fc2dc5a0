"""Computes the run times of a schedule."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo


def compute_first_run_date(now: datetime, weekday: int | None, at: time, zone: ZoneInfo) -> date:
    """Return the local date of the first run after `now`. A `weekday` of None matches any day."""
    today = now.astimezone(zone).date()
    dates = (today + timedelta(days=day_offset) for day_offset in count())
    return next(
        day for day in dates if weekday in {None, day.weekday()} and _convert_to_utc(day, at, zone) > now
    )


def compute_next_run(now: datetime, first: date, every: int, at: time, zone: ZoneInfo) -> datetime:
    """Return the first run after `now`, counting `every` days from `first` in local time.

    `first` only sets the phase. It can be far in the future, if it was stored while the system clock was
    wrong.
    """
    elapsed_periods = (now.astimezone(zone).date() - first).days // every - 1
    runs = (
        _convert_to_utc(first + timedelta(days=every * number), at, zone) for number in count(elapsed_periods)
    )
    return next(run for run in runs if run > now)


def _convert_to_utc(day: date, at: time, zone: ZoneInfo) -> datetime:
    # A local time that daylight saving skips maps to an hour later, and a repeated one to its first
    # occurrence.
    return datetime.combine(day, at, zone).astimezone(UTC)
