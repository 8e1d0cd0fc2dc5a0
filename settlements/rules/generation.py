"""Random generation of a settlement, whole or one part at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from campaigns.rules.dice import Dice
from campaigns.rules.house_rules import RuleValueGetter
from settlements.rules.house_rules import MAX_LOCATIONS, MIN_LOCATIONS
from settlements.rules.roll_tables import draw_unused_entry, pick_random_option
from settlements.rules.sizes import SIZE_SPECS, Size, roll_population, roll_wealth

LEADERSHIP = (
    "Lawless", "Ineffectual", "Tolerant", "Fair", "Judicial", "Repressed",
    "Strict", "Religious", "Corrupt", "Protective", "Oppressive", "Benevolent",
)  # fmt: skip
LOOKS = (
    "Ancient", "Dismal", "Idyllic", "Makeshift", "Modest", "Ordinary",
    "Ramshackle", "Fortified", "Rustic", "Colorful", "Under Attack", "Destroyed",
)  # fmt: skip
NAME_PREFIXES = (
    "Ael", "Brask", "Cinder", "Drith", "Ember", "Fenn", "Glim", "Harrow", "Issel", "Jorn",
    "Kess", "Lumen", "Mirr", "Noth", "Orrin", "Quill", "Rusk", "Sael", "Thrum", "Yarrow",
)  # fmt: skip
NAME_SUFFIXES = (
    "ath", "combe", "deep", "fall", "ford", "gate", "hollow", "ira", "mere", "oth",
    "reach", "spire", "stead", "vault", "wick", " Arch", " Crossing", " Drift", " Landing", " Well",
)  # fmt: skip


class SettlementPart(StrEnum):
    NAME = auto()
    SIZE = auto()
    POPULATION = auto()
    WEALTH = auto()
    LEADERSHIP = auto()
    LOOK = auto()
    DISTRICTS = auto()


@dataclass(frozen=True)
class SettlementSpec:
    """The generated values of a settlement. `ventures` has one entry for each district."""

    name: str = ""
    size: Size = Size.OUTPOST
    population: int = 0
    wealth: int = 0
    leadership: str = ""
    look: str = ""
    ventures: tuple[str, ...] = ()


def get_unlocked_parts(locked: Collection[str]) -> set[SettlementPart]:
    """Return the parts that a reroll may change. Locking the population or districts also locks the size."""
    implied_locks = (
        {SettlementPart.SIZE}
        if SettlementPart.POPULATION in locked or SettlementPart.DISTRICTS in locked
        else set()
    )
    return {part for part in SettlementPart if part not in locked} - implied_locks


def reroll_parts(
    spec: SettlementSpec, parts: Collection[SettlementPart], ventures: Sequence[str], dice: Dice
) -> SettlementSpec:
    """Return `spec` with `parts` rerolled. A new size also changes the population and district count."""
    size = pick_random_option(list(Size), dice) if SettlementPart.SIZE in parts else spec.size
    repopulate = SettlementPart.POPULATION in parts or size != spec.size
    return replace(
        spec,
        size=size,
        population=roll_population(size, dice) if repopulate else spec.population,
        wealth=roll_wealth(dice) if SettlementPart.WEALTH in parts else spec.wealth,
        leadership=pick_random_option(LEADERSHIP, dice)
        if SettlementPart.LEADERSHIP in parts
        else spec.leadership,
        look=pick_random_option(LOOKS, dice) if SettlementPart.LOOK in parts else spec.look,
        name=pick_random_option(NAME_PREFIXES, dice) + pick_random_option(NAME_SUFFIXES, dice)
        if SettlementPart.NAME in parts
        else spec.name,
        ventures=_roll_district_ventures(
            size, () if SettlementPart.DISTRICTS in parts else spec.ventures, ventures, dice
        ),
    )


def roll_district_capacity(get_rule_value: RuleValueGetter, dice: Dice) -> int:
    """Roll the number of locations in a district."""
    return pick_random_option(range(get_rule_value(MIN_LOCATIONS), get_rule_value(MAX_LOCATIONS) + 1), dice)


def _roll_district_ventures(
    size: Size, existing_ventures: Sequence[str], ventures: Sequence[str], dice: Dice
) -> tuple[str, ...]:
    """Return one venture for each district of `size`, keeping `existing_ventures` first."""
    district_count = SIZE_SPECS[size].tier
    district_ventures = list(existing_ventures[:district_count])
    while len(district_ventures) < district_count:
        district_ventures.append(draw_unused_entry(ventures, dice, district_ventures))
    return tuple(district_ventures)
