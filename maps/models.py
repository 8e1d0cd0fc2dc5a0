"""A community's layout, with its picture, districts, shapes, placements and field exemptions."""

import uuid

from django.db import models

from campaigns.models import Campaign, GameRow
from campaigns.models.fields import (
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    build_enum_choices,
    build_integer_field,
    build_range_validators,
)
from communities.models import Part, Structure
from maps.rules.layout import Direction, Scale, Style, Terrain
from maps.rules.reactive_fields import Position
from maps.rules.units import MAX_COORDINATE, LengthUnit

MAX_POINTS = 200
MAX_SHAPES = 500
COORDINATE_VALIDATORS = build_range_validators(-MAX_COORDINATE, MAX_COORDINATE)


class Picture(models.Model):
    """An immutable image that is kept until its campaign is deleted, so the ledger stores only its key."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


class Layout(Part):
    style = models.CharField(max_length=10, choices=build_enum_choices(Style), default=Style.BOTH.value)
    scale = models.IntegerField(
        choices=[(scale.value, scale.name.replace("_", " ").capitalize()) for scale in Scale],
        default=Scale.SHORT_DISTANCE.value,
    )
    units = models.CharField(
        max_length=10, choices=build_enum_choices(LengthUnit), default=LengthUnit.FEET.value
    )
    notes = models.TextField(
        max_length=MAX_TEXT_LENGTH, blank=True, help_text="The lie of the land, for everyone."
    )
    players_draw = models.BooleanField("Players may draw, and place and move things", default=False)
    picture_id = models.UUIDField(null=True, blank=True)
    picture_width = build_integer_field(1_000, 10, MAX_COORDINATE)
    # Height divided by width.
    picture_ratio = models.FloatField(default=1, validators=build_range_validators(0, MAX_COORDINATE))
    picture_x = build_integer_field(0, -MAX_COORDINATE, MAX_COORDINATE)
    picture_y = build_integer_field(0, -MAX_COORDINATE, MAX_COORDINATE)

    def __str__(self) -> str:
        return f"the layout of {self.community}"

    @property
    def unit(self) -> LengthUnit:
        """The `LengthUnit` in which the map displays lengths."""
        return LengthUnit(self.units)

    @property
    def is_mapped(self) -> bool:
        """Whether its style includes a scale map."""
        return self.style != Style.ABSTRACT

    @property
    def is_abstract(self) -> bool:
        """Whether its style includes districts by compass direction. It may be mapped too."""
        return self.style != Style.MAPPED


class District(Part):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    direction = models.CharField(
        max_length=10, choices=build_enum_choices(Direction), default=Direction.MIDDLE.value
    )
    notes = models.TextField(
        max_length=MAX_TEXT_LENGTH, blank=True, help_text="Rooms, defences, what it is like."
    )

    def __str__(self) -> str:
        return self.name


class Shape(Part):
    """A wall, a road or an area. Its points are pairs of feet east and south."""

    terrain = models.CharField(
        "kind", max_length=10, choices=build_enum_choices(Terrain), default=Terrain.WALL.value
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    points = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name or f"an unnamed {self.terrain}"


class Placement(GameRow):
    """Where a structure stands: in a district, at a point on the map, or both."""

    structure = models.ForeignKey(Structure, models.CASCADE, related_name="+")
    district = models.ForeignKey(District, models.SET_NULL, null=True, blank=True, related_name="+")
    x = models.IntegerField(null=True, blank=True, validators=COORDINATE_VALIDATORS)
    y = models.IntegerField(null=True, blank=True, validators=COORDINATE_VALIDATORS)
    height = build_integer_field(0, -MAX_COORDINATE, MAX_COORDINATE)
    rod = models.BooleanField(
        "Built with a scalar boson rod", default=False, help_text="It shrinks the field."
    )
    parked = models.BooleanField(
        "Parked here for days on end",
        default=True,
        help_text="A vehicle that comes and goes disturbs nothing.",
    )

    def __str__(self) -> str:
        return f"the site of {self.structure}"

    @property
    def is_secret(self) -> bool:
        return self.structure.is_secret

    @property
    def position(self) -> Position | None:
        """Its coordinates in feet, or None if the structure is not on the scale map."""
        return None if self.x is None or self.y is None else Position(self.x, self.y, self.height)


class Exemption(GameRow):
    """Two structures that ignore each other's fields."""

    first = models.ForeignKey(Structure, models.CASCADE, related_name="+")
    second = models.ForeignKey(Structure, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"

    @property
    def is_secret(self) -> bool:
        return self.first.is_secret or self.second.is_secret

    @property
    def pair(self) -> frozenset[uuid.UUID]:
        """The IDs of its two structures, as an unordered set."""
        return frozenset((self.first_id, self.second_id))
