"""Game rows for a campaign's current day, settings and dice state."""

from django.db import models

from campaigns.models.rows import GameRow

DESTINY = "destiny"


def get_default_rule_sets() -> list[str]:
    return [DESTINY]


class World(GameRow):
    """A campaign's current day and settings. They are a game row so that undo applies to them."""

    today = models.PositiveIntegerField(default=0)
    calendar = models.JSONField(default=dict)
    house_rules = models.JSONField(default=dict)
    rule_sets = models.JSONField(default=get_default_rule_sets)

    def __str__(self) -> str:
        return f"Day {self.today}"


class RollCounter(GameRow):
    """The number of attempts that have been rolled for one dice subject."""

    subject = models.TextField()
    count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.subject


class RollOverride(GameRow):
    """A GM's override of the roll with this `key`. It is consumed when that roll is made."""

    key = models.TextField()
    face = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.key
