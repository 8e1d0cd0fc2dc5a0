"""How often a community's morale is checked."""

from enum import IntEnum

from campaigns.rules.calendar import Calendar, Unit
from campaigns.rules.house_rules import HouseRule, RuleValueGetter


class Cadence(IntEnum):
    USUAL = 0
    WEEKS = 1
    MONTHS = 2
    MANUAL = 3


CADENCE = HouseRule(
    "morale_cadence",
    "Checks fall due",
    Cadence.USUAL.value,
    choices=(
        "By the week, or by the month beside Destiny",
        "By the week",
        "By the month",
        "Only when a GM rolls",
    ),
    help="The book checks weekly, which wears down even a well-led community over months of downtime.",
)
INTERVAL = HouseRule("morale_interval", "Weeks or months between checks", 1)


def compute_next_check_day(
    last_check_day: int, calendar: Calendar, get_rule_value: RuleValueGetter, *, beside_destiny: bool
) -> int | None:
    """Return the day on which the next Morale Check is due, or None if checks are manual."""
    cadence = Cadence(get_rule_value(CADENCE))
    if cadence is Cadence.MANUAL:
        return None
    monthly = beside_destiny if cadence is Cadence.USUAL else cadence is Cadence.MONTHS
    return calendar.add_duration(
        last_check_day, get_rule_value(INTERVAL), Unit.MONTH if monthly else Unit.WEEK
    )
