"""The search for the fewest community tasks that would win a losing battle. Each result is simulated."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.rules.house_rules import RuleValueGetter
from campaigns.rules.text_formatting import format_list
from conflicts.rules.battle import Boost, Effect, Force, ForceKind, Outcome
from conflicts.rules.community_tasks import COMMUNITY_TASKS, CommunityTask
from conflicts.rules.fight import Fight
from conflicts.rules.forecast import STALEMATE_EXCHANGES, Forecast
from conflicts.rules.traits import HIT_AND_RUN_EXCHANGES

MAX_RESULTS = 3
MAX_HELPERS = 8
# The search stops after this many turns (one force in one exchange), which bounds the response time.
MAX_SIMULATED_TURNS = 6_000
# Above this many helpers there are too many combinations, so only `STRONGEST_EFFECTS` are searched.
MAX_FULL_SEARCH_HELPERS = 3
STRONGEST_EFFECTS = {Effect.DAMAGE, Effect.ARMOR, Effect.RANK}


@dataclass(frozen=True)
class TaskOption:
    """One community task on one force, and the `amount` that a success gives."""

    task: CommunityTask
    force: Force
    amount: int


type TaskCounts = tuple[tuple[TaskOption, int], ...]


@dataclass(frozen=True)
class WinningChange:
    """The number of successes needed at each task, in every exchange from `start` on."""

    plan: TaskCounts
    start: int
    can_wait: bool = False

    @property
    def helper_count(self) -> int:
        """The number of PCs who must succeed at a task in each exchange."""
        return sum(count for _, count in self.plan)

    @property
    def boosts(self) -> list[Boost]:
        """The plan's effects as boosts, from exchange `start` to the end."""
        return [
            Boost(option.force.key, option.task.effect, option.amount * count, self.start)
            for option, count in self.plan
        ]

    @property
    def tasks(self) -> str:
        """The plan's task names and counts as text, such as "Rally × 2 and Fortify"."""
        return format_list(
            option.task.name + (f" × {count}" if count > 1 else "") for option, count in self.plan
        )

    def __str__(self) -> str:
        change = format_list(
            option.task.effect.format_amount(option.amount * count)
            + (f" for {option.force.name}" if option.task.hostile else "")
            for option, count in self.plan
        )
        return f"{change} from exchange {self.start}" if self.can_wait else change


def find_winning_changes(
    base: Forecast,
    protected_force: Force,
    get_rule_value: RuleValueGetter,
    *,
    helper_count: int,
    busy_count: int = 0,
) -> list[WinningChange]:
    """Return the changes that save `protected_force` with the fewest helpers, each with its latest start.

    `busy_count` of the `helper_count` PCs have already acted in the next exchange.
    """
    if (
        base.is_survived_by(protected_force)
        or not base.steps
        or protected_force.condition.outcome is not Outcome.STANDING
    ):
        return []
    search = WinningChangeSearch(base, protected_force, get_rule_value)
    for plan_size in range(1, min(helper_count, MAX_HELPERS) + 1):
        start = base.battle.played + (1 if plan_size <= helper_count - busy_count else 2)
        changes = []
        options = tuple(
            option
            for option in search.task_options
            if plan_size <= MAX_FULL_SEARCH_HELPERS or option.task.effect in STRONGEST_EFFECTS
        )
        for plan in search.iter_winning_plans((), options, plan_size, start):
            changes.append(search.find_latest_start(plan, start))
            if len(changes) == MAX_RESULTS:
                break
        if changes:
            return changes
    return []


