"""Converts lengths between feet, in which they are stored, and a map's display unit."""

from enum import StrEnum, auto

# The rules' own round conversion: 10 feet are 3 m.
METRES_PER_FOOT = 0.3
# The map runs this many feet from its middle in each direction.
MAX_COORDINATE = 100_000


class LengthUnit(StrEnum):
    FEET = auto()
    METRES = auto()

    @property
    def symbol(self) -> str:
        """The abbreviation "ft" or "m"."""
        return "ft" if self is LengthUnit.FEET else "m"

    @property
    def per_foot(self) -> float:
        """The length of one foot in this unit."""
        return 1 if self is LengthUnit.FEET else METRES_PER_FOOT

    def from_feet(self, feet: float) -> float:
        length = round(feet * self.per_foot, 1)
        return int(length) if length.is_integer() else length

    def to_feet(self, length: float) -> int:
        return round(length / self.per_foot)

    def format_length(self, feet: float) -> str:
        return f"{self.from_feet(feet):,} {self.symbol}"
