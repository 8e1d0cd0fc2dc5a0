"""Time spent in a settlement: watches, the Tension Pool, locations and complications."""

from dataclasses import dataclass
from enum import StrEnum, auto

from campaigns.rules.dice import Dice
from settlements.rules.roll_tables import RollTable, pick_random_option


class Pace(StrEnum):
    TIME_CONSUMING = auto()
    RECKLESS = auto()


class LocationKind(StrEnum):
    FEATURE = auto()
    DANGER = auto()
    OPPORTUNITY = auto()


class Complication(StrEnum):
    EXHAUSTION = auto()
    ENVIRONMENT = auto()
    EXPIRATION = auto()
    SETBACK = auto()
    SIGN = auto()
    ADVANTAGE = auto()


def _build_die_table[T](*rows: tuple[int, T]) -> tuple[T, ...]:
    """Expand (face count, item) `rows` into one item for each face of a die."""
    return tuple(item for face_count, item in rows for _ in range(face_count))


LOCATION_KINDS = _build_die_table(
    (2, LocationKind.FEATURE), (2, LocationKind.DANGER), (2, LocationKind.OPPORTUNITY)
)
TABLES_BY_LOCATION_KIND = {
    LocationKind.FEATURE: _build_die_table((2, RollTable.SIGHT), (3, RollTable.VENTURE), (1, RollTable.NPC)),
    LocationKind.DANGER: _build_die_table(
        (3, RollTable.SHIFT), (2, RollTable.TROUBLE), (1, RollTable.ENCOUNTER)
    ),
    LocationKind.OPPORTUNITY: _build_die_table(
        (3, RollTable.FACTION), (2, RollTable.PROMPT), (1, RollTable.TREASURE)
    ),
}
COMPLICATIONS = _build_die_table(
    (1, Complication.EXHAUSTION),
    (2, Complication.ENVIRONMENT),
    (3, Complication.EXPIRATION),
    (3, Complication.SETBACK),
    (2, Complication.SIGN),
    (1, Complication.ADVANTAGE),
)


@dataclass(frozen=True)
class TensionChange:
    """An action's effect on the Tension Pool: the number of dice `rolled`, and the `pool` size afterwards."""

    rolled: int
    pool: int

    @property
    def risk(self) -> float:
        """The probability of a complication: that any of the `rolled` d6s shows a 1."""
        return 1 - (5 / 6) ** self.rolled


def compute_tension_change(pool: int, pace: Pace, *, haven: bool, pool_size: int) -> TensionChange:
    """Return how many d6s an action at `pace` rolls, and how many stay in the pool."""
    if pace is Pace.RECKLESS:
        return TensionChange(rolled=max(pool, 1), pool=pool)
    if haven:
        return TensionChange(rolled=0, pool=pool)
    return (
        TensionChange(rolled=pool + 1, pool=0)
        if pool + 1 >= pool_size
        else TensionChange(rolled=0, pool=pool + 1)
    )


def is_complication(faces: list[int]) -> bool:
    """Return whether any Tension Pool die in `faces` shows a 1."""
    return 1 in faces


def roll_location(dice: Dice) -> tuple[LocationKind, RollTable]:
    """Roll 2d6 for a location's kind, and for the table that its text comes from."""
    kind = pick_random_option(LOCATION_KINDS, dice)
    return kind, pick_random_option(TABLES_BY_LOCATION_KIND[kind], dice)


def roll_complication(dice: Dice) -> Complication:
    return pick_random_option(COMPLICATIONS, dice)


@dataclass(frozen=True, order=True)
class VisitTime:
    """The day that the party has reached, and how many of its watches are spent."""

    day: int
    watch: int = 0

    def advance_watch(self, watches_per_day: int) -> VisitTime:
        """Return the time one watch later, which starts the next day after the last watch."""
        return (
            VisitTime(self.day + 1)
            if self.watch + 1 >= watches_per_day
            else VisitTime(self.day, self.watch + 1)
        )
