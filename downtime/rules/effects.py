"""The effects of tasks and events, as values. `str` describes one, and `downtime.effects` applies it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from campaigns.rules.calendar import Calendar, Unit
from campaigns.rules.text_formatting import format_count, format_signed
from characters.rules.checks import Pool
from characters.rules.iotum import MATERIAL_NAMES, PARTS
from communities.rules.stats import Scope, Stat, format_effect


@dataclass(frozen=True)
class Duration:
    amount: int
    unit: Unit

    def __str__(self) -> str:
        return format_count(self.amount, self.unit)

    def add_to(self, day: int, calendar: Calendar) -> int:
        """Return the day that is this long after `day`."""
        return calendar.add_duration(day, self.amount, self.unit)


def from_days(amount: int) -> Duration:
    """Return a `Duration` of `amount` days."""
    return Duration(amount, Unit.DAY)


def from_weeks(amount: int) -> Duration:
    """Return a `Duration` of `amount` weeks."""
    return Duration(amount, Unit.WEEK)


def from_months(amount: int) -> Duration:
    """Return a `Duration` of `amount` months."""
    return Duration(amount, Unit.MONTH)


def from_years(amount: int) -> Duration:
    """Return a `Duration` of `amount` years."""
    return Duration(amount, Unit.YEAR)


class Effect:
    def __str__(self) -> str:
        return ""


class PersonalEffect(Effect):
    """An effect on a PC. The PCs who helped with the task receive it too."""


# Effects on a community


@dataclass(frozen=True)
class ModifyStat(Effect):
    """Changes a stat, permanently if `duration` is None.

    With `shared`, the event's neighbour gains it too.
    """

    stat: Stat
    amount: int
    scope: Scope = Scope.OUTRIGHT
    duration: Duration | None = None
    shared: bool = False

    def __str__(self) -> str:
        suffix = f" for {self.duration}" if self.duration else ""
        return format_effect(self.stat, self.amount, self.scope) + suffix


@dataclass(frozen=True)
class ModifyWhileOpen(Effect):
    """Changes a stat until its event closes."""

    stat: Stat
    amount: int
    can_wither: bool = False

    def __str__(self) -> str:
        return format_effect(self.stat, self.amount)


def count_ranks_lost(effects: Iterable[Effect]) -> int:
    """Sum the outright rank losses in `effects`, except those that can go below the floor of rank 1."""
    changes = (
        effect
        for effect in effects
        if (isinstance(effect, ModifyWhileOpen) and not effect.can_wither)
        or (isinstance(effect, ModifyStat) and effect.scope is Scope.OUTRIGHT)
    )
    return sum(-change.amount for change in changes if change.stat is Stat.RANK and change.amount < 0)


class HalveInfrastructure(Effect):
    def __str__(self) -> str:
        return "infrastructure is halved"


class RemoveEventModifiers(Effect):
    """Removes the modifiers that an event has added so far, without closing it."""


class Supply(StrEnum):
    FOOD = auto()
    WATER = auto()


@dataclass(frozen=True)
class ChangeStores(Effect):
    supply: Supply
    days: int

    def __str__(self) -> str:
        return f"{format_count(self.days, 'day')} of {self.supply}"


@dataclass(frozen=True)
class ChangePopulation(Effect):
    count: int = 0
    percent: int = 0

    def __str__(self) -> str:
        if self.percent:
            return f"{format_signed(self.percent)}% population"
        return ("+" if self.count > 0 else "") + format_count(self.count, "person", "people")


@dataclass(frozen=True)
class FindArea(Effect):
    name: str

    def __str__(self) -> str:
        return f"a new area of interest, {self.name}"


class DisableInstallation(Effect):
    def __str__(self) -> str:
        return "an installation is disabled"


class Destroy(Effect):
    def __str__(self) -> str:
        return "the community is razed"


class Displace(Effect):
    """Reduces the community's infrastructure to 0, and keeps its health."""

    def __str__(self) -> str:
        return "the community is displaced"


class FoundFestival(Effect):
    def __str__(self) -> str:
        return "a yearly festival"


@dataclass(frozen=True)
class OpenEvent(Effect):
    """Opens another event of `kind` in the same community."""

    kind: str

    def __str__(self) -> str:
        return f"{self.kind.replace('_', ' ').title()} follows"


@dataclass(frozen=True)
class CompleteRelief(Effect):
    event: str


@dataclass(frozen=True)
class KeepTreaty(Effect):
    treaty: str

    def __str__(self) -> str:
        return "the treaty holds"


@dataclass(frozen=True)
class Interrupt(Effect):
    """Creates a scene for the GM. With `parley`, it offers a treaty, with `neighbour` if that is set."""

    scene: str
    parley: bool = False
    neighbour: str = ""

    def __str__(self) -> str:
        return "a meeting to play out" if self.parley else "a scene for the GM"


# Effects on a PC


@dataclass(frozen=True)
class GainXP(PersonalEffect):
    amount: int
    practice: bool = False

    def __str__(self) -> str:
        return f"{format_signed(self.amount)} XP"


@dataclass(frozen=True)
class SpendXP(Effect):
    amount: int

    def __str__(self) -> str:
        return f"{self.amount} XP spent"


@dataclass(frozen=True)
class GainShins(PersonalEffect):
    amount: int

    def __str__(self) -> str:
        return format_count(self.amount, "shin")


@dataclass(frozen=True)
class GainIotum(PersonalEffect):
    key: str
    units: int

    def __str__(self) -> str:
        if self.key == PARTS:
            return format_count(self.units, "part")
        return format_count(self.units, name := MATERIAL_NAMES[self.key].lower(), name)


@dataclass(frozen=True)
class Salvage(PersonalEffect):
    """Gives `(key, units)` pairs of iotum, and the parts that come with them."""

    found: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class GainItem(PersonalEffect):
    kind: str

    def __str__(self) -> str:
        return f"one {self.kind}"


@dataclass(frozen=True)
class GainFollower(PersonalEffect):
    level: int
    name: str = ""
    extra_modifications: int = 0
    modifications: str = ""

    def __str__(self) -> str:
        return f"a level {self.level} follower" + (f" ({self.name})" if self.name else "")


@dataclass(frozen=True)
class TrainFollower(PersonalEffect):
    follower: str
    rest: Duration


@dataclass(frozen=True)
class TrainAbility(PersonalEffect):
    ability: str


@dataclass(frozen=True)
class LearnPlan(PersonalEffect):
    name: str
    level: int
    key: str = ""

    def __str__(self) -> str:
        return f"the plan for {self.name}"


class BankRest(PersonalEffect):
    def __str__(self) -> str:
        return "a day of eased tasks is banked"


@dataclass(frozen=True)
class RecordPayout(PersonalEffect):
    """Records a payout against the task kind's limit, for `duration` or else until the next session."""

    duration: Duration | None = None


@dataclass(frozen=True)
class FormBond(PersonalEffect):
    """Creates a bond. `years` is the time until a child is grown, and None for a relationship."""

    name: str
    pool: Pool
    years: int | None = None

    @property
    def bond_description(self) -> str:
        return f"{'raising' if self.years else 'a bond with'} {self.name}"

    def __str__(self) -> str:
        return f"+1 {self.pool.capitalize()} from {self.bond_description}"


@dataclass(frozen=True)
class KeepBond(PersonalEffect):
    name: str

    def __str__(self) -> str:
        return f"{self.name} stays close"
