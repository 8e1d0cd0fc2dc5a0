"""The MinimalD6 roll: one to three d6, which succeeds if any shows 5 or 6."""

from collections.abc import Sequence

from campaigns.rules.house_rules import RuleValueGetter
from minimal_d6.rules.house_rules import DISADVANTAGE_MARGIN, IMPOSSIBLE_DIFFICULTY

MIN_SUCCESS_FACE = 5
DISADVANTAGE_DICE, NORMAL_DICE, ADVANTAGE_DICE = 1, 2, 3


def is_success(faces: Sequence[int]) -> bool:
    """Return whether any of the d6 `faces` is a 5 or a 6."""
    return any(face >= MIN_SUCCESS_FACE for face in faces)


def compute_success_chance(dice_count: int) -> float:
    """Return the probability that at least one of `dice_count` d6 shows a 5 or a 6."""
    return 1 - ((MIN_SUCCESS_FACE - 1) / 6) ** dice_count


def count_dice(*, advantage: bool, disadvantage: bool) -> int:
    """Return the number of dice to roll. `advantage` and `disadvantage` cancel out, and neither stacks."""
    return NORMAL_DICE + advantage - disadvantage


def compare_attribute(difficulty: int, attribute: int, get_rule_value: RuleValueGetter) -> int:
    """Return 1 if `attribute` gives an advantage against `difficulty`, −1 for a disadvantage, or 0."""
    return (attribute > difficulty) - (difficulty - attribute >= get_rule_value(DISADVANTAGE_MARGIN))


def count_check_dice(
    difficulty: int,
    attribute: int,
    get_rule_value: RuleValueGetter,
    *,
    helped: bool = False,
    hindered: bool = False,
) -> int:
    """Return how many d6 (1 to 3) a check with `attribute` rolls against `difficulty`."""
    comparison = compare_attribute(difficulty, attribute, get_rule_value)
    return count_dice(advantage=helped or comparison > 0, disadvantage=hindered or comparison < 0)


def get_automatic_result(difficulty: int, get_rule_value: RuleValueGetter) -> bool | None:
    """Return True or False if `difficulty` decides the check without a roll, and otherwise None."""
    if difficulty <= 0:
        return True
    return False if difficulty >= get_rule_value(IMPOSSIBLE_DIFFICULTY) else None
