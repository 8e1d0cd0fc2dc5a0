"""The exact probability distributions of a job's duration and mishaps, by enumerating its states."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from crafting.rules.subtasks import Job, Progress

# Failures can repeat without limit, so a state is dropped once its probability is below this.
MIN_STATE_PROBABILITY = 1e-13
ROUNDING_TOLERANCE = 1e-9
# A natural 20 refunds the cost of Effort.
NATURAL_20_CHANCE = 1 / 20


@dataclass(frozen=True)
class Distribution:
    """A discrete probability distribution: (outcome, probability) pairs in ascending order of outcome."""

    chances: tuple[tuple[int, float], ...]

    @classmethod
    def from_chances(cls, chances: dict[int, float]) -> Distribution:
        return cls(tuple(sorted(chances.items())))

    @property
    def mean(self) -> float:
        return sum(outcome * chance for outcome, chance in self.chances)

    def get_cumulative_chance(self, limit: int) -> float:
        """Return the probability of an outcome of at most `limit`."""
        return sum(chance for outcome, chance in self.chances if outcome <= limit)

    def get_quantile(self, probability: float) -> int:
        """Return the lowest outcome whose cumulative probability reaches `probability`."""
        cumulative = 0.0
        for outcome, chance in self.chances:
            cumulative += chance
            if cumulative >= probability - ROUNDING_TOLERANCE:
                return outcome
        return self.chances[-1][0]


@dataclass(frozen=True)
class JobOdds:
    """Distributions for the rest of a job, assuming that lost iotum is replaced immediately."""

    intervals: Distribution
    days: Distribution
    mishaps: Distribution


@dataclass(frozen=True)
class StartState:
    """The progress from which the odds are computed. A new job sets only `pool`."""

    pool: int = 0
    passed: int = 0
    failures: int = 0
    ticks: int = 0


def count_work_days(job: Job, start: StartState, intervals: int, day_minutes: int) -> int:
    """Return the number of work days until `intervals` more intervals have ended."""
    return max(1, -((start.ticks - intervals * job.minutes) // job.to_ticks(day_minutes)))


@lru_cache(maxsize=512)
def compute_job_odds(job: Job, start: StartState, day_minutes: int) -> JobOdds | None:
    """Return the distributions for finishing `job` from `start`, or None if a subtask cannot be passed."""
    if job.find_impossible_subtask(start.passed):
        return None
    intervals, days, mishaps = (defaultdict[int, float](float) for _ in range(3))

    @cache
    def list_transitions(passed: int, failures: int, pool: int) -> list[tuple[Progress, int, float]]:
        """Return (progress, Pool points left, probability) for each result of the next roll."""
        progress, attempt = Progress(passed, failures), job.plan_attempt(passed + 1, pool)
        if not (chance := job.get_attempt_chance(attempt)):
            return [(progress, pool, 1)]  # the Pool cannot pay for the Effort needed, so no roll is made
        refund_chance = NATURAL_20_CHANCE if attempt.cost and attempt.difficulty else 0
        spent = pool - attempt.cost
        transitions = [
            (True, pool, refund_chance),
            (True, spent, chance - refund_chance),
            (False, spent, 1 - chance),
        ]
        return [
            (job.apply_roll(progress, success=success), pool_left, share)
            for success, pool_left, share in transitions
            if share
        ]

    states = {(start.passed, start.failures, 0, start.pool): 1.0}
    interval_count, today = 0, 1
    while states:
        interval_count += 1
        yesterday, today = today, count_work_days(job, start, interval_count, day_minutes)
        next_states = defaultdict[tuple[int, int, int, int], float](float)
        for (passed, failures, mishap_count, pool), chance in states.items():
            for next_progress, pool_left, share in list_transitions(
                passed, failures, pool if today == yesterday else job.effort.full_pool
            ):
                if next_progress.passed < job.stages:
                    next_states[
                        next_progress.passed,
                        next_progress.failures,
                        mishap_count + next_progress.mishaps,
                        pool_left,
                    ] += chance * share
                else:
                    for distribution, outcome in (
                        (intervals, interval_count),
                        (days, today),
                        (mishaps, mishap_count),
                    ):
                        distribution[outcome] += chance * share
        if next_states == states:  # every state is waiting for its Pool, so skip to the day's last interval
            interval_count = max(
                interval_count, (start.ticks + job.to_ticks(today * day_minutes)) // job.minutes
            )
        states = {state: chance for state, chance in next_states.items() if chance > MIN_STATE_PROBABILITY}
    return JobOdds(
        Distribution.from_chances(intervals),
        Distribution.from_chances(days),
        Distribution.from_chances(mishaps),
    )
