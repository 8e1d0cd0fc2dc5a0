"""The house rules for tasks and events."""

from dataclasses import dataclass
from enum import IntEnum

from campaigns.rules import house_rules
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter, build_boolean_rule

SLOTS = HouseRule("task_slots", "Tasks at once", 2, high=6)
SLOTS_BY_TIER = build_boolean_rule(
    "slots_by_tier", "Tasks at once follow tier instead", help="The text says both."
)
APPROVAL = build_boolean_rule("task_approval", "The GM approves what players queue")
HAPPINESS_CAP = HouseRule(
    "happiness_cap",
    "Most health from happiness, per rank",
    4,
    help="Set it to 1 if you read the limit as one on total health.",
)
SCAVENGE_ROLLS = HouseRule("scavenge_rolls", "Rolls for Scavenge Iotum, one unit each", 2, high=20)
PROSPECT_ROLLS = HouseRule("prospect_rolls", "Rolls for Prospect for Iotum, one unit each", 4, high=20)
ADULT_AGE = HouseRule("grown_up", "Age at which a child moves on", 17)
TRADE_UNITS = HouseRule("trade_units", "Units of iotum that a trade route brings a month", 4, Origin.BOOK)
TASK_RULES = (
    SLOTS,
    SLOTS_BY_TIER,
    APPROVAL,
    HAPPINESS_CAP,
    SCAVENGE_ROLLS,
    PROSPECT_ROLLS,
    ADULT_AGE,
    TRADE_UNITS,
)


class Cadence(IntEnum):
    MONTHLY = 0
    EVERY_N_MONTHS = 1
    ONE_IN_N = 2
    OFF = 3


BOOK_CADENCE_NOTE = "The book suggests a roll every few months."
CADENCE = HouseRule(
    "event_cadence",
    "Roll for an event",
    0,
    choices=("Every month", "Every N months", "With a 1-in-N chance", "Never"),
    help=BOOK_CADENCE_NOTE,
)
CADENCE_N = HouseRule("event_n", "N", 3)
AUTO_ACCEPT = build_boolean_rule("accept_events", "Accept drafts automatically")


@dataclass(frozen=True)
class EventAmounts:
    """The house rule values for quantities that the book leaves vague, such as "a few"."""

    few: int
    several_days: int
    several_months: int
    one_or_more: int
    two_or_more: int
    fire_damage: int
    refugees: int
    wright_level: int


_AMOUNTS = (
    HouseRule("one_or_more", "“1 or more”", 1, high=10),
    HouseRule("two_or_more", "“2 or more” and “at least 2”", 2, high=20),
    HouseRule("fire_damage", "“3 to 5” infrastructure lost to a fire", 4),
    HouseRule("refugees", "Refugees who arrive", 60, high=100_000),
    HouseRule("wright_level", "Level of a hired wright", 4, high=10),
)
EVENT_RULES = (CADENCE, CADENCE_N, AUTO_ACCEPT, *_AMOUNTS)
# In the order of the fields of EventAmounts.
_AMOUNT_RULES = (house_rules.FEW, house_rules.SEVERAL_DAYS, house_rules.SEVERAL_MONTHS, *_AMOUNTS)


def get_event_amounts(get_rule_value: RuleValueGetter = house_rules.get_default_rule_value) -> EventAmounts:
    """Return the house rule values of the vague quantities in events, such as "a few"."""
    return EventAmounts(*map(get_rule_value, _AMOUNT_RULES))


def get_slot_count(tier: int, get_rule_value: RuleValueGetter = house_rules.get_default_rule_value) -> int:
    """Return how many long-term tasks a PC of `tier` can run at once."""
    return tier if get_rule_value(SLOTS_BY_TIER) else get_rule_value(SLOTS)
