"""The types that define a task kind: choices, limits and rewards."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, Protocol

from campaigns.rules.dice import Dice
from campaigns.rules.house_rules import HouseRule
from characters.rules.checks import Check, Pool
from characters.rules.types import Type
from communities.rules.stats import STAT_NAMES, Stat
from downtime.rules.effects import ChangePopulation, ChangeStores, Effect, GainIotum, GainShins, GainXP


class Place(StrEnum):
    HOME = auto()
    AWAY = auto()
    ANYWHERE = auto()


class Purpose(StrEnum):
    """The headings of the picker, in order."""

    CALLED_FOR = "Called for now"
    COMMUNITY = "For the community"
    MAKING = "Make and find"
    SELF = "For yourself"
    PEOPLE = "With other people"


class OptionSource(StrEnum):
    """Where the options of a `Pick` come from. `task_queue.choice_options` lists them."""

    ABILITY = auto()
    BOND = auto()
    FOLLOWER = auto()
    HORDE = auto()
    IOTUM = auto()
    NEIGHBOUR = auto()
    PLAN = auto()
    PROJECT = auto()
    RELIEF = auto()
    SKILL = auto()
    TASK = auto()
    TREATY = auto()


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    level: int = 0
    # The bare name of a plan, which the API accepts in place of `key`.
    name: str = ""


@dataclass(frozen=True)
class Choice:
    name: str
    label: str


@dataclass(frozen=True)
class OneOf(Choice):
    options: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Text(Choice):
    required: bool = True


@dataclass(frozen=True)
class Number(Choice):
    low: int
    high: int
    default: int


@dataclass(frozen=True)
class Pick(Choice):
    """A choice among the options of `source`.

    It is optional if `empty`, the blank option's label, is set. Otherwise `no_options_message` is shown when
    there are no options. With `waits_while_secret`, the task is paused while the selected row is secret.
    """

    source: OptionSource
    empty: str = ""
    no_options_message: str = ""
    waits_while_secret: bool = True


POOL_REWARD = "+1 to a Pool"
POOL = OneOf("pool", "Pool that grows", tuple((pool.value, pool.capitalize()) for pool in Pool))
SUPPLY = OneOf("supply", "Store up", (("food", "Food"), ("water", "Water")))
HORDE = Pick("horde", "For", OptionSource.HORDE, empty="The community")
SKILL = Pick("skill", "A skill that applies", OptionSource.SKILL, empty="None")


class TaskContext(Protocol):
    """What a task kind's rules can read about the PC, the choices and the beneficiary."""

    @property
    def name(self) -> str:
        """The name of the PC."""
        ...

    @property
    def tier(self) -> int: ...
    @property
    def xp(self) -> int: ...
    @property
    def practice_xp(self) -> int:
        """The PC's XP from Gain Experience since the GM last awarded any."""
        ...

    @property
    def choice_values(self) -> Mapping[str, Any]:
        """The task's selected values by choice name, with defaults filled in."""
        ...

    @property
    def rank(self) -> int:
        """The rank of the community or horde that the task benefits, or 0."""
        ...

    def get_rule_value(self, rule: HouseRule) -> int: ...

    def get_selected_option(self, source: OptionSource) -> Option:
        """Return the option selected from `source`. Its key is empty if there is none."""

    def get_earned_bonus(self, stat: Stat) -> int:
        """Return how much this task kind has added to the beneficiary's `stat`."""

    def count_tasks_ahead(self, *, own: bool = False, same: str = "") -> int:
        """Count the running tasks of this kind that pay out before this one.

        They are those of the same beneficiary, of this PC with `own`, or with an equal value for the choice
        named `same`.
        """

    def count_recent_payouts(self) -> int:
        """Count this PC's payouts of this kind that still count against its limit."""


type Reward = Callable[[TaskContext, Dice], Iterable[Effect]]
type Limit = Callable[[TaskContext], str | None]


