"""Definitions of house rules: integer settings that a GM may override for a campaign."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto


class Origin(StrEnum):
    """The source of a house rule's default value."""

    BOOK = auto()
    REPORTED = auto()
    HOUSE = auto()


@dataclass(frozen=True)
class HouseRule:
    """An integer setting between `low` and `high`. With `choices`, the value is an index into them."""

    key: str
    label: str
    default: int
    origin: Origin = Origin.HOUSE
    low: int = 1
    high: int = 100
    choices: tuple[str, ...] = ()
    help: str = ""
    row: str = ""  # Rules with the same `row` are rendered side by side.


def build_boolean_rule(key: str, label: str, *, on: bool = False, help: str = "") -> HouseRule:  # noqa: A002
    """Return a house rule whose value is 0 for No or 1 for Yes. `on` is its default."""
    return HouseRule(key, label, int(on), choices=("No", "Yes"), help=help)


type RuleValueGetter = Callable[[HouseRule], int]


def get_default_rule_value(rule: HouseRule) -> int:
    return rule.default


FEW = HouseRule("few", "“A few”", 3)
SEVERAL_DAYS = HouseRule("several_days", "“Several days”", 5)
SEVERAL_MONTHS = HouseRule("several_months", "“Several months”", 6)
