"""Presents a draft project's cost, obstacles and forecast, using only rows that the viewer may see."""

from dataclasses import dataclass, replace
from typing import Any

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from characters.rules.iotum import MATERIAL_NAMES, PLAN_SEED
from crafting.models import Project
from crafting.presenters import shortages
from crafting.presenters.forecast import Forecast
from crafting.presenters.projects import ProjectViewModel
from crafting.rules import material_costs
from crafting.rules.blueprint import Units
from crafting.rules.difficulty import MAX_DIFFICULTY
from crafting.services import placement, plans, projects, supplies
from crafting.services.project_state import PROJECT_SCHEDULERS
from maps.rules.reactive_fields import Position
from maps.services import sites
from maps.services.sites import Hindrance


@dataclass(frozen=True)
class MaterialRequirement:
    name: str
    units: int
    have: int

    @property
    def missing(self) -> int:
        """The number of required units that are not in stock."""
        return max(0, self.units - self.have)


@dataclass(frozen=True)
class Estimate:
    state: ProjectViewModel
    needs: list[MaterialRequirement]
    # Transfers that would reduce the shortage, each with whether the viewer may make it.
    donors: list[tuple[shortages.SuggestedTransfer, bool]]
    obstacles: list[RuleViolationError]
    warnings: list[str]
    hindrances: tuple[Hindrance, ...]
    safe_site: Position | None
    forecast: Forecast | None
    # The forecast with one more step of easing.
    easier: Forecast | None

    @property
    def is_short(self) -> bool:
        """Whether the available stock lacks any required material."""
        return any(need.missing for need in self.needs)

    @property
    def saving(self) -> dict[str, object] | None:
        """The median time and mean iotum that one more step of easing saves, if both jobs can be finished."""
        current, eased = self.forecast, self.easier
        if not (current and current.odds and current.median and eased and eased.odds and eased.median):
            return None
        saved = current.median.minutes - eased.median.minutes
        return {
            "time": current.format_duration(saved) if saved > 0 else "",
            "iotum": current.odds.mishaps.mean - eased.odds.mishaps.mean if current.at_risk else 0,
        }


def build_estimate(game: Game, draft: projects.ProjectDraft, hindrances: tuple[Hindrance, ...]) -> Estimate:
    """Return the estimate for `draft`, whose difficulty already includes `hindrances`."""
    project = draft.project
    state, needs = ProjectViewModel(game, project), _compute_draft_cost(game, draft)
    available = state.supply.get_available_units()
    spares = {material: available[material] - units for material, units in needs.items()}
    forecast = Forecast(state, state.job, needs, spares)
    transfers = shortages.suggest_incoming_transfers(game, state.supply, needs)
    start_warnings = (scheduler.get_start_warning(game, project) for scheduler in PROJECT_SCHEDULERS)
    eased_difficulty = state.assessment.difficulty - 1
    can_ease = 0 <= eased_difficulty <= MAX_DIFFICULTY
    return Estimate(
        state=state,
        needs=[MaterialRequirement(MATERIAL_NAMES[key], needs[key], available[key]) for key in needs],
        donors=[(transfer, supplies.may_take_stock(game, transfer.giver)) for transfer in transfers],
        obstacles=projects.list_start_errors(game, draft),
        warnings=[warning for warning in (state.ruin_warning, *start_warnings) if warning],
        hindrances=hindrances,
        safe_site=placement.find_safe_project_site(game, project) if hindrances else None,
        forecast=forecast if state.assessment.can_start else None,
        easier=replace(forecast, job=state.build_job(eased_difficulty)) if can_ease else None,
    )


def build_estimate_context(
    game: Game, draft: projects.ProjectDraft, hindrances: tuple[Hindrance, ...], deadline: int | None
) -> dict[str, Any]:
    """Return the planner's context for `draft`, with the chance of finishing by the day `deadline`."""
    project, plan = draft.project, draft.plan
    estimate = build_estimate(game, draft, hindrances)
    forecast = estimate.forecast
    is_plan_unknown = not project.repairs and not plans.can_use_plan(game, project.crafter, plan)
    seed_supply = plans.get_seed_supply(game, project.crafter) if is_plan_unknown else None
    return {
        "estimate": estimate,
        "project_state": estimate.state,
        "forecast": forecast,
        "deadline": deadline,
        "by_deadline": forecast.get_chance_by_day(deadline) if forecast and deadline is not None else None,
        "radius": placement.compute_project_field_radius(game, project),
        "safe_site": _convert_to_map_units(game, project, estimate.safe_site),
        "unsited": _is_position_missing(game, project),
        "unknown": is_plan_unknown and not plan.secret,
        "seeds": seed_supply.get_available_units()[PLAN_SEED] if seed_supply else 0,
    }


def _convert_to_map_units(game: Game, project: Project, position: Position | None) -> list[float] | None:
    if not (position and project.community):
        return None
    unit = sites.get_length_unit(game, project.community)
    return [unit.from_feet(position.x), unit.from_feet(position.y)]


def _is_position_missing(game: Game, project: Project) -> bool:
    """Return whether `project` will emit a field on a map, but has no position there yet."""
    if project.repairs or project.position or not project.crafting_kind.definition.emits_field:
        return False
    return project.community is not None and placement.has_map(game, project.community)


def _compute_draft_cost(game: Game, draft: projects.ProjectDraft) -> Units:
    """Return the draft's material cost, or the plan's base cost if a choice is invalid."""
    try:
        return material_costs.compute_material_cost(draft.plan, draft.choices, game.get_rule_value)
    except RuleViolationError:
        return draft.plan.needs
