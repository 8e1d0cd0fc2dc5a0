"""Presents projects: their progress and status in a list, and the workshop and project pages."""

from dataclasses import dataclass
from typing import Any

from campaigns.persistence.game import Game
from characters.models import Character
from characters.services import roster
from crafting.models import Project, ProjectNote
from crafting.presenters.forecast import build_project_forecast
from crafting.rules import build_times, material_costs
from crafting.services import placement, plans, repairs
from crafting.services.project_state import PROJECT_SCHEDULERS, ProjectState

MAX_WORKSHOP_LOG_LINES = 5


@dataclass(frozen=True)
class ProjectViewModel(ProjectState):
    """A project's state, with the values that only pages show."""

    @property
    def done(self) -> float:
        """The number of subtasks passed, plus the completed fraction of the current interval."""
        return self.passed + min(1, self.project.ticks / self.job.minutes)

    @property
    def status(self) -> str:
        """A progress label: "Subtask 2 of 5", or "Routine work" at difficulty 0."""
        return f"Subtask {self.subtask} of {self.job.stages}" if self.job.difficulty else "Routine work"

    @property
    def time_left(self) -> str:
        """The formatted remaining duration, assuming no more failures."""
        minutes = self.compute_remaining_minutes(self.job, self.job.stages - self.passed)
        return build_times.format_duration(minutes, self.game.calendar)

    @property
    def delay(self) -> str:
        """`blocked_reason`, or else the reason why no task is working on the project."""
        reasons = (scheduler.get_delay_reason(self.game, self.project) for scheduler in PROJECT_SCHEDULERS)
        return self.blocked_reason or "".join(reasons)

    @property
    def ruin_warning(self) -> str:
        """A warning if the project's community would end before the project does, or ""."""
        warnings = (scheduler.get_ruin_warning(self.game, self.project) for scheduler in PROJECT_SCHEDULERS)
        return "".join(warnings)


def list_project_view_models(game: Game, **filters: object) -> list[ProjectViewModel]:
    return [ProjectViewModel(game, project) for project in game.list_visible(Project, **filters)]


def build_workshop_context(game: Game, crafters: list[Character]) -> dict[str, Any]:
    """Return the workshop page's context, which lists the plans that any of `crafters` knows."""
    known_keys = {key for crafter in crafters for key in plans.get_known_keys(game, crafter)}
    return {
        "project_states": list_project_view_models(game),
        "damaged": [*repairs.list_repairable_structures(game), *repairs.list_damaged_items(game)],
        "known": [plan for plan in plans.list_visible_plans(game) if plan.key in known_keys],
        "lines": game.query_history(ProjectNote)[:MAX_WORKSHOP_LOG_LINES],
    }


def build_project_context(state: ProjectViewModel) -> dict[str, Any]:
    game, project = state.game, state.project
    may_edit = roster.can_play_character(game, project.crafter)
    return {
        "project_state": state,
        "project": project,
        "forecast": build_project_forecast(state),
        # A refund before any stage is all of `held`, in table order and without empty entries.
        "held": material_costs.format_materials(material_costs.compute_refund(project.held, 0, 1)),
        "unused": material_costs.format_materials(state.refund),
        "mine": may_edit,
        "may_move": may_edit and placement.may_edit_site(game, project),
    }
