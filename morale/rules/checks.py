"""This rule set's check: 2d6 plus modifiers, classified into six outcomes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache
from itertools import product

from campaigns.rules.dice import Dice
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter
from campaigns.rules.text_formatting import format_signed

SIDES = 6


class Outcome(StrEnum):
    """The outcomes of a check, from best to worst."""

    HIGH_INSIGHT = auto()
    WILD_SUCCESS = auto()
    SUCCESS = auto()
    FAILURE = auto()
    DIRE_FAILURE = auto()
    LOW_INSIGHT = auto()

    @property
    def label(self) -> str:
        return self.replace("_", " ").title()

    @property
    def succeeded(self) -> bool:
        return self in {Outcome.HIGH_INSIGHT, Outcome.WILD_SUCCESS, Outcome.SUCCESS}


MIN_TOTALS = ((14, Outcome.WILD_SUCCESS), (9, Outcome.SUCCESS), (4, Outcome.FAILURE))
DOUBLES = {(1, 1): Outcome.LOW_INSIGHT, (6, 6): Outcome.HIGH_INSIGHT}
# What an outcome adds to a later check.
OUTCOME_MODIFIERS = {
    outcome: HouseRule(f"morale_{outcome}", outcome.label, step, Origin.REPORTED, -10, 10, row="The ladder")
    for outcome, step in zip(Outcome, (2, 1, 0, -1, -2, -3), strict=True)
}

type Faces = tuple[int, int]
type Odds = dict[Outcome, float]


@dataclass(frozen=True)
class Term:
    """One named part of a modifier."""

    label: str
    amount: int
    why: str = ""


@dataclass(frozen=True)
class CheckResult:
    faces: Faces
    modifier: int

    def __str__(self) -> str:
        first, second = self.faces
        total = str(self.total).replace("-", "−")
        return (
            f"{self.outcome.label} (dice {first} and {second}, {format_signed(self.modifier)}, total {total})"
        )

    @property
    def total(self) -> int:
        """The sum of both dice and the modifier."""
        return sum(self.faces) + self.modifier

    @property
    def outcome(self) -> Outcome:
        """The outcome for the total. A double 1 or 6 is an Insight, whatever the total."""
        return _classify_roll(self.faces, self.modifier)


def _classify_roll(faces: Faces, modifier: int) -> Outcome:
    reached = (outcome for lowest, outcome in MIN_TOTALS if sum(faces) + modifier >= lowest)
    return DOUBLES.get(faces) or next(reached, Outcome.DIRE_FAILURE)


def roll_2d6(dice: Dice) -> Faces:
    return dice.roll(SIDES), dice.roll(SIDES)


def compute_total_modifier(terms: Iterable[Term]) -> int:
    return sum(term.amount for term in terms)


def get_outcome_modifier(outcome: Outcome | None, get_rule_value: RuleValueGetter) -> int:
    """Return the modifier that `outcome` adds to a later check, or 0 for None."""
    return get_rule_value(OUTCOME_MODIFIERS[outcome]) if outcome else 0


@lru_cache(maxsize=256)
def count_outcomes(modifier: int) -> Counter[Outcome]:
    """Return how many of the 36 possible rolls give each outcome with `modifier`."""
    return Counter(
        _classify_roll(faces, modifier) for faces in product(range(1, SIDES + 1), range(1, SIDES + 1))
    )


def compute_odds(modifier: int) -> Odds:
    """Return the probability of each outcome of 2d6 plus `modifier`."""
    return compute_weighted_odds({modifier: 1})


def compute_weighted_odds(weights: Mapping[int, int]) -> Odds:
    """Return each outcome's probability for a random modifier.

    `weights` maps modifiers to relative frequencies.
    """
    counts: Counter[Outcome] = Counter()
    for modifier, weight in weights.items():
        counts.update({outcome: count * weight for outcome, count in count_outcomes(modifier).items()})
    return {outcome: counts[outcome] / counts.total() for outcome in Outcome}


def compute_success_chance(chances: Odds) -> float:
    """Return the total probability of the successful outcomes in `chances`."""
    return sum(chance for outcome, chance in chances.items() if outcome.succeeded)
