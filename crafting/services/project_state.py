"""A project's derived state under the current rules: its job, progress and reason for waiting."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from campaigns.persistence.game import Game
from campaigns.registry import Registry
from characters.models import CYPHER
from characters.rules.checks import Check, Pool
from characters.services import checks, pools
from crafting.models import Project
from crafting.rules import build_times, material_costs
from crafting.rules.blueprint import Units
from crafting.rules.difficulty import MAX_DIFFICULTY, Assessment, assess_difficulty
from crafting.rules.odds import StartState, count_work_days
from crafting.rules.subtasks import (
    D20_CHANCES,
    EASE_ROLLS,
    EFFORT_HOURS,
    FAILURES_PER_MISHAP,
    EffortPolicy,
    Job,
)
from crafting.services.supplies import Supply


class ProjectScheduler(Protocol):
    """The interface through which the task queue schedules the PCs who work on a project."""

    def check_staffing(self, game: Game, project: Project) -> None:
        """Raise a `RuleViolationError` if the helper or the ally is not free."""

    def get_start_warning(self, game: Game, project: Project) -> str:
        """Return a warning about how starting the draft `project` affects the crafter's other tasks."""

    def get_ruin_warning(self, game: Game, project: Project) -> str:
        """Return a warning if the project's community would end before the project does."""

    def schedule_tasks(self, game: Game, project: Project) -> None:
        """Update the task queues after `project` starts or its helper or ally changes."""

    def get_delay_reason(self, game: Game, project: Project) -> str:
        """Return the reason why no task is working on `project`, or ""."""


PROJECT_SCHEDULERS = Registry[ProjectScheduler]()


