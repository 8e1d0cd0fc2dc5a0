"""Enumerations for a community's layout: style, scale, direction and terrain."""

from enum import IntEnum, StrEnum, auto


class Style(StrEnum):
    BOTH = auto()
    MAPPED = auto()
    ABSTRACT = auto()


class Scale(IntEnum):
    """The side of one square, in feet."""

    FINE_GRID = 5
    GRID = 10
    SHORT_DISTANCE = 50
    LONG_DISTANCE = 100


class Direction(StrEnum):
    """Compass directions, in the reading order of a 3 by 3 grid."""

    NORTHWEST = auto()
    NORTH = auto()
    NORTHEAST = auto()
    WEST = auto()
    MIDDLE = auto()
    EAST = auto()
    SOUTHWEST = auto()
    SOUTH = auto()
    SOUTHEAST = auto()


class Terrain(StrEnum):
    """Kinds of shape, in drawing order from the bottom layer up."""

    GREENERY = auto()
    AREA = auto()
    RUIN = auto()
    WATER = auto()
    RIVER = auto()
    ROAD = auto()
    WALL = auto()

    @property
    def is_line(self) -> bool:
        """Whether it is drawn as an open line rather than as a closed area."""
        return self in {Terrain.RIVER, Terrain.ROAD, Terrain.WALL}

    @property
    def is_natural(self) -> bool:
        """Whether it is greenery, water or a river, which are drawn with smooth curves."""
        return self in {Terrain.GREENERY, Terrain.WATER, Terrain.RIVER}

    @property
    def min_point_count(self) -> int:
        return 2 if self.is_line else 3
