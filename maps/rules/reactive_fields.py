"""Reactive fields: their radii, their overlaps and the nearest position clear of them.

Lengths are in feet.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from campaigns.rules.house_rules import HouseRule, RuleValueGetter, get_default_rule_value
from maps.rules.discs import Disc, find_nearest_uncovered_point

MIN_EFFECTIVE_SIZE = 10
BOSON_ROD = HouseRule("boson_rod", "A scalar boson rod divides a field’s radius by", 4, high=20)
PARKED_VEHICLE = HouseRule(
    "parked_vehicle",
    "Steps of hindrance between an installation and a vehicle",
    1,
    low=0,
    high=2,
    help="It applies when the vehicle is parked within half of the installation’s radius.",
)
# Exceeds the distance that rounding to whole feet can move a point.
ROUNDING_MARGIN = 0.75


class Position(NamedTuple):
    """Feet east, south and up from the centre of the map."""

    x: int
    y: int
    height: int = 0


@dataclass(frozen=True)
class FieldSource:
    """An installation or a parked vehicle. `radius` is ignored for a vehicle."""

    position: Position
    radius: float
    vehicle: bool = False


@dataclass(frozen=True)
class Overlap:
    distance: float
    needed: float
    steps: int


def compute_field_radius(
    level: int, size: int, *, rod: bool = False, get_rule_value: RuleValueGetter = get_default_rule_value
) -> float:
    """Return a reactive field's radius in feet: `level` × `size`, reduced by a `rod`."""
    return level * max(size, MIN_EFFECTIVE_SIZE) / (get_rule_value(BOSON_ROD) if rod else 1)


def compute_clearance(source: FieldSource, other: FieldSource) -> float:
    """Return the minimum distance at which `source` and `other` do not interfere."""
    if source.vehicle and other.vehicle:
        return 0
    if source.vehicle or other.vehicle:
        return (other if source.vehicle else source).radius / 2
    return source.radius + other.radius


def compute_overlap(
    new: FieldSource, existing: FieldSource, get_rule_value: RuleValueGetter = get_default_rule_value
) -> Overlap | None:
    """Return how `existing` hinders building `new`, or None if they are far enough apart."""
    distance, needed = math.dist(new.position, existing.position), compute_clearance(new, existing)
    if distance >= needed:
        return None
    if new.vehicle or existing.vehicle:
        return Overlap(distance, needed, get_rule_value(PARKED_VEHICLE))
    return Overlap(distance, needed, 2 if distance <= existing.radius / 2 else 1)


def iter_overlapping_pairs(sources: list[FieldSource]) -> Iterator[tuple[int, int]]:
    """Yield the indexes (lower first) of each pair of `sources` that is too close, sweeping eastwards."""
    active_indexes: list[int] = []
    for index in sorted(
        range(len(sources)),
        key=lambda other_index: sources[other_index].position.x - sources[other_index].radius,
    ):
        source = sources[index]
        west = source.position.x - source.radius
        active_indexes = [
            other_index
            for other_index in active_indexes
            if sources[other_index].position.x + sources[other_index].radius > west
        ]
        for other_index in active_indexes:
            if math.dist(source.position, sources[other_index].position) < compute_clearance(
                source, sources[other_index]
            ):
                yield min(other_index, index), max(other_index, index)
        active_indexes.append(index)


def find_nearest_safe_position(new: FieldSource, existing: Iterable[FieldSource]) -> Position:
    """Return the nearest whole-foot position at the same height where `new` is clear of `existing`."""
    others = list(existing)

    def is_safe(position: Position) -> bool:
        moved = replace(new, position=position)
        return not any(compute_overlap(moved, other) for other in others)

    if is_safe(new.position):
        return new.position
    discs = [disc for other in others if (disc := _compute_exclusion_disc(new, other))]
    x, y = map(round, find_nearest_uncovered_point((new.position.x, new.position.y), discs))
    candidates = [
        Position(x + east, y + south, new.position.height) for east, south in product(range(-2, 3), repeat=2)
    ]
    return next(filter(is_safe, sorted(candidates, key=lambda position: math.dist(position, new.position))))


def _compute_exclusion_disc(new: FieldSource, other: FieldSource) -> Disc | None:
    """Return the cross-section, at the height of `new`, of the clearance sphere around `other`."""
    squared = compute_clearance(new, other) ** 2 - (new.position.height - other.position.height) ** 2
    return (
        Disc((other.position.x, other.position.y), math.sqrt(squared) + ROUNDING_MARGIN)
        if squared > 0
        else None
    )
