"""A settlement's size, population, wealth and tier."""

from dataclasses import dataclass
from enum import StrEnum, auto

from campaigns.rules.dice import Dice, roll_total

ABANDONED_TIER = -1
NUMERALS = ("0", "I", "II", "III", "IV", "V")
MAX_TIER = len(NUMERALS) - 1


class Size(StrEnum):
    OUTPOST = auto()
    THORP = auto()
    HAMLET = auto()
    VILLAGE = auto()
    TOWNLET = auto()
    TOWN = auto()


@dataclass(frozen=True)
class SizeSpec:
    """A size's tier, and its population formula: `dice` d`sides` × `times` + `plus`."""

    tier: int
    dice: int
    sides: int
    times: int
    plus: int

    @property
    def max_population(self) -> int:
        return self.dice * self.sides * self.times + self.plus


SIZE_SPECS = {
    Size.OUTPOST: SizeSpec(tier=0, dice=2, sides=10, times=1, plus=-1),
    Size.THORP: SizeSpec(tier=1, dice=1, sides=4, times=10, plus=10),
    Size.HAMLET: SizeSpec(tier=1, dice=1, sides=6, times=10, plus=40),
    Size.VILLAGE: SizeSpec(tier=2, dice=1, sides=5, times=100, plus=0),
    Size.TOWNLET: SizeSpec(tier=2, dice=1, sides=6, times=100, plus=400),
    Size.TOWN: SizeSpec(tier=3, dice=1, sides=5, times=1000, plus=0),
}
WEALTH_BY_ROLL = {2: -2, 3: -1, 4: -1, 10: 1, 11: 1, 12: 2}


def roll_population(size: Size, dice: Dice) -> int:
    scale = SIZE_SPECS[size]
    return roll_total(dice, scale.dice, scale.sides) * scale.times + scale.plus


def roll_wealth(dice: Dice) -> int:
    """Roll 2d6 for a modifier to the starting tier, from -2 to 2."""
    return WEALTH_BY_ROLL.get(roll_total(dice, 2, 6), 0)


def get_size_for_population(population: int) -> Size:
    """Return the smallest size whose maximum is at least `population`, or the largest size."""
    return next((size for size, scale in SIZE_SPECS.items() if population <= scale.max_population), Size.TOWN)


def compute_starting_tier(size: Size, wealth: int) -> int:
    return max(SIZE_SPECS[size].tier + wealth, ABANDONED_TIER)


def format_tier(tier: int) -> str:
    return "Abandoned" if tier == ABANDONED_TIER else f"Tier {NUMERALS[tier]}"
