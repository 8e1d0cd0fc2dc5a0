"""Repairs and restarts damaged structures and items, and tracks the health of automatons."""

from dataclasses import replace
from uuid import UUID

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_signed
from characters.models import Character, Item
from characters.rules.checks import Check
from characters.rules.types import CRAFTING
from characters.services import checks
from communities.models import Structure
from communities.rules.structures import Condition
from crafting.models import Automaton, DamagedItem, PlanSnapshot, Project, Repairable, Vehicle
from crafting.rules import repair
from crafting.rules.blueprint import Blueprint
from crafting.rules.kinds import Kind
from crafting.services import plans, projects, rolls

REPAIRABLE_CONDITIONS = {Condition.DISABLED, *repair.REPAIR_RULES}


def get_repairable_or_404(game: Game, pk: UUID) -> Repairable:
    return game.get(DamagedItem, pk) or game.get_visible_or_404(Structure, pk)


def list_repairable_structures(game: Game, **filters: object) -> list[Structure]:
    """Return the visible structures that can be repaired and have no repair project."""
    ids_under_repair = {project.structure_id for project in game.all(Project)}
    return [
        structure
        for structure in game.list_visible(Structure, **filters)
        if structure.condition in REPAIRABLE_CONDITIONS and structure.pk not in ids_under_repair
    ]


def list_damaged_items(game: Game) -> list[DamagedItem]:
    """Return the damaged items that have no repair project, including destroyed ones."""
    ids_under_repair = {project.item_id for project in game.all(Project)}
    return [row for row in game.all(DamagedItem) if row.pk not in ids_under_repair]


def list_damaged_belongings(game: Game, owner: Character) -> list[Repairable]:
    """Return the damaged items and parked vehicles of `owner` that have no repair project."""
    rows: list[Repairable] = [row for row in list_damaged_items(game) if row.owner is owner]
    if parked := {row.structure_id for row in game.where(Vehicle, character=owner)}:
        rows += [structure for structure in list_repairable_structures(game) if structure.pk in parked]
    return rows


def set_condition(game: Game, item: Item | Vehicle, condition: Condition, design: str) -> str:
    """Set the condition of `item`. A non-empty `design` also replaces its `plan_key`."""
    if isinstance(item, Vehicle):
        target: Repairable = item.structure
    else:
        target = game.first(DamagedItem, item=item) or game.add(DamagedItem(item=item))
    target.condition = condition
    if design:
        (item.structure if isinstance(item, Vehicle) else item).plan_key = design
    return f"{item.character}’s {item}: {repair.CONDITION_LABELS[condition]}"


def _get_source_plan(game: Game, target: Repairable) -> Blueprint | PlanSnapshot | None:
    """Return the last public version of the plan that `target` is built from."""
    plan = plans.get_plan(game, target.plan_key)
    return plan if plan and not plan.secret else game.first(PlanSnapshot, plan_key=target.plan_key)


def get_crafting_kind(game: Game, target: Repairable) -> Kind:
    """Return the product `Kind` as which `target` is repaired."""
    if isinstance(target, Structure):
        return Kind.from_structure_kind(target.kind)
    if source := _get_source_plan(game, target):
        return Kind(source.kind)
    return Kind.from_item_kind(target.item.kind)


def build_repair_plan(game: Game, target: Repairable) -> Blueprint:
    """Return a plan whose cost is that of repairing `target`."""
    condition = Condition(target.condition)
    if condition not in repair.REPAIR_RULES:
        raise RuleViolationError(_describe_invalid_repair(target))
    plan = Blueprint("", target.name, get_crafting_kind(game, target), target.level)
    if (source := _get_source_plan(game, target)) and source.iotum:
        origin = f"the plan for {source}" if isinstance(source, Blueprint) else "its original plan"
        plan = replace(plan, iotum=source.iotum, about=f"It takes a share of the iotum in {origin}.")
    elif plan.kind.is_numenera:
        about = "No plan lists its iotum, so a house rule works that out from its level."
        plan = replace(
            plan, iotum=repair.estimate_iotum_content(target.level, game.get_rule_value), about=about
        )
    return repair.derive_repair_plan(plan, condition, game.get_rule_value)


def _describe_invalid_repair(target: Repairable) -> str:
    states = {Condition.DESTROYED: "destroyed, and beyond repair", Condition.DISABLED: "only disabled"}
    return f"{target} is {states.get(Condition(target.condition), 'not in need of that repair')}."


def get_repair_easing(game: Game, target: Repairable) -> int:
    """Return the steps by which repairing `target` is easier than building it."""
    return game.get_rule_value(repair.REPAIR_RULES[Condition(target.condition)].steps)


def build_restart_check(game: Game, target: Repairable, assets: int = 0, effort: int = 0) -> Check:
    """Return the check that makes the disabled `target` work again."""
    skill = CRAFTING if get_crafting_kind(game, target).is_numenera else ""
    return Check(
        repair.compute_restart_difficulty(target.level, game.get_rule_value),
        skill=skill,
        assets=assets,
        effort=effort,
    )


def attempt_restart(
    game: Game, character: Character, target: Repairable, assets: int, effort: int, face: int | None = None
) -> str:
    """Roll once to make the disabled `target` sound. It costs no iotum."""
    if target.condition != Condition.DISABLED:
        raise RuleViolationError(_describe_invalid_repair(target))
    check = checks.apply_rest_day_easing(game, character, build_restart_check(game, target, assets, effort))
    outcome = rolls.roll_check(game, character, check, face, "Repair", "repair")
    if outcome.success:
        target.condition = Condition.SOUND
    target_name = "something" if target.is_secret else target
    verb = "gets" if outcome.success else "fails to get"
    text = f"{character} {verb} {target_name} working again: {outcome.text}"
    subject = target.item if isinstance(target, DamagedItem) else target
    subjects = [] if target.is_secret else [subject]
    return checks.record_roll(game, character, text, success=outcome.success, subjects=subjects)


def reconcile_repairs(game: Game) -> None:
    """Remove damage rows of sound items, and cancel repairs whose target is gone or has changed condition."""
    for row in game.where(DamagedItem, condition=Condition.SOUND):
        game.remove(row)
    for project in game.all(Project):
        if project.repaired_condition and not (
            project.repairs and project.repairs.condition == project.repaired_condition
        ):
            projects.cancel_project(game, project)


def get_automaton_health(game: Game, automaton: Automaton) -> tuple[int, int]:
    """Return the current and maximum health of `automaton`."""
    maximum = automaton.level * game.get_rule_value(repair.AUTOMATON_HEALTH)
    return max(0, maximum - automaton.health_lost), maximum


def adjust_automaton_health(game: Game, automaton: Automaton, points: int) -> str:
    """Add the signed `points` to its health, or raise if the result is out of range."""
    left, maximum = get_automaton_health(game, automaton)
    if not 0 <= left + points <= maximum:
        limit = (
            " already"
            if abs(points) == 1
            else f", so it cannot {'gain' if points > 0 else 'lose'} {abs(points):,}"
        )
        raise RuleViolationError(f"{automaton}’s health is {left} of {maximum}{limit}.")
    automaton.health_lost = maximum - left - points
    return f"{automaton}: {format_signed(points)} health"


def get_item_fault(game: Game, item: Item) -> str | None:
    """Return the condition that stops `item` from working, if any."""
    damaged = game.first(DamagedItem, item=item)
    condition = Condition(damaged.condition) if damaged else Condition.SOUND
    return None if condition in {Condition.SOUND, Condition.MINOR} else repair.CONDITION_LABELS[condition]
