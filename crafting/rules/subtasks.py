"""A job is a series of subtasks of rising difficulty, with one roll at the end of each interval."""

from dataclasses import dataclass
from typing import NamedTuple

from campaigns.rules.house_rules import HouseRule, Origin, build_boolean_rule
from characters.rules import checks
from crafting.rules.difficulty import MAX_DIFFICULTY

EFFORT_HOURS = HouseRule(
    "craft_effort_hours", "Longest subtask that allows Effort, in hours", 28, Origin.BOOK, high=1_000
)
FAILURES_PER_MISHAP = HouseRule(
    "craft_mishap_failures",
    "Failures in a row for each mishap",
    2,
    high=5,
    help="The text names the second failure. That the fourth and sixth count too is a house reading.",
)
EASE_ROLLS = build_boolean_rule(
    "craft_ease_rolls",
    "Skill and assets also ease each subtask roll",
    help="Otherwise they count once, and a subtask of 7 or more needs Effort or the GM’s help.",
)

# The chance of passing each difficulty from 0 up.
D20_CHANCES = tuple(map(checks.compute_success_chance, range(MAX_DIFFICULTY + 1)))


@dataclass(frozen=True)
class EffortPolicy:
    """The Effort to apply automatically. `costs[n - 1]` is the cost of n levels, in Pool points."""

    costs: tuple[int, ...] = ()
    from_subtask: int = 1
    full_pool: int = 0


class Progress(NamedTuple):
    passed: int = 0
    # Failures in a row since the last success or mishap.
    failures: int = 0
    mishaps: int = 0


class Attempt(NamedTuple):
    difficulty: int
    effort: int
    cost: int


@dataclass(frozen=True)
class Job:
    difficulty: int
    minutes: int
    # Steps by which each roll is eased before Effort.
    ease: int = 0
    effort: EffortPolicy = EffortPolicy()
    chances: tuple[float, ...] = D20_CHANCES
    failures_per_mishap: int = FAILURES_PER_MISHAP.default

    @property
    def subtasks(self) -> range:
        """The subtask numbers from 1 to `difficulty`. Each is also that subtask's difficulty."""
        return range(1, self.difficulty + 1)

    @property
    def stages(self) -> int:
        """The number of intervals. A routine job (difficulty 0) has one, which cannot fail."""
        return max(self.difficulty, 1)

    @property
    def interval(self) -> float:
        """The minutes of work for one subtask attempt."""
        return self.minutes / self.stages

    def to_ticks(self, minutes: int) -> int:
        """Convert `minutes` to ticks. An interval is `self.minutes` ticks long, so no rounding is needed."""
        return minutes * self.stages

    def allows_effort(self, hours: int) -> bool:
        """Return whether one interval takes at most `hours`, the limit for applying Effort."""
        return self.interval <= 60 * hours

    def get_eased_difficulty(self, subtask: int) -> int:
        """Return the difficulty of `subtask` after `ease`, and before Effort."""
        return max(0, min(subtask, self.difficulty) - self.ease)

    def plan_attempt(self, subtask: int, pool: int) -> Attempt:
        """Return the roll for `subtask`.

        It uses as much of the policy's Effort as helps and leaves a point in `pool`.
        """
        eased = self.get_eased_difficulty(subtask)
        costs = self.effort.costs[:eased] if subtask >= self.effort.from_subtask else ()
        levels = sum(cost < pool or cost == 0 for cost in costs)
        return Attempt(eased - levels, levels, costs[levels - 1] if levels else 0)

    def get_attempt_chance(self, attempt: Attempt) -> float:
        return self.chances[attempt.difficulty]

    def get_best_chance(self, subtask: int) -> float:
        """Return the chance of passing `subtask` under the Effort policy, with a full Pool."""
        return self.get_attempt_chance(self.plan_attempt(subtask, self.effort.full_pool))

    def find_impossible_subtask(self, passed: int = 0) -> int | None:
        """Return the first subtask after `passed` that no roll can pass even with a full Pool, or None."""
        return next(
            (subtask for subtask in self.subtasks[passed:] if not self.get_best_chance(subtask)), None
        )

    def apply_roll(self, progress: Progress, *, success: bool) -> Progress:
        """Return `progress` updated with the result of one roll."""
        if success:
            return Progress(progress.passed + 1, 0, progress.mishaps)
        if progress.failures + 1 < self.failures_per_mishap:
            return Progress(progress.passed, progress.failures + 1, progress.mishaps)
        return Progress(progress.passed, 0, progress.mishaps + 1)
