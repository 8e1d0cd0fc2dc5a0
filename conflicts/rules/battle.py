"""The immutable state of a conflict between two exchanges."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property

from campaigns.rules.text_formatting import format_signed
from conflicts.rules.disasters import DEFAULT_HAZARD, Hazard
from conflicts.rules.traits import Pool, Trait, TraitEffects, combine_trait_effects

MAX_FORCES = 20
MAX_RANK = 10
MAX_EXCHANGES = 1_000
MAX_STAT_VALUE = 10_000
POOL_PER_RANK = 3


class ForceKind(StrEnum):
    COMMUNITY = auto()
    HORDE = auto()
    DISASTER = auto()


class Outcome(StrEnum):
    STANDING = auto()
    RAZED = auto()
    GHOST_TOWN = auto()
    DISPLACED = auto()
    SCATTERED = auto()
    WITHDRAWN = auto()
    SPENT = auto()

    @property
    def is_fall(self) -> bool:
        """Whether this outcome is a defeat: razed, ghost town, displaced or scattered."""
        return self in {Outcome.RAZED, Outcome.GHOST_TOWN, Outcome.DISPLACED, Outcome.SCATTERED}

    @property
    def past_tense(self) -> str:
        """The verb phrase after a force's name. The past tense suits singular and plural names."""
        return {
            Outcome.STANDING: "held",
            Outcome.RAZED: "was razed",
            Outcome.GHOST_TOWN: "became a ghost town",
            Outcome.DISPLACED: "was displaced",
            Outcome.SCATTERED: "scattered",
            Outcome.WITHDRAWN: "withdrew",
            Outcome.SPENT: "came to an end",
        }[self]

    @property
    def label(self) -> str:
        return self.replace("_", " ")


class Effect(StrEnum):
    DAMAGE = auto()
    ARMOR = auto()
    RANK = auto()
    MEND_HEALTH = auto()
    MEND_INFRASTRUCTURE = auto()
    SHELTER = auto()
    STRIKE = auto()

    def format_amount(self, amount: int) -> str:
        """Format `amount` of this effect, such as "+1 Armor"."""
        return {
            Effect.DAMAGE: f"{format_signed(amount)} damage",
            Effect.ARMOR: f"{format_signed(amount)} Armor",
            Effect.RANK: f"{format_signed(amount)} effective rank",
            Effect.MEND_HEALTH: f"{amount} health restored",
            Effect.MEND_INFRASTRUCTURE: f"{amount} infrastructure restored",
            Effect.SHELTER: f"{amount} less damage to health",
            Effect.STRIKE: f"a blow of {amount} damage",
        }[self]

    @property
    def can_be_negative(self) -> bool:
        return self in {Effect.DAMAGE, Effect.ARMOR, Effect.RANK}


@dataclass(frozen=True)
class Boost:
    """A temporary modifier on one force, in every exchange from `first` to `last` (None: to the end)."""

    force: str
    effect: Effect
    amount: int
    first: int = 1
    last: int | None = None


@dataclass(frozen=True)
class Condition:
    """A force's damage and status so far in the conflict."""

    health_lost: int = 0
    infrastructure_lost: int = 0
    odd_point: Pool = Pool.INFRASTRUCTURE
    outcome: Outcome = Outcome.STANDING
    parting: bool = False
    reported: bool = False


@dataclass(frozen=True, kw_only=True)
class Force:
    """One community, horde or disaster, with its orders.

    `rank` excludes traits. A pool or `damage` of None is derived from the rank with traits. Forces refer to
    each other by `key`.
    """

    key: str
    name: str
    side: str
    kind: ForceKind
    rank: int
    health: int | None = None
    infrastructure: int | None = None
    damage: int | None = None
    armor: int = 0
    extra_health: int = 0
    extra_damage: int = 0
    traits: tuple[Trait, ...] = ()
    hazard: Hazard = DEFAULT_HAZARD
    lasts: int | None = None  # a disaster's duration in exchanges; None means its rank
    watchful: bool = False
    underwater: bool = False

    arrives: int = 1
    target: str | None = None
    spread: bool = False
    shares: tuple[tuple[str, int], ...] = ()  # the GM's damage allocation, for the next exchange only
    splits: bool = False  # splits damage even if a trait targets one pool
    retreat_after: int | None = None
    may_retreat: bool = False
    guards: str | None = None
    reports_to: str | None = None

    condition: Condition = Condition()

    @cached_property
    def trait_effects(self) -> TraitEffects:
        return combine_trait_effects(*(trait.effects for trait in set(self.traits)))

    @cached_property
    def trait_effects_when_watched(self) -> TraitEffects:
        """The combined trait effects that remain against a watchful enemy."""
        return combine_trait_effects(*(trait.when_watched for trait in set(self.traits)))

    def compute_rank_with_traits(self, *, guarding: bool = False) -> int:
        lone_patrol = self.trait_effects.patrols and not guarding
        return max(1, self.rank + self.trait_effects.rank - lone_patrol)

    def compute_max_health(self, rank: int) -> int:
        if self.kind is ForceKind.DISASTER:
            return 0
        return max(1, (self.health or POOL_PER_RANK * rank) + self.extra_health)

    def compute_max_infrastructure(self, rank: int) -> int:
        return self.infrastructure or POOL_PER_RANK * rank if self.kind is ForceKind.COMMUNITY else 0

    def compute_base_damage(self, rank: int) -> int:
        """Return the damage at `rank` with `extra_damage`, before trait effects and boosts."""
        return (rank if self.damage is None else self.damage) + self.extra_damage


@dataclass(frozen=True)
class Battle:
    forces: tuple[Force, ...]
    boosts: tuple[Boost, ...] = ()
    played: int = 0

    def add_boosts(self, *boosts: Boost) -> Battle:
        """Return a copy of the battle with `boosts` appended."""
        return replace(self, boosts=self.boosts + boosts)
