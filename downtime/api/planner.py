"""API support for the Craft or Repair task, whose choices are the fields of `PlannerForm`."""

from typing import Any

from django import forms

from campaigns.api.validation import build_validation_error, validate_choice_types, validate_form
from campaigns.declarations.field_validators import UUID_PATTERN
from campaigns.persistence.game import Game
from characters.models import Character
from crafting.forms.planner import PlannerForm
from crafting.models import Repairable
from crafting.services import plans, projects, repairs

PLAN, REPAIR = "plan", "repair"


def build_subject_fields(game: Game, pc: Character) -> dict[str, forms.Field]:
    """Return choice fields for the plans that `pc` knows and for the things that can be repaired."""
    known_plans = [
        plan
        for plan in plans.list_visible_plans(game)
        if not plan.secret and plans.can_use_plan(game, pc, plan)
    ]
    damaged: list[Repairable] = [*repairs.list_repairable_structures(game), *repairs.list_damaged_items(game)]
    return {
        PLAN: forms.ChoiceField(
            label="Plan", choices=[(plan.key, plan.name) for plan in known_plans], required=False
        ),
        REPAIR: forms.ChoiceField(
            label="Or repair",
            choices=[(str(repair_target.pk), repair_target.name) for repair_target in damaged],
            required=False,
        ),
    }


def build_planner_form(game: Game, pc: Character, choices: dict[str, Any], *location: str) -> PlannerForm:
    """Return the unbound planner form for the plan or the repair that `choices` names."""
    if len(choices.keys() & {PLAN, REPAIR}) != 1:
        raise build_validation_error(
            f"Give one of {PLAN} or {REPAIR}. The offer lists both.", *location, PLAN
        )
    if REPAIR in choices and not UUID_PATTERN.fullmatch(str(choices[REPAIR])):
        raise build_validation_error(
            "That is not an id. The offer lists what can be repaired.", *location, REPAIR
        )
    repair_target = repairs.get_repairable_or_404(game, choices[REPAIR]) if REPAIR in choices else None
    plan = (
        repairs.build_repair_plan(game, repair_target)
        if repair_target
        else plans.get_plan_or_404(game, str(choices[PLAN]))
    )
    return PlannerForm(game=game, plan=plan, crafter=pc, repairing=repair_target)


def get_planner_fields(form: PlannerForm) -> dict[str, forms.Field]:
    """Return the fields of `form` except the deadline's, which only affect the odds that the page shows."""
    return {name: field for name, field in form.fields.items() if name not in form.groups["deadline"]}


def start_project(game: Game, pc: Character, choices: dict[str, Any], *location: str) -> str:
    """Validate `choices`, start the crafting or repair project, and return its summary."""
    unbound_form = build_planner_form(game, pc, choices, *location)
    details = {name: value for name, value in choices.items() if name not in {PLAN, REPAIR}}
    validate_choice_types(details, get_planner_fields(unbound_form), unbound_form.plan.name, *location)
    initial = {name: field.initial for name, field in unbound_form.fields.items()}
    form = PlannerForm(
        initial | details, game=game, plan=unbound_form.plan, crafter=pc, repairing=unbound_form.repairing
    )
    validate_form(form, *location)
    return projects.start_project(game, form.build_draft())
