"""The types that define an event kind: stages, timers and resolutions."""

from dataclasses import dataclass
from enum import StrEnum, auto

from campaigns.rules.text_formatting import format_list
from downtime.rules.effects import (
    Destroy,
    Duration,
    Effect,
    GainFollower,
    ModifyStat,
    ModifyWhileOpen,
    Supply,
)

START_STAGE_KEY = "start"


class Nature(StrEnum):
    NEED = "Need"
    OPPORTUNITY = "Opportunity"
    EITHER = "Need or opportunity"


class Party(StrEnum):
    """A beneficiary of an event other than its community. Each value is a field name of `Event`."""

    NEIGHBOUR = auto()
    CHAMPION = auto()


@dataclass(frozen=True)
class Resolution:
    """One outcome of a stage.

    It closes the event, unless `next_stage` is set. `source_prefix` starts the `source` of the modifiers that
    outlast the event.
    """

    label: str
    effects: tuple[Effect, ...] = ()
    next_stage: str = ""
    source_prefix: str = "after"

    @property
    def effects_summary(self) -> str:
        return format_list(filter(None, map(str, self.effects)))

    @property
    def caption(self) -> str:
        """Its label, followed by the summary of its effects in parentheses."""
        return f"{self.label} ({self.effects_summary})" if self.effects_summary else self.label

    @property
    def party(self) -> Party | None:
        """The beneficiary that the GM must choose before applying this resolution, if any."""
        if any(isinstance(effect, ModifyStat) and effect.shared for effect in self.effects):
            return Party.NEIGHBOUR
        return Party.CHAMPION if any(isinstance(effect, GainFollower) for effect in self.effects) else None


@dataclass(frozen=True)
class Timer:
    """Applies `resolution` after `first`.

    With `every`, it repeats at that interval, at most `times` times.
    """

    first: Duration
    resolution: Resolution
    every: Duration | None = None
    times: int | None = None

    def __str__(self) -> str:
        repeat_text = f", then every {str(self.every).removeprefix('1 ')}" if self.every else ""
        limit_text = f", {self.times} times at most" if self.times else ""
        return f"{self.resolution.label} after {self.first}{repeat_text}{limit_text}"


@dataclass(frozen=True)
class Relief:
    """A Relief Work task of `months` that applies `resolution` when it ends."""

    months: int
    resolution: Resolution


@dataclass(frozen=True)
class Stage:
    """One state of an event. Players see `text`. Each stored day of `supply` delays `timer` by a day."""

    nature: Nature
    text: str
    resolutions: tuple[Resolution, ...] = ()
    effects: tuple[Effect, ...] = ()
    timer: Timer | None = None
    relief: Relief | None = None
    supply: Supply | None = None
    key: str = START_STAGE_KEY

    @property
    def is_fatal(self) -> bool:
        """Whether its timer can end the community."""
        effects = self.timer.resolution.effects if self.timer else ()
        return any(
            isinstance(e, Destroy) or (isinstance(e, ModifyWhileOpen) and e.can_wither) for e in effects
        )


@dataclass(frozen=True)
class Cause:
    """A GM-only detail of an event, which selects its first `stage`.

    A cause with `needs_installation` applies only to a community with a working installation. One that sets
    `has_trade` applies only to a community that does, or does not, trade already.
    """

    text: str
    stage: str = START_STAGE_KEY
    needs_installation: bool = False
    has_trade: bool | None = None

    def is_eligible(self, *, has_installation: bool, has_trade: bool) -> bool:
        """Return whether this cause can apply, given the community's installations and trade."""
        return (has_installation or not self.needs_installation) and self.has_trade in {None, has_trade}


HORDE, NEIGHBOUR = "horde", "neighbour"


@dataclass(frozen=True)
class EventKind:
    """A catalogue entry for an event.

    `threat` is the enemy of its conflict: HORDE, NEIGHBOUR or a disaster's key. `cause_label` is the heading
    shown for the selected cause.
    """

    key: str
    name: str
    icon: str
    roll_range: tuple[int, int] | None
    causes: tuple[Cause, ...]
    stages: tuple[Stage, ...]
    threat: str = ""
    needs_installation: bool = False
    cause_label: str = "Cause"

    def get_stage(self, key: str) -> Stage:
        """Return the stage with `key`, or the first stage if there is none."""
        return next((stage for stage in self.stages if stage.key == key), self.stages[0])

    def get_cause(self, index: int) -> Cause:
        """Return the cause at `index`, modulo the number of causes."""
        return self.causes[index % len(self.causes)]


def build_causes(*texts: str) -> tuple[Cause, ...]:
    return tuple(map(Cause, texts))


def build_resolution(label: str, *effects: Effect, next_stage: str = "") -> Resolution:
    return Resolution(label, effects, next_stage)


def build_single_need_stage(
    text: str, *resolutions: Resolution, effects: tuple[Effect, ...] = (), timer: Timer | None = None
) -> tuple[Stage]:
    """Return the `stages` tuple of an event that has one stage, which is a need."""
    return (Stage(Nature.NEED, text, resolutions, effects, timer),)
