"""Geometry: finds the nearest point outside a union of discs."""

import math
from typing import NamedTuple

type Point = tuple[float, float]
# A point on a rim must not count as inside it through a rounding error.
TOLERANCE = 1e-6


class Disc(NamedTuple):
    centre: Point
    radius: float

    def get_distance_to_rim(self, point: Point) -> float:
        return abs(math.dist(point, self.centre) - self.radius)

    def get_rim_point(self, angle: float) -> Point:
        x, y = self.centre
        return x + self.radius * math.cos(angle), y + self.radius * math.sin(angle)

    def get_bearing(self, point: Point) -> float:
        """Return the angle, in radians, from the centre to `point`."""
        return math.atan2(point[1] - self.centre[1], point[0] - self.centre[0])

    def get_covered_half_angle(self, other: Disc) -> float:
        """Return half the angle of this disc's rim that lies inside the overlapping disc `other`."""
        centre_distance = math.dist(self.centre, other.centre)
        if centre_distance + self.radius <= other.radius:
            return math.inf
        cosine = (centre_distance**2 + self.radius**2 - other.radius**2) / (2 * centre_distance * self.radius)
        return math.acos(max(-1, min(1, cosine)))


def find_nearest_uncovered_point(start: Point, discs: list[Disc]) -> Point:
    """Return the point nearest to `start` that no disc covers. `start` must be covered.

    The result is on a rim: radially out from that disc's centre, or where two rims intersect.
    """
    best, shortest, search_order = start, math.inf, list(discs)
    for disc in sorted(discs, key=lambda disc: disc.get_distance_to_rim(start)):
        if disc.get_distance_to_rim(start) >= shortest:
            break
        for direction in (-1, 1):
            point = _follow_rim(disc, disc.get_bearing(start), direction, search_order)
            if point and (distance := math.dist(start, point)) < shortest:
                best, shortest = point, distance
    return best


def _follow_rim(disc: Disc, angle: float, direction: int, discs: list[Disc]) -> Point | None:
    """Return the first uncovered rim point within pi radians of `angle` in `direction` (1 or -1), or None."""
    turned = 0.0
    while turned <= math.pi:
        current_angle = angle + direction * turned
        if (other := _find_covering_disc(point := disc.get_rim_point(current_angle), discs)) is None:
            return point
        turned += direction * math.remainder(
            disc.get_bearing(other.centre) - current_angle, math.tau
        ) + disc.get_covered_half_angle(other)
    return None


def _find_covering_disc(point: Point, discs: list[Disc]) -> Disc | None:
    """Return a disc that covers `point`, and move it to the front of `discs` for the next nearby query."""
    for index, (centre, radius) in enumerate(discs):
        if math.dist(point, centre) < radius - TOLERANCE:
            discs.insert(0, discs.pop(index))
            return discs[0]
    return None
