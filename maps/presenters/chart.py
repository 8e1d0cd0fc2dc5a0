"""Presents a community's scale map for one viewer: markers, outlines, field overlaps and bounds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from statistics import fmean
from typing import NamedTuple
from uuid import UUID

from campaigns.persistence.game import Game
from communities.models import Structure
from maps.models import Exemption, Layout, Shape
from maps.rules import reactive_fields
from maps.rules.layout import Terrain
from maps.rules.reactive_fields import FieldSource, Overlap, Position
from maps.services import sites

# The number of overlaps is quadratic in the installations. All count, but only this many are drawn.
MAX_OVERLAP_LINES = 150
MIN_SPAN_FEET = 400
# The width, in pixels, that markers are sized for until the browser has measured the map.
NOMINAL_WIDTH_PIXELS = 760


class BoundingBox(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def __str__(self) -> str:
        return " ".join(f"{number:g}" for number in self)


@dataclass
class Marker:
    structure: Structure
    position: Position
    source: FieldSource | None
    secret: bool
    # Steps of hindrance from older structures.
    steps: int = 0
    clashes: list[FieldOverlap] = field(default_factory=list, repr=False)

    @property
    def radius(self) -> float:
        """The radius of its reactive field in feet, or 0 if it has none or is a vehicle."""
        return self.source.radius if self.source and not self.source.vehicle else 0

    def __str__(self) -> str:
        return str(self.structure)


@dataclass(frozen=True)
class FieldOverlap:
    older: Marker | sites.ConstructionSite
    newer: Marker | sites.ConstructionSite
    overlap: Overlap

    @property
    def structures(self) -> list[Structure]:
        """Its finished structures, the older first."""
        return [site.structure for site in (self.older, self.newer) if isinstance(site, Marker)]

    @property
    def middle(self) -> tuple[int, int]:
        """The (x, y) midpoint between its two sites, where its label is drawn."""
        return (self.older.position.x + self.newer.position.x) // 2, (
            self.older.position.y + self.newer.position.y
        ) // 2


@dataclass(frozen=True)
class Outline:
    shape: Shape

    @property
    def is_line(self) -> bool:
        """Whether the shape is an open line (a river, road or wall) rather than an area."""
        return Terrain(self.shape.terrain).is_line

    @property
    def path(self) -> str:
        """The SVG path. Natural terrain is smoothed with curves between the midpoints of its sides."""
        points = self.shape.points
        if not Terrain(self.shape.terrain).is_natural:
            return "M" + " ".join(f"{x},{y}" for x, y in points) + ("" if self.is_line else "Z")
        loop = [points[0], *points, points[-1]] if self.is_line else [*points, *points[:2]]
        [start, *middles] = [
            f"{(x + east) / 2:g},{(y + south) / 2:g}" for (x, y), (east, south) in pairwise(loop)
        ]
        return f"M{start}" + "".join(
            f"Q{x},{y} {end}" for (x, y), end in zip(loop[1:-1], middles, strict=True)
        )

    @property
    def middle(self) -> tuple[int, int]:
        """The (x, y) midpoint of a line's middle segment, or the mean of an area's corners."""
        points = self.shape.points
        if self.is_line:
            points = points[len(points) // 2 - 1 :][:2]
        return round(fmean(x for x, _ in points)), round(fmean(y for _, y in points))


def _is_exempt(
    older: Marker | sites.ConstructionSite,
    newer: Marker | sites.ConstructionSite,
    pairs: set[frozenset[UUID]],
) -> bool:
    """Return whether `older` and `newer` ignore each other's reactive fields."""
    older_id = older.structure.id if isinstance(older, Marker) else older.id
    if isinstance(newer, Marker):
        return {older_id, newer.structure.id} in pairs
    return older_id in newer.exempt_ids and (isinstance(older, Marker) or newer.id in older.exempt_ids)


class MapChart:
    def __init__(self, game: Game, layout: Layout) -> None:
        community, order = layout.community, list(Terrain)
        self.layout = layout
        self.markers = [
            Marker(
                structure,
                position,
                sites.get_field_source(game, structure, row),
                structure.secret or community.secret,
            )
            for structure, row in sites.list_placed_structures(game, community)
            if (position := row.position)
        ]
        self.works = sites.list_construction_sites(game, community)
        self.clashes = list(self._iter_overlaps(game))
        for clash in self.clashes:
            if isinstance(clash.newer, Marker):
                clash.newer.steps += clash.overlap.steps
                clash.newer.clashes.append(clash)
            if isinstance(clash.older, Marker):
                clash.older.clashes.append(clash)
        shapes = sorted(
            game.list_visible(Shape, community=community),
            key=lambda shape: order.index(Terrain(shape.terrain)),
        )
        self.outlines = [Outline(shape) for shape in shapes]
        self.bounds = self._compute_bounds()

    @property
    def is_blank(self) -> bool:
        """Whether the map has no structure, shape, construction site or picture."""
        return not (self.markers or self.outlines or self.works or self.picture)

    @cached_property
    def worst_clashes(self) -> list[FieldOverlap]:
        """The field overlaps to draw: at most `MAX_OVERLAP_LINES`, the most hindering first."""
        return sorted(self.clashes, key=lambda clash: -clash.overlap.steps)[:MAX_OVERLAP_LINES]

    @property
    def feet_per_pixel(self) -> float:
        return round(max(self.bounds.width, self.bounds.height) / NOMINAL_WIDTH_PIXELS, 3)

    @property
    def picture(self) -> BoundingBox | None:
        """The background picture's bounding box in feet, or None if there is no picture."""
        layout = self.layout
        if layout.picture_id is None:
            return None
        width, height = layout.picture_width, layout.picture_width * layout.picture_ratio
        return BoundingBox(layout.picture_x - width / 2, layout.picture_y - height / 2, width, height)

    def _iter_overlaps(self, game: Game) -> Iterator[FieldOverlap]:
        """Yield each overlap that hinders. A construction site counts as newer than every structure."""
        placed = chain[Marker | sites.ConstructionSite](self.markers, self.works)
        reactive = [(site, site.source) for site in placed if site.source]
        exempt = {row.pair for row in game.all(Exemption)}
        for first, second in sorted(
            reactive_fields.iter_overlapping_pairs([source for _, source in reactive])
        ):
            (older, existing), (newer, new) = reactive[first], reactive[second]
            overlap = reactive_fields.compute_overlap(new, existing, game.get_rule_value)
            if overlap and overlap.steps and not _is_exempt(older, newer, exempt):
                yield FieldOverlap(older, newer, overlap)

    def _compute_bounds(self) -> BoundingBox:
        """Return a box that contains everything drawn, with a margin."""
        circles = [
            (*site.position[:2], site.radius)
            for site in chain[Marker | sites.ConstructionSite](self.markers, self.works)
        ]
        circles += [(x, y, 0) for outline in self.outlines for x, y in outline.shape.points]
        corners = [(x + side * radius, y + side * radius) for x, y, radius in circles for side in (-1, 1)]
        if box := self.picture:
            corners += [(box.x, box.y), (box.x + box.width, box.y + box.height)]
        xs, ys = zip(*(corners or [(0, 0)]), strict=True)
        min_span = min(MIN_SPAN_FEET, 20 * self.layout.scale)
        width, height = (
            round(max(1.08 * (max(coordinates) - min(coordinates)), min_span)) for coordinates in (xs, ys)
        )
        return BoundingBox(
            round((min(xs) + max(xs) - width) / 2), round((min(ys) + max(ys) - height) / 2), width, height
        )
