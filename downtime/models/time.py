"""Models of advances of game time: halts, recaps, stat samples and the schedule."""

import calendar
from datetime import time

from django.db import models

from campaigns.models import Campaign, GameRow, HistoryRow
from campaigns.models.fields import MAX_AMOUNT, build_enum_choices, build_integer_field
from campaigns.rules.calendar import Unit
from campaigns.rules.text_formatting import format_count


class Halt(GameRow):
    """An advance that stopped before its `target` day."""

    reason = models.TextField()
    target = models.PositiveIntegerField()
    # Whether the GM was warned of an ending on the next day. If so, the next advance does not stop for it.
    warned = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.reason

    @property
    def is_secret(self) -> bool:
        """Always true: only GMs see why an advance stopped."""
        return True


class Recap(HistoryRow):
    """One advance. Its chronicle entries are those of the same ledger entry."""

    since = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Days {self.since} to {self.day}"


class StatSample(HistoryRow):
    """A community's stats on the first day of a month, for the chronicle's chart."""

    community_id = models.UUIDField()
    rank = build_integer_field(0, 0, MAX_AMOUNT)
    health = build_integer_field(0, 0, MAX_AMOUNT * 1_000)
    infrastructure = build_integer_field(0, 0, MAX_AMOUNT * 1_000)

    def __str__(self) -> str:
        return f"Day {self.day}"


class Schedule(models.Model):
    """A recurring automatic advance. It is outside the ledger, so an undone run is not repeated."""

    EVERY = {1: "Day", 7: "Week", 14: "2 weeks", 28: "4 weeks"}

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="schedule")
    amount = build_integer_field(1, 1, 12, "advance by")
    unit = models.CharField(
        max_length=10, choices=build_enum_choices([Unit.DAY, Unit.WEEK, Unit.MONTH]), default=Unit.MONTH
    )
    every = models.PositiveSmallIntegerField(choices=EVERY, default=7)
    weekday = models.PositiveSmallIntegerField("on", choices=list(enumerate(calendar.day_name)), default=6)
    at = models.TimeField(default=time(18))
    zone = models.CharField("time zone", max_length=60, default="UTC")
    first = models.DateField()
    next_run = models.DateTimeField(db_index=True)
    # Why it is paused. Empty while it runs.
    paused = models.TextField(blank=True)

    def __str__(self) -> str:
        day = calendar.day_name[self.weekday]
        when = {1: "day", 7: day}.get(self.every) or f"{self.EVERY[self.every]} on {day}"
        return f"{format_count(self.amount, self.unit)} every {when} at {self.at:%H:%M}, {self.zone}"
