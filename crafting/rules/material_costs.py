"""The materials that a project costs, loses in a mishap and refunds."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import RuleValueGetter
from campaigns.rules.text_formatting import format_list
from characters.rules.iotum import IOTUM_NAMES, MATERIAL_NAMES, PARTS, get_iotum, get_material_name
from crafting.rules.blueprint import Blueprint, Units

BOSON_ROD = "scalar_boson_rod"
# (required, substitute) pairs that add no step of difficulty.
FREE_SUBSTITUTES = {("responsive_synth", "bio_circuitry")}


@dataclass(frozen=True)
class CostOptions:
    level: int
    substitutes: Mapping[str, str] = field(default_factory=dict)
    # Available units of a substituted iotum, which are used before the substitute.
    kept: Units = field(default_factory=dict)
    modifications: int = 0
    modification_iotum: str = ""
    styled: bool = False
    rod: bool = False

    @property
    def substitution_hinders(self) -> bool:
        """Whether a substitute adds a step of difficulty, as all but `FREE_SUBSTITUTES` do."""
        return bool(self.substitutes.items() - FREE_SUBSTITUTES)


def get_lowercase_name(material: str) -> str:
    return MATERIAL_NAMES[material].lower()


def format_materials(units: Units) -> str:
    """Return `units` as a phrase, such as "4 io and 30 parts"."""
    return format_list(
        f"{amount:,} {get_material_name(material, amount)}" for material, amount in units.items()
    )


def compute_material_cost(plan: Blueprint, choices: CostOptions, get_rule_value: RuleValueGetter) -> Units:
    """Return the units of each material that `plan` costs with `choices`, which are validated."""
    if choices.level < plan.level:
        raise RuleViolationError(
            f"{plan}’s minimum crafting level is {plan.level}, so it cannot be level {choices.level}.",
            "level",
        )
    _check_substitutes(choices.substitutes, get_rule_value)
    needs = Counter[str]()
    for material, units in plan.needs.items():
        kept = min(units, choices.kept.get(material, 0))
        needs[material] += kept
        needs[choices.substitutes.get(material, material)] += units - kept
    if choices.modifications:
        _check_modification(choices, get_rule_value)
        needs[choices.modification_iotum] += choices.modifications
    needs[PARTS] *= 2 if choices.styled else 1
    needs[BOSON_ROD] += choices.rod
    return {material: needs[material] for material in MATERIAL_NAMES if needs[material]}


def _check_substitutes(substitutes: Mapping[str, str], get_rule_value: RuleValueGetter) -> None:
    """Raise if there are several substitutes, or one is of a lower level than its original."""
    for count, (required_key, substitute_key) in enumerate(substitutes.items(), 1):
        if count > 1:
            raise RuleViolationError(
                f"A project allows 1 substitution, not {len(substitutes)}.", f"for_{required_key}"
            )
        required, substitute = (
            get_iotum(required_key, get_rule_value),
            get_iotum(substitute_key, get_rule_value),
        )
        if substitute.level < required.level:
            raise RuleViolationError(
                f"{substitute.name} is level {substitute.level}, and a substitute for "
                f"{get_lowercase_name(required_key)} must be level {required.level} or more.",
                f"for_{required_key}",
            )


def _check_modification(choices: CostOptions, get_rule_value: RuleValueGetter) -> None:
    """Raise unless the modifications use an iotum of at least the product's level."""
    need = f"Each modification takes 1 unit of iotum of level {choices.level} or more"
    if not choices.modification_iotum:
        raise RuleViolationError(f"{need}. Choose which.", "modification_iotum")
    if (used := get_iotum(choices.modification_iotum, get_rule_value)).level < choices.level:
        raise RuleViolationError(
            f"{need}, and {get_lowercase_name(used.key)} is level {used.level}.", "modification_iotum"
        )


def find_iotum_at_risk(held: Units, get_rule_value: RuleValueGetter) -> str | None:
    """Return the key of the highest-level iotum in `held`, which a mishap destroys.

    Ties go by table order.
    """
    in_use = [key for key in IOTUM_NAMES if key in held]
    return max(in_use, key=lambda key: get_iotum(key, get_rule_value).level, default=None)


def compute_refund(held: Units, passed: int, stages: int) -> Units:
    """Return the refundable part of `held`: all iotum, and a share of the rest for each stage left."""
    refund = {
        material: units if material in IOTUM_NAMES else units * (stages - passed) // stages
        for material, units in held.items()
    }
    return {material: refund[material] for material in MATERIAL_NAMES if refund.get(material)}
