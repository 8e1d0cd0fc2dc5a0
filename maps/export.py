"""Import validators of map shapes."""

from typing import Annotated

from pydantic import Field

from campaigns.declarations.field_validators import FieldValidators, build_type_validator
from maps.models import MAX_POINTS, Shape
from maps.rules.units import MAX_COORDINATE

type Coordinate = Annotated[int, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
type Point = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]

FIELD_VALIDATORS: FieldValidators = {
    (Shape, "points"): (
        build_type_validator(Annotated[list[Point], Field(min_length=2, max_length=MAX_POINTS)]),
    ),
}
