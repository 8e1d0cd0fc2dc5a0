"""Registries of hooks, rule sets and menu items, which higher apps fill in `AppConfig.ready`."""

from bisect import insort
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple, override
from uuid import UUID

from campaigns.models import GameRow, LedgerEntry, Membership
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Calendar
from campaigns.rules.house_rules import HouseRule


class Registry[T]:
    """An ordered list of items, each enabled by one rule set or, with the empty key, by all."""

    def __init__(self) -> None:
        self._items: list[tuple[int, str, T]] = []

    def add(self, item: T, *, order: int = 50, rule_set: str = "") -> None:
        """Register `item` at the sort position `order`, enabled only while `rule_set` is."""
        insort(self._items, (order, rule_set, item), key=lambda entry: entry[0])

    def list_enabled(self, game: Game) -> list[T]:
        """Return the items whose rule set is enabled in `game`, in order."""
        return [item for _, rule_set, item in self._items if game.is_rule_set_enabled(rule_set)]

    def __iter__(self) -> Iterator[T]:
        return (item for _, _, item in self._items)


@dataclass(frozen=True)
class RuleSet:
    key: str
    name: str
    about: str


@dataclass(frozen=True)
class RuleGroup:
    """One page of house rules."""

    key: str
    name: str
    rules: tuple[HouseRule, ...]
    # Raises `RuleViolationError` if the values of these rules are inconsistent.
    check: Callable[[Callable[[HouseRule], int]], None] | None = None


@dataclass(frozen=True)
class MenuItem:
    label: str
    icon: str
    url_name: str
    gm_only: bool = False
    # On a phone, a tab is in the bottom bar, and the other items are behind the Menu button.
    tab: bool = False


class TerminalCondition(NamedTuple):
    """A condition that ends a community, with its chronicle text, such as "Thawl withers"."""

    text: str
    secret: bool
    subject: GameRow | None = None


class DayPhase(IntEnum):
    """The phases of one simulated day, in order.

    The date is incremented first, so a task's reward is dated the day after its last day of work.
    """

    WORK = auto()  # progress on tasks and projects; skipped on year-end days
    EXPIRY = auto()  # timed modifiers and marks expire
    RECOVERY = auto()  # Pools, health and infrastructure
    UPKEEP = auto()  # treaties and relationships lapse
    ESCALATION = auto()  # open events progress
    TROUBLES = auto()  # settlements' troubles progress
    GROWTH = auto()  # bases emerge and populations grow
    MORALE = auto()
    NEW_EVENTS = auto()


class ReconcileStage(IntEnum):
    """The `order` of a reconciler. A stage may read whatever the stages before it have derived."""

    RANKS = auto()  # communities wither or regain their rank
    MEMBERSHIP = auto()  # PCs are enrolled in groups
    DERIVED_FIELDS = auto()  # fields that are copied or counted from other rows
    REPAIRS = auto()  # repair projects follow the condition of their targets
    PROJECTS = auto()  # projects gain interference and lose absent helpers
    TIMERS = auto()  # countdowns start and stop, and a fight skips a vacant turn
    PROJECT_TASKS = auto()  # crafting tasks follow their projects
    SCHEDULING = auto()  # queued tasks start and pause
    STAFFING = auto()  # projects count the helpers whose tasks are running
    DAMAGE = auto()  # damage is clamped to the final stat block


type GameHook = Callable[[Game], None]


class ReconcilerRegistry(Registry[GameHook]):
    @override
    def add(self, item: GameHook, *, order: int = 0, rule_set: str = "") -> None:
        """Register the reconciler `item`. Raise `TypeError` unless `order` is a `ReconcileStage`."""
        if not isinstance(order, ReconcileStage):
            raise TypeError(f"A reconciler's `order` must be a ReconcileStage, not {order!r}.")
        super().add(item, order=order, rule_set=rule_set)


RULE_SETS = Registry[RuleSet]()
HOUSE_RULES = Registry[RuleGroup]()
MENU = Registry[MenuItem]()
SETTINGS_MENU = Registry[MenuItem]()
DAY_PHASE_HOOKS = {phase: Registry[GameHook]() for phase in DayPhase}
# Hooks that update derived state. They run before every commit and after each simulated day with a mutation.
RECONCILERS = ReconcilerRegistry()
# Each hook returns the reason why time cannot advance, or None.
ADVANCE_BLOCKERS = Registry[Callable[[Game], str | None]]()
# Each hook returns the terminal conditions that hold now. An advance stops on the day before a new one.
TERMINAL_CONDITIONS = Registry[Callable[[Game], set[TerminalCondition]]]()
# Each converts stored day counts to `game.calendar`, given the previous calendar.
AFTER_CALENDAR_CHANGE = Registry[Callable[[Game, Calendar], None]]()
AFTER_COMMIT = Registry[Callable[[Game, LedgerEntry], None]]()
AFTER_UNDO = Registry[Callable[[Game, LedgerEntry], None]]()
AFTER_REDO = Registry[Callable[[Game, LedgerEntry], None]]()
# Each hook assigns the invite's character to the new member, and returns the ledger summary or None.
INVITE_ACCEPTED_HOOKS = Registry[Callable[[Game, UUID, Membership], str | None]]()


def reconcile_state(game: Game) -> None:
    """Run every enabled reconciler on `game`, in order."""
    for reconcile in RECONCILERS.list_enabled(game):
        reconcile(game)
