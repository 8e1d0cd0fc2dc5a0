"""Cypher System checks, Effort and recovery."""

from dataclasses import dataclass
from enum import StrEnum, auto

from campaigns.rules.dice import Dice
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter, get_default_rule_value
from characters.rules.types import Type

FIRST_EFFORT = HouseRule("first_effort", "Cost of the first level of Effort", 3, Origin.REPORTED, high=10)
ADDITIONAL_EFFORT = HouseRule("more_effort", "Cost of each further level", 2, Origin.REPORTED, high=10)
MAX_ASSETS = HouseRule("most_assets", "Most steps that assets can ease", 2, Origin.REPORTED, high=10)
RECOVERY_DIE = HouseRule("recovery_die", "Sides of the recovery die", 6, Origin.REPORTED, high=20)
IMPAIRED_EFFORT = HouseRule(
    "impaired_effort", "Extra cost of each level of Effort while impaired", 1, Origin.REPORTED, low=0, high=10
)
GLAIVE_ARMOR = HouseRule("glaive_armor", "Armor costs a Glaive less by", 1, Origin.REPORTED, low=0, high=10)


class ArmorWeight(StrEnum):
    LIGHT = auto()
    MEDIUM = auto()
    HEAVY = auto()


ARMOR_COSTS: dict[str, HouseRule] = {
    weight: HouseRule(
        f"{weight}_armor_effort",
        f"Extra cost of each level of Speed Effort in {weight} armor",
        cost,
        Origin.REPORTED,
        low=0,
        high=10,
    )
    for cost, weight in enumerate(ArmorWeight, start=1)
}
RULES = (
    FIRST_EFFORT,
    ADDITIONAL_EFFORT,
    IMPAIRED_EFFORT,
    *ARMOR_COSTS.values(),
    GLAIVE_ARMOR,
    MAX_ASSETS,
    RECOVERY_DIE,
)

RECOVERY_TIMES = ("one action", "ten minutes", "one hour", "ten hours")
SPECIAL_ROLL_EFFECTS = {1: "a GM intrusion", 19: "a minor effect", 20: "a major effect"}


class Pool(StrEnum):
    MIGHT = auto()
    SPEED = auto()
    INTELLECT = auto()


@dataclass(frozen=True)
class Check:
    """The parameters of a check.

    `skill` is a skill's name, and `eased` counts further steps (negative hinders).
    """

    difficulty: int
    pool: Pool = Pool.INTELLECT
    skill: str = ""
    assets: int = 0
    effort: int = 0
    eased: int = 0
    initial_cost: int = 0


@dataclass(frozen=True)
class Outcome:
    """The result of a check. `text` summarises the roll, such as "14 against 12"."""

    success: bool
    text: str
    intrusion: bool = False
    refunds_cost: bool = False


def compute_final_difficulty(
    check: Check, skill_level: int, get_rule_value: RuleValueGetter = get_default_rule_value
) -> int:
    """Return the difficulty after skill, assets, Effort and other easing, with a minimum of 0."""
    assets = min(check.assets, get_rule_value(MAX_ASSETS))
    return max(0, check.difficulty - skill_level - assets - check.effort - check.eased)


def compute_success_chance(difficulty: int) -> float:
    """Return the probability that a d20 meets the target number of `difficulty`."""
    return min(20, max(0, 21 - 3 * difficulty)) / 20


def roll_check(difficulty: int, dice: Dice, *, is_impaired: bool = False) -> Outcome:
    """Roll a d20 against `difficulty`. With `is_impaired`, a 19 or 20 has no special effect."""
    if difficulty == 0:
        return Outcome(True, "no roll needed")
    face, target = dice.roll(20), 3 * difficulty
    success = face >= target
    has_effect = face in SPECIAL_ROLL_EFFECTS and (face == 1 or (success and not is_impaired))
    effect = f", with {SPECIAL_ROLL_EFFECTS[face]}" if has_effect else ""
    return Outcome(success, f"{face} against {target}{effect}", intrusion=face == 1, refunds_cost=face == 20)


def compute_effort_cost(
    levels: int,
    edge: int,
    get_rule_value: RuleValueGetter = get_default_rule_value,
    *,
    initial_cost: int = 0,
    level_surcharge: int = 0,
) -> int:
    """Return an action's Pool cost: `initial_cost` plus Effort, less `edge` once, at least 0."""
    cost = initial_cost + levels * level_surcharge
    if levels:
        cost += get_rule_value(FIRST_EFFORT) + get_rule_value(ADDITIONAL_EFFORT) * (levels - 1)
    return max(0, cost - edge) if cost else 0


def get_armor_cost(
    armor_weight: str, character_type: str, get_rule_value: RuleValueGetter = get_default_rule_value
) -> int:
    """Return what the armor adds to each level of Speed Effort."""
    if not armor_weight:
        return 0
    reduction = get_rule_value(GLAIVE_ARMOR) if character_type == Type.GLAIVE else 0
    return max(0, get_rule_value(ARMOR_COSTS[armor_weight]) - reduction)