@dataclass(frozen=True)
class ProjectState:
    """Cached values derived from a project. Create a new instance after changing the project's settings."""

    game: Game
    project: Project

    @cached_property
    def assessment(self) -> Assessment:
        """The project's difficulty, as labelled terms."""
        return assess_difficulty(self.project.factors, self.game.get_rule_value)

    @cached_property
    def job(self) -> Job:
        """The project's subtasks, duration and roll settings at its current difficulty."""
        # Losing a helper or changing a house rule can raise a started project above `MAX_DIFFICULTY`.
        return self.build_job(min(self.assessment.difficulty, MAX_DIFFICULTY))

    def build_job(self, difficulty: int) -> Job:
        """Return the `Job` that the project would be at `difficulty`."""
        game, project = self.game, self.project
        eased = max(0, project.skill + project.assets) if self.eases_rolls else 0
        job = Job(
            difficulty,
            build_times.get_build_minutes(
                project.crafting_kind, difficulty, game.calendar, game.get_rule_value
            ),
            ease=eased + project.granted,
            chances=self._compute_pass_chances(difficulty),
            failures_per_mishap=game.get_rule_value(FAILURES_PER_MISHAP),
        )
        return (
            replace(job, effort=self._build_effort_policy())
            if project.effort and self._allows_effort(job)
            else job
        )

    def _compute_pass_chances(self, max_difficulty: int) -> tuple[float, ...]:
        """Return the chance of passing each difficulty.

        A subtask roll has no modifiers, so d20 crafters share one table.
        """
        if (crafter := self.project.crafter).system == CYPHER:
            return D20_CHANCES
        return tuple(
            checks.compute_success_chance(self.game, crafter, Check(level))
            for level in range(max_difficulty + 1)
        )

    def _allows_effort(self, job: Job) -> bool:
        in_person = self.project.crafter.system == CYPHER and not self.project.delegate_name
        return in_person and job.allows_effort(self.game.get_rule_value(EFFORT_HOURS))

    def _build_effort_policy(self) -> EffortPolicy:
        game, project, crafter = self.game, self.project, self.project.crafter
        levels = range(1, min(project.effort, crafter.effort) + 1)
        costs = tuple(checks.compute_effort_cost(game, crafter, Check(0, effort=level)) for level in levels)
        return EffortPolicy(
            costs, project.effort_from, pools.get_pool_state(game, crafter, Pool.INTELLECT).maximum
        )

    @property
    def eases_rolls(self) -> bool:
        """Whether a house rule lets skill and assets also ease each subtask roll."""
        return bool(self.game.get_rule_value(EASE_ROLLS))

    @property
    def allows_effort(self) -> bool:
        """Whether a Cypher crafter works in person, on subtasks short enough for Effort."""
        return self._allows_effort(self.job)

    @property
    def pool(self) -> int:
        """The Intellect points available to the Effort policy."""
        return (
            pools.get_pool_state(self.game, self.project.crafter, Pool.INTELLECT).left
            if self.job.effort.costs
            else 0
        )

    @property
    def passed(self) -> int:
        """The number of subtasks passed, capped so that later easing never skips the last one."""
        return min(self.project.passed, self.job.stages - 1)

    @property
    def subtask(self) -> int:
        """The number of the current subtask, counting from 1."""
        return self.passed + 1

    @property
    def start(self) -> StartState:
        """The current progress and Pool points, from which the odds are computed."""
        return StartState(self.pool, self.passed, self.project.failures, self.project.ticks)

    def compute_remaining_minutes(self, job: Job, intervals: int) -> float:
        """Return the minutes that `intervals` more intervals take. A long job takes whole days."""
        if job.minutes < self.minutes_per_day:
            return intervals * job.interval
        return count_work_days(job, self.start, intervals, self.minutes_per_day) * self.minutes_per_day

    def get_finish_day(self, job: Job, intervals: int) -> int:
        """Return the first day on which the product is usable, if the work takes `intervals` more."""
        days = count_work_days(job, self.start, intervals, self.minutes_per_day)
        return self.game.calendar.add_work_days(self.game.today, days - 1) + 1

    @property
    def days(self) -> tuple[int, int]:
        """Days of work done and needed, with no more failures."""
        left = count_work_days(self.job, self.start, self.job.stages - self.passed, self.minutes_per_day)
        needed = max(left, count_work_days(self.job, StartState(), self.job.stages, self.minutes_per_day))
        return needed - left, needed

    @property
    def refund(self) -> Units:
        """The materials that cancelling the project now would return."""
        return material_costs.compute_refund(self.project.held, self.passed, self.job.stages)

    @property
    def minutes_per_day(self) -> int:
        return build_times.get_minutes_per_day(self.game.calendar)

    @property
    def is_table_job(self) -> bool:
        """Whether the job takes less than a day, so that it can be rolled without advancing time."""
        return self.job.minutes < self.minutes_per_day

    @property
    def supply(self) -> Supply:
        """The stock that the project draws on: the crafter's, and optionally the community's."""
        project = self.project
        return Supply(self.game, project.crafter, project.community if project.uses_common else None)

    @property
    def is_subtask_impossible(self) -> bool:
        return not self.job.get_best_chance(self.subtask)

    def get_table_check(self, effort: int) -> Check:
        """Return the check for rolling the current subtask on request, with `effort` levels."""
        check = Check(self.job.get_eased_difficulty(self.subtask), effort=effort)
        return checks.apply_rest_day_easing(self.game, self.project.crafter, check)

    @property
    def default_effort(self) -> int:
        """The levels of Effort that the Effort policy applies to the next roll."""
        return self.job.plan_attempt(self.subtask, self.pool).effort

    @property
    def suspension(self) -> str:
        """The reason why no roll is allowed, whatever Effort is applied, or an empty string."""
        if self.project.paused and not self.project.delegate_name:
            return "Paused"
        if not self.assessment.can_start:
            return f"Difficulty {self.assessment.difficulty} is above {MAX_DIFFICULTY}"
        return ""

    @property
    def blocked_reason(self) -> str:
        """The reason why the project cannot progress, or ""."""
        project = self.project
        if self.suspension:
            return self.suspension
        if project.lost_iotum and not self.supply.get_available_units()[project.lost_iotum]:
            return f"Waiting for 1 {material_costs.get_lowercase_name(project.lost_iotum)}"
        return f"Subtask {self.subtask} needs easing" if self.is_subtask_impossible else ""


def rescale_progress(game: Game, project: Project, old_job: Job) -> ProjectState:
    """Convert `project.ticks` from `old_job` to the current job, keeping the interval's fraction done."""
    state = ProjectState(game, project)
    project.ticks = project.ticks * state.job.minutes // old_job.minutes
    return state
