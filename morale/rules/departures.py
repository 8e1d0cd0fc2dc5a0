"""How many NPCs leave after a failed Morale Check, which ones, and how many remain after a dissolution."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from campaigns.rules.house_rules import HouseRule, RuleValueGetter, build_boolean_rule
from morale.rules.checks import Outcome

FAILURES_TO_DISSOLVE = 3
LEAVING_PERCENTAGES = {Outcome.FAILURE: 25, Outcome.DIRE_FAILURE: 50, Outcome.LOW_INSIGHT: 75}
REMNANT_PERCENTAGES = {
    outcome: HouseRule(f"morale_remnant_{outcome}", outcome.label, share, row="% kept as a remnant")
    for outcome, share in {Outcome.SUCCESS: 25, Outcome.WILD_SUCCESS: 50, Outcome.HIGH_INSIGHT: 75}.items()
}
AUTO_ACCEPT_DEPARTURES = build_boolean_rule(
    "morale_accept_departures",
    "Accept departures automatically",
    help="They then go a week after the check, unless a GM stops them. A dissolution always waits.",
)
MOOD_LABELS = {
    Outcome.HIGH_INSIGHT: "Devoted",
    Outcome.WILD_SUCCESS: "Heartened",
    Outcome.SUCCESS: "Steady",
    Outcome.FAILURE: "Slipping",
    Outcome.DIRE_FAILURE: "Collapsing",
    Outcome.LOW_INSIGHT: "Rioting",
}


class Bond(StrEnum):
    """What ties an NPC to the group, weakest first: this is the order in which they leave."""

    COHORT = auto()
    CONVERT = auto()
    CONSCRIPT = auto()
    FOUNDER = auto()
    APPRENTICE = auto()


CROWD_BONDS = tuple(bond for bond in Bond if bond is not Bond.APPRENTICE)


@dataclass(frozen=True)
class Leavers:
    named: tuple[int, ...]  # indexes into the `named` argument of `select_leavers`
    unnamed: dict[Bond, int]


def compute_leaver_count(outcome: Outcome, size: int) -> int:
    """Return how many of `size` people leave after a Morale Check with `outcome`."""
    return size * LEAVING_PERCENTAGES.get(outcome, 0) // 100


def compute_remnant_size(outcome: Outcome, size: int, get_rule_value: RuleValueGetter) -> int:
    """Return how many of `size` people stay in a dissolving group after `outcome`."""
    return size * get_rule_value(REMNANT_PERCENTAGES[outcome]) // 100 if outcome.succeeded else 0


def select_leavers(count: int, named: Sequence[Bond], unnamed: Mapping[Bond, int]) -> Leavers:
    """Select up to `count` NPCs, weakest bond first.

    Within a bond the unnamed go first, then `named` in order.
    """
    named_indexes: list[int] = []
    unnamed_counts = {}
    for bond in Bond:
        if taken := min(count, unnamed.get(bond, 0)):
            unnamed_counts[bond] = taken
        chosen = [index for index, person_bond in enumerate(named) if person_bond is bond][: count - taken]
        named_indexes += chosen
        count -= taken + len(chosen)
    return Leavers(tuple(named_indexes), unnamed_counts)
