"""A force's rank, computed from its form, level and creature count."""

from enum import StrEnum, auto

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from conflicts.rules.battle import ForceKind

ARMY_SIZE = 1_000
MIN_HORDE_SIZE = 20
MIN_BEAST_LEVEL = 6
LEVEL_TO_RANK_OFFSET = 3


class ForceForm(StrEnum):
    HORDE = auto()
    BEAST = auto()
    WAR_VEHICLE = auto()
    GREAT_ACT = auto()
    DISASTER = auto()

    @property
    def label(self) -> str:
        names = {ForceForm.HORDE: "Horde or army", ForceForm.BEAST: "Rampaging beast"}
        return names.get(self, self.replace("_", " ").capitalize())

    @property
    def kind(self) -> ForceKind:
        """The `ForceKind` that the simulation uses for this form: horde or disaster."""
        return ForceKind.DISASTER if self in {ForceForm.GREAT_ACT, ForceForm.DISASTER} else ForceKind.HORDE


def is_army(creature_count: int) -> bool:
    return creature_count >= ARMY_SIZE


def compute_max_special_units(creature_count: int) -> int:
    return creature_count // ARMY_SIZE


def compute_max_survivors(creature_count: int) -> int:
    """Return the maximum size of a scattered horde, which has lost more than half of `creature_count`."""
    return (creature_count - 1) // 2


def compute_great_act_rank(tier: int) -> int:
    """Return the rank of a great act at `tier`. A result below 1 means that none is possible."""
    return tier - LEVEL_TO_RANK_OFFSET


def compute_base_rank(form: ForceForm, level: int, creature_count: int = 1, *, lesser: bool = False) -> int:
    """Return the rank before traits. A disaster's `level` is its rank, and a `lesser` beast is level −4."""
    match form:
        case ForceForm.HORDE:
            return level + is_army(creature_count)
        case ForceForm.BEAST | ForceForm.WAR_VEHICLE:
            return level - LEVEL_TO_RANK_OFFSET - lesser
        case ForceForm.GREAT_ACT:
            return compute_great_act_rank(level)
        case ForceForm.DISASTER:
            return level


def validate_composition(form: ForceForm, level: int, creature_count: int) -> None:
    """Raise a `RuleViolationError` if `level` or `creature_count` is too low for `form`."""
    if form is ForceForm.HORDE and creature_count < MIN_HORDE_SIZE:
        raise RuleViolationError(
            f"{format_count(creature_count, 'creature')} cannot make a horde. "
            f"Even guerillas need about {MIN_HORDE_SIZE}.",
            "count",
        )
    if form in {ForceForm.BEAST, ForceForm.WAR_VEHICLE} and level < MIN_BEAST_LEVEL:
        raise RuleViolationError(
            f"To rampage alone takes level {MIN_BEAST_LEVEL} or more, and this is level {level}.", "level"
        )
    if form is ForceForm.GREAT_ACT and compute_great_act_rank(level) < 1:
        raise RuleViolationError(
            f"A great act takes tier or level {LEVEL_TO_RANK_OFFSET + 1} or more, and this is {level}.",
            "level",
        )


def format_composition(form: ForceForm, level: int, creature_count: int) -> str:
    """Describe a force's form, size and level, such as "Horde of 100, level 2"."""
    noun = "Army" if is_army(creature_count) else "Horde"
    return {
        ForceForm.HORDE: f"{noun} of {creature_count:,}, level {level}",
        ForceForm.BEAST: f"Rampaging beast, level {level}",
        ForceForm.WAR_VEHICLE: f"War vehicle, level {level}",
        ForceForm.GREAT_ACT: f"Great act, tier or level {level}",
        ForceForm.DISASTER: "Disaster",
    }[form]