class WinningChangeSearch:
    """A branch-and-bound search over combinations of community tasks."""

    def __init__(self, base: Forecast, protected_force: Force, get_rule_value: RuleValueGetter) -> None:
        self.base = base
        self.protected_force = protected_force
        self.limit = get_rule_value(STALEMATE_EXCHANGES)
        self.task_options = self._build_task_options(get_rule_value)
        self.turns = 0
        self._last_timed_exchange = self._compute_last_timed_exchange()

    def _build_task_options(self, get_rule_value: RuleValueGetter) -> tuple[TaskOption, ...]:
        """Return an option for each task. Hostile tasks target the enemy that deals the most damage."""
        damage_by_attacker = Counter[str | None]()
        for step in self.base.steps:
            for hit in step.hits:
                if hit.target == self.protected_force.key:
                    damage_by_attacker[hit.attacker] += hit.health + hit.infrastructure
        enemies = [force for force in self.base.battle.forces if force.side != self.protected_force.side]
        main_enemy = max(enemies, key=lambda force: damage_by_attacker[force.key])
        return tuple(
            TaskOption(
                task, main_enemy if task.hostile else self.protected_force, task.get_amount(get_rule_value)
            )
            for task in COMMUNITY_TASKS.values()
            if task.effect is not Effect.MEND_INFRASTRUCTURE
            or self.protected_force.kind is ForceKind.COMMUNITY
        )

    def _compute_last_timed_exchange(self) -> int:
        """Return the exchange after which no arrival, retreat, expiry or boost changes the fight."""
        fight = Fight(self.base.battle)
        timers = [fight.next_exchange, *(max(boost.first, boost.last or 0) for boost in fight.start.boosts)]
        for fighter in fight.fighters.values():
            force = fighter.force
            timers += [
                force.arrives + HIT_AND_RUN_EXCHANGES,
                force.retreat_after or 0,
                fighter.last_exchange or 0,
            ]
        return max(timers) + 1

    def iter_winning_plans(
        self, plan: TaskCounts, options: tuple[TaskOption, ...], helper_count: int, start: int
    ) -> Iterator[TaskCounts]:
        """Yield each winning way to add `helper_count` helpers to `plan`, in task order.

        A branch is pruned if it loses even with `helper_count` successes at every one of `options`.
        """
        if self.turns > MAX_SIMULATED_TURNS:
            return
        upper_bound_plan = plan + tuple((option, helper_count) for option in options if helper_count)
        if not self.is_winning(WinningChange(upper_bound_plan, start)):
            return
        if not helper_count or len(options) == 1:
            yield upper_bound_plan
            return
        for count in range(helper_count, -1, -1):
            chosen = (*plan, (options[0], count)) if count else plan
            yield from self.iter_winning_plans(chosen, options[1:], helper_count - count, start)

    def find_latest_start(self, plan: TaskCounts, start: int) -> WinningChange:
        """Binary-search for the last exchange, from `start` on, in which `plan` can begin and still win."""
        wins_from, loses_from = start, self.base.exits.get(self.protected_force.key, start) + 1
        while loses_from - wins_from > 1:
            middle = (wins_from + loses_from) // 2
            if self.is_winning(WinningChange(plan, middle)):
                wins_from = middle
            else:
                loses_from = middle
        return WinningChange(plan, wins_from, can_wait=wins_from > self.base.battle.played + 1)

    def is_winning(self, change: WinningChange) -> bool:
        """Simulate the battle with `change`, and return whether the protected force survives it."""
        fight = Fight(self.base.battle.add_boosts(*change.boosts))
        protected_force = fight.fighters[self.protected_force.key]
        seen_states: set[object] = set()
        for _ in range(self.limit):
            self.turns += len(fight.present)
            fight.play_exchange()
            if protected_force.outcome.is_fall:
                return False
            if fight.is_over:
                return True
            if fight.played > max(self._last_timed_exchange, change.start):
                if (state := _build_state_key(fight)) in seen_states:
                    return False
                seen_states.add(state)
        return False


def _build_state_key(fight: Fight) -> object:
    """Return a hashable state of `fight`. A repeated state means that it will never end."""
    return fight.played % 2, *(
        (fighter.health_lost, fighter.infrastructure_lost, fighter.odd_point, fighter.parting)
        for fighter in fight.present
    )
