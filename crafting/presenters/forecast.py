"""Presents a job's exact odds as calendar dates, expected losses and a chart."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from characters.services import checks
from crafting.rules import build_times, material_costs
from crafting.rules.blueprint import Units
from crafting.rules.odds import JobOdds, compute_job_odds
from crafting.rules.subtasks import Job
from crafting.services.project_state import ProjectState

MEDIAN, LIKELY, CHART_END = 0.5, 0.9, 0.98
CHART_WIDTH, CHART_HEIGHT = 300, 80


@dataclass(frozen=True)
class SubtaskRow:
    number: int
    chance: float
    state: str


@dataclass(frozen=True)
class FinishEstimate:
    """A completion estimate. `day` is the first day on which the product is usable."""

    day: int
    minutes: float
    wait: str


@dataclass(frozen=True)
class Forecast:
    """`held` is the stock committed to the project, and `spares` the stock that remains available."""

    state: ProjectState
    job: Job
    held: Units
    spares: Units

    @cached_property
    def odds(self) -> JobOdds | None:
        """The distributions of remaining time and mishaps, or None if a subtask is impossible."""
        return compute_job_odds(self.job, self.state.start, self.state.minutes_per_day)

    @property
    def wall(self) -> int | None:
        """The first remaining subtask that no roll can pass."""
        return self.job.find_impossible_subtask(self.state.passed)

    @property
    def subtasks(self) -> list[SubtaskRow]:
        """A row for each subtask, with its success chance and whether it is passed or current."""
        # A draft has no current subtask.
        current = self.state.subtask if self.state.project.serial else 0
        return [self._build_subtask_row(number, current) for number in self.job.subtasks]

    def _build_subtask_row(self, number: int, current: int) -> SubtaskRow:
        if number != current:
            return SubtaskRow(number, self.job.get_best_chance(number), "passed" if number < current else "")
        chance = self._get_table_chance() if self.state.is_table_job else self.job.get_best_chance(number)
        return SubtaskRow(number, chance, "current")

    def _get_table_chance(self) -> float:
        """Return the chance of the next roll, with the Pool as it is now and any day of relaxation."""
        state = self.state
        return checks.compute_success_chance(
            state.game, state.project.crafter, state.get_table_check(state.default_effort)
        )

    def format_duration(self, minutes: float) -> str:
        return build_times.format_duration(minutes, self.state.game.calendar)

    @property
    def time(self) -> str:
        """The formatted duration of the whole job, assuming no failures."""
        return self.format_duration(self.job.minutes)

    @property
    def interval(self) -> str:
        """The formatted duration of one subtask attempt."""
        return self.format_duration(self.job.interval)

    def _estimate_finish(self, intervals: int) -> FinishEstimate:
        """Return the finish day and remaining time if the job takes `intervals` more attempts."""
        minutes = self.state.compute_remaining_minutes(self.job, intervals)
        return FinishEstimate(
            self.state.get_finish_day(self.job, intervals), minutes, self.format_duration(minutes)
        )

    @property
    def soonest(self) -> FinishEstimate:
        """The completion estimate if no further roll fails."""
        return self._estimate_finish(self.job.stages - self.state.passed)

    @property
    def median(self) -> FinishEstimate | None:
        """The 50th percentile completion estimate, or None if the job cannot be finished."""
        return self._estimate_finish(self.odds.intervals.get_quantile(MEDIAN)) if self.odds else None

    @property
    def likely(self) -> FinishEstimate | None:
        """The 90th percentile completion estimate, or None if the job cannot be finished."""
        return self._estimate_finish(self.odds.intervals.get_quantile(LIKELY)) if self.odds else None

    def get_chance_by_day(self, day: int) -> float:
        """Return the probability that the work is finished before `day` begins."""
        calendar, today = self.state.game.calendar, self.state.game.today
        work_days = calendar.count_work_days_before(day) - calendar.count_work_days_before(today)
        return self.odds.days.get_cumulative_chance(work_days) if self.odds else 0

    @cached_property
    def at_risk(self) -> str | None:
        """The key of the iotum that a mishap would destroy, or None."""
        return material_costs.find_iotum_at_risk(self.held, self.state.game.get_rule_value)

    @property
    def losses(self) -> dict[str, object] | None:
        """The expected iotum lost to mishaps, and the chance that spares cover it, or None."""
        if not (self.odds and self.at_risk and self.odds.mishaps.mean):
            return None
        spare = max(0, self.spares.get(self.at_risk, 0))
        return {
            "name": material_costs.get_lowercase_name(self.at_risk),
            "mean": self.odds.mishaps.mean,
            "likely": self.odds.mishaps.get_quantile(LIKELY),
            "spare": spare,
            "enough": self.odds.mishaps.get_cumulative_chance(spare),
        }

    @property
    def chart(self) -> dict[str, object] | None:
        """The cumulative probability of completion over time, as an SVG path."""
        if not self.odds:
            return None
        intervals = self.odds.intervals
        if (end := intervals.get_quantile(CHART_END)) == intervals.get_quantile(0):
            return None
        scale = CHART_WIDTH / (end + 1)
        plotted = [(count, chance) for count, chance in intervals.chances if count <= end]
        cumulative = accumulate(chance for _, chance in plotted)
        steps = (
            f"H{count * scale:.1f}V{CHART_HEIGHT * (1 - chance):.1f}"
            for (count, _), chance in zip(plotted, cumulative, strict=True)
        )
        return {
            "path": f"M0 {CHART_HEIGHT}{''.join(steps)}H{CHART_WIDTH}",
            "marks": [
                (f"{intervals.get_quantile(share) * scale:.1f}", f"{share:.0%}") for share in (MEDIAN, LIKELY)
            ],
            "end": self._estimate_finish(end + 1).wait,
        }


def build_project_forecast(state: ProjectState) -> Forecast:
    spares = state.supply.get_available_units()
    spares.subtract([state.project.lost_iotum])
    return Forecast(state, state.job, state.project.held, spares)
