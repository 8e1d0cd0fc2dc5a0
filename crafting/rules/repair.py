"""The difficulty and cost of repairs. The rule text gives no values, so these are house rules."""

from collections import Counter
from dataclasses import dataclass, replace

from campaigns.rules.house_rules import HouseRule, RuleValueGetter
from characters.rules import iotum
from communities.rules.structures import Condition
from crafting.rules.blueprint import Blueprint, Units


@dataclass(frozen=True)
class RepairRules:
    steps: HouseRule
    percent: HouseRule


def _build_repair_rules(condition: Condition, steps: int, percent: int) -> RepairRules:
    row = f"Repairing {condition} damage"
    return RepairRules(
        HouseRule(f"repair_{condition}_steps", "Steps easier", steps, low=0, high=10, row=row),
        HouseRule(f"repair_{condition}_percent", "% of the iotum", percent, low=0, row=row),
    )


CONDITION_LABELS = {
    Condition.MINOR: "minor damage",
    Condition.MAJOR: "major damage",
    Condition.DISABLED: "disabled",
    Condition.DESTROYED: "destroyed",
    Condition.SOUND: "sound",
}
REPAIR_RULES = {
    Condition.MINOR: _build_repair_rules(Condition.MINOR, 2, 10),
    Condition.MAJOR: _build_repair_rules(Condition.MAJOR, 1, 50),
}
RESTART_PERCENT = HouseRule(
    "repair_disabled_percent", "Restarting what is disabled: difficulty as % of its level", 50
)
UNPLANNED_UNITS = HouseRule(
    "repair_unplanned_units",
    "Numenera with no plan: units of iotum of its own level",
    2,
    low=0,
    high=100,
    help="It also holds 1 io for each level. A repair takes its share of both.",
)
AUTOMATON_HEALTH = HouseRule("automaton_health", "An automaton’s health for each level", 3, high=20)
RULES = (
    RESTART_PERCENT,
    UNPLANNED_UNITS,
    AUTOMATON_HEALTH,
    *(rule for repair in REPAIR_RULES.values() for rule in (repair.steps, repair.percent)),
)


def _compute_percentage(total: int, percent: int) -> int:
    """Return `percent` percent of `total`, rounded up."""
    return -(-total * percent // 100)


def compute_restart_difficulty(level: int, get_rule_value: RuleValueGetter) -> int:
    """Return the difficulty of making a disabled item or structure of `level` work again."""
    return _compute_percentage(level, get_rule_value(RESTART_PERCENT))


def estimate_iotum_content(level: int, get_rule_value: RuleValueGetter) -> Units:
    """Return the iotum assumed for numenera with no plan: io, and the commonest iotum nearest to `level`."""
    rows = [row for row in iotum.list_iotum(get_rule_value) if row.key != iotum.PLAN_SEED]
    core = min(rows, key=lambda row: abs(row.level - level))
    return Counter(io=level) + Counter({core.key: get_rule_value(UNPLANNED_UNITS)})


def derive_repair_plan(plan: Blueprint, condition: Condition, get_rule_value: RuleValueGetter) -> Blueprint:
    """Return `plan` reduced to the percentage of its iotum that repairing `condition` costs, rounded up."""
    percent = get_rule_value(REPAIR_RULES[condition].percent)
    shares = {key: _compute_percentage(units, percent) for key, units in plan.iotum.items() if percent}
    return replace(plan, iotum=shares, parts=0, materials=0)
