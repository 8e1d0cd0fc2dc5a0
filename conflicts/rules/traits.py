"""Horde traits. The simulation reads a trait's effects, never its key."""

from dataclasses import dataclass, fields
from enum import StrEnum, auto
from functools import lru_cache
from typing import Any


class Pool(StrEnum):
    HEALTH = auto()
    INFRASTRUCTURE = auto()

    @property
    def other(self) -> Pool:
        return Pool.INFRASTRUCTURE if self is Pool.HEALTH else Pool.HEALTH


@dataclass(frozen=True, kw_only=True)
class TraitEffects:
    """The effects of one trait, or of several together."""

    rank: int = 0
    armor: int = 0
    damage: int = 0
    opening_damage: int = 0
    even_damage: int = 0
    opening_doubled: bool = False
    opening_unharmed: bool = False
    hits_health: bool = False
    hits_infrastructure: bool = False
    flies: bool = False
    swims: bool = False
    holds_ground: bool = False  # cannot retreat from a community
    slips_away: bool = False  # retreats with no parting exchange
    parting_shot: bool = False
    hit_and_run: bool = False
    burns_out: bool = False
    patrols: bool = False
    reports: bool = False


@dataclass(frozen=True)
class Trait:
    key: str
    name: str
    about: str
    effects: TraitEffects
    # A watchful enemy cancels all of its effects except a damage penalty.
    needs_surprise: bool = False

    @property
    def when_watched(self) -> TraitEffects:
        """The effects that remain against a watchful enemy."""
        return TraitEffects(damage=min(self.effects.damage, 0)) if self.needs_surprise else self.effects


@lru_cache(maxsize=1024)
def combine_trait_effects(*all_effects: TraitEffects) -> TraitEffects:
    """Sum the numeric fields of `all_effects`, and OR the boolean ones."""
    effects: dict[str, Any] = {}
    for field in fields(TraitEffects):
        values = [getattr(trait_effects, field.name) for trait_effects in all_effects]
        effects[field.name] = any(values) if field.default is False else sum(values)
    return TraitEffects(**effects)


HIT_AND_RUN_EXCHANGES = 2

# With the basic horde, which has no trait, and the rampaging beast, which is a form, these are the 15 kinds.
TACTIC_TRAITS = (
    Trait("ambushing", "Ambushing", "+2 damage in its first exchange.", TraitEffects(opening_damage=2), True),
    Trait("aquatic", "Aquatic", "Reaches targets under water.", TraitEffects(swims=True)),
    Trait("defensive", "Defensive", "+1 Armor.", TraitEffects(armor=1)),
    Trait("fast", "Fast", "Strikes as it retreats, and is not struck back.", TraitEffects(parting_shot=True)),
    Trait(
        "flying",
        "Flying",
        "Hits health alone and retreats freely, except against fliers.",
        TraitEffects(flies=True),
    ),
    Trait("guerilla", "Guerilla", "Retreats after two exchanges.", TraitEffects(hit_and_run=True)),
    Trait(
        "marauding",
        "Marauding",
        "Hits a community's health alone, and cannot retreat from one.",
        TraitEffects(hits_health=True, holds_ground=True),
    ),
    Trait(
        "patrolling",
        "Patrolling",
        "Stays out of the fight to give an ally +1 effective rank. Alone, it is rank −1.",
        TraitEffects(patrols=True),
    ),
    Trait(
        "reconnaissance",
        "Reconnaissance",
        "−1 damage. Retreats freely, and its report gives an ally +1 effective rank.",
        TraitEffects(damage=-1, slips_away=True, reports=True),
        True,
    ),
    Trait(
        "sacrificial",
        "Sacrificial",
        "Rank +2, but lasts only as many exchanges as that rank.",
        TraitEffects(rank=2, burns_out=True),
    ),
    Trait(
        "sapping",
        "Sapping",
        "Hits a community's infrastructure alone, and cannot retreat from one.",
        TraitEffects(hits_infrastructure=True, holds_ground=True),
    ),
    Trait("skirmishing", "Skirmishing", "+1 damage in every second exchange.", TraitEffects(even_damage=1)),
    Trait(
        "stealthy",
        "Stealthy",
        "Takes no damage in its first exchange.",
        TraitEffects(opening_unharmed=True),
        True,
    ),
)

CREATURE_TRAITS = (
    Trait("broken_hound", "Broken hounds", "Rank +1.", TraitEffects(rank=1)),
    Trait("murden", "Murdens", "Double damage in their first exchange.", TraitEffects(opening_doubled=True)),
    Trait("raster", "Rasters", "They count as flying.", TraitEffects(flies=True)),
    Trait("sathosh", "Sathosh", "Rank +1.", TraitEffects(rank=1)),
)

TRAITS = {trait.key: trait for trait in (*TACTIC_TRAITS, *CREATURE_TRAITS)}