def format_type_with_article(name: str) -> str:
    """Return a character type with its indefinite article, such as "an Arkus"."""
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name.capitalize()}"


def build_fixed_reward(*effects: Effect) -> Reward:
    """Return a reward function that always gives `effects`, with no roll."""
    return lambda context, dice: effects


def is_cost(effect: Effect) -> bool:
    """Return whether `effect` subtracts shins, XP, iotum, stores or population."""
    match effect:
        case (
            GainShins(amount)
            | GainXP(amount)
            | GainIotum(_, amount)
            | ChangeStores(_, amount)
            | ChangePopulation(amount)
        ):
            return amount < 0
    return False


def build_rank_cap_limit(stat: Stat, per_rank: Callable[[TaskContext], int], step: int = 1) -> Limit:
    """Return a limit that caps the total bonus to `stat` at `per_rank` times the rank.

    Each payout adds `step`.
    """

    def check_limit(context: TaskContext) -> str | None:
        cap = per_rank(context) * context.rank
        earned, pending_bonus = context.get_earned_bonus(stat), context.count_tasks_ahead() * step
        if earned + pending_bonus + step <= cap:
            return None
        pending_text = f" with +{pending_bonus} under way" if pending_bonus else ""
        step_text = f", this adds +{step}" if step > 1 else ""
        return (
            f"{STAT_NAMES[stat].capitalize()} is already +{earned}{pending_text}{step_text}, "
            f"and the limit at rank {context.rank} is +{cap}."
        )

    return check_limit


def build_once_limit(stat: Stat) -> Limit:
    """Return a limit that allows one bonus to `stat` from this task kind for each beneficiary."""

    def check_limit(context: TaskContext) -> str | None:
        state = (
            "has been"
            if context.get_earned_bonus(stat)
            else "is under way"
            if context.count_tasks_ahead()
            else ""
        )
        return f"This can be done only 1 time for each community, and it {state}." if state else None

    return check_limit


@dataclass(frozen=True)
class TaskKind:
    """A catalogue entry for a long-term task.

    `months` is None if the task's handler determines its duration. `needs` is the minimum beneficiary: none,
    a base, or a community with a rank. `running` lists the bonuses that apply while it runs.
    `failure_effects` follow a failed check or a natural 1. `costs` are the effects in `reward` that must be
    affordable for it to run.

    An `in_person` task cannot be delegated to an apprentice. `start_url_name` names the page that queues it,
    if that is not the task form. `forecast_caveat` is shown on the outlook while such a task is queued.

    An `is_upkeep` task preempts other tasks when it is due, and is never preempted by other upkeep. With
    `is_excused_by_interruption`, its target does not lapse while the PC waits for a scene. An `is_project`
    task runs a crafting project: upkeep preempts it last, and another project never does.
    """

    class Needs(StrEnum):
        NOTHING = auto()
        BASE = auto()
        RANK = auto()

    key: str
    name: str
    icon: str
    gives: str
    place: Place = Place.HOME
    needs: Needs = Needs.NOTHING
    months: int | Callable[[TaskContext], int] | None = 1
    type: Type | None = None
    choices: tuple[Choice, ...] = ()
    check: Callable[[TaskContext], Check] | None = None
    social: bool = False
    limit: Limit | None = None
    reward: Reward = build_fixed_reward()  # noqa: RUF009
    costs: tuple[Effect, ...] = ()
    failure_effects: tuple[Effect, ...] = ()
    running: tuple[tuple[Stat, int, str], ...] = ()
    allows_duplicates: bool = False
    repeats: bool = True
    in_person: bool = False
    start_url_name: str = ""
    purpose: Purpose = Purpose.COMMUNITY
    forecast_caveat: str = ""
    accepts_help: bool = True
    is_upkeep: bool = False
    is_excused_by_interruption: bool = False
    is_project: bool = False
    is_custom: bool = False


Needs = TaskKind.Needs
