"""Weapons, armor, and the conversion of Numenera item values to MinimalD6's scale."""

from enum import StrEnum, auto
from math import ceil

from campaigns.rules.house_rules import RuleValueGetter
from minimal_d6.rules.house_rules import DAMAGE_CONVERSION, HEALTH_PER_POOL_POINT


class Weapon(StrEnum):
    LIGHT = auto()
    MEDIUM = auto()
    HEAVY = auto()

    @property
    def damage(self) -> int:
        return {Weapon.LIGHT: 1, Weapon.MEDIUM: 2, Weapon.HEAVY: 3}[self]


class Armor(StrEnum):
    CLOTHING = auto()
    LIGHT = auto()
    HEAVY = auto()

    @property
    def defence(self) -> int:
        """The points that this armor subtracts from each hit's damage."""
        return {Armor.CLOTHING: 0, Armor.LIGHT: 1, Armor.HEAVY: 2}[self]


def convert_numenera_damage(damage: int, get_rule_value: RuleValueGetter) -> int:
    """Halve or quarter `damage`, as the house rule says, and round it up."""
    return ceil(damage / (4 if get_rule_value(DAMAGE_CONVERSION) else 2))


def convert_points_to_health(points: int, get_rule_value: RuleValueGetter) -> int:
    """Convert Numenera Pool `points` to MinimalD6 health at the house rule's rate."""
    return points * get_rule_value(HEALTH_PER_POOL_POINT)
