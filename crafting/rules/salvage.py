"""The random yield of a successfully salvaged source."""

from dataclasses import dataclass

from campaigns.rules.dice import Dice
from campaigns.rules.house_rules import HouseRule, Origin, RuleValueGetter, build_boolean_rule
from characters.rules import iotum

SHINS_DIE = HouseRule("salvage_shins", "Sides of the die for salvaged shins", 10, Origin.REPORTED)
CYPHERS_DIE = HouseRule(
    "salvage_cyphers", "Sides of the die for salvaged cyphers", 6, Origin.REPORTED, high=20
)
PARTS_PER_LEVEL = HouseRule("salvage_parts", "Parts for each level of a source that gives only parts", 2)
FAILURE_SPENDS_SEED = build_boolean_rule("seed_spent", "Failing to develop a plan seed uses it up", on=True)
RULES = (SHINS_DIE, CYPHERS_DIE, PARTS_PER_LEVEL, FAILURE_SPENDS_SEED)


@dataclass(frozen=True)
class SalvageResult:
    face: int
    shins: int
    parts: int = 0
    oddities: int = 0
    cyphers: int = 0
    artifacts: int = 0
    iotum: tuple[tuple[str, int], ...] = ()


def roll_salvage(level: int, dice: Dice, get_rule_value: RuleValueGetter, *, devices: bool) -> SalvageResult:
    """Roll the yield of a source of `level`.

    If `devices`, a 4 or 5 gives cyphers or an artifact, not iotum.
    """
    shins, face = dice.roll(get_rule_value(SHINS_DIE)), dice.roll(6)
    match face:
        case 1 | 2:
            return SalvageResult(face, shins, parts=level * get_rule_value(PARTS_PER_LEVEL))
        case 3:
            return SalvageResult(face, shins, oddities=1)
        case 4 if devices:
            return SalvageResult(face, shins, cyphers=dice.roll(get_rule_value(CYPHERS_DIE)))
        case 5 if devices:
            return SalvageResult(face, shins, artifacts=1)
    rows = (iotum.roll_iotum(dice, level, get_rule_value) for _ in range(face - 3))
    return SalvageResult(face, shins, iotum=tuple((row.key, row.roll_units(dice)) for row in rows))
