"""Forms for a layout and its picture, districts, shapes and placements."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.forms.base import RowForm
from campaigns.models import GameRow
from campaigns.rules.exceptions import RuleViolationError
from maps.models import MAX_POINTS, MAX_SHAPES, District, Layout, Placement, Shape
from maps.rules.layout import Scale, Terrain
from maps.rules.structure_kinds import MAP_TRAITS
from maps.rules.units import MAX_COORDINATE, LengthUnit
from maps.services import layouts, pictures

POINT_PATTERN = re.compile(r"(-?\d{1,9}(?:\.\d{1,9})?)\s*,\s*(-?\d{1,9}(?:\.\d{1,9})?)")


class LengthField(forms.FloatField):
    """A length that is entered in the map's unit and cleaned to whole feet."""

    def __init__(self, unit: LengthUnit, label: str, min_feet: int = -MAX_COORDINATE, **kwargs: Any) -> None:
        self.unit = unit
        low, high = unit.from_feet(min_feet), unit.from_feet(MAX_COORDINATE)
        super().__init__(label=f"{label} ({unit.symbol})", min_value=low, max_value=high, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        """Convert a stored length in feet to the map's unit for display."""
        return self.unit.from_feet(value) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        """Validate a length in the map's unit, and return it in whole feet, or None."""
        length = super().clean(value)
        return None if length is None else self.unit.to_feet(length)


class PointsField(forms.CharField):
    def __init__(self, unit: LengthUnit) -> None:
        self.unit = unit
        super().__init__(
            label=f"Corners ({unit.symbol})",
            max_length=30 * MAX_POINTS,
            widget=forms.Textarea({"rows": 6}),
            help_text="One on each line: east, then south, as in “120, -40”. Or drag them on the map.",
        )

    def prepare_value(self, value: Any) -> Any:
        """Format stored points as one "x, y" line each, in the map's unit."""
        if not isinstance(value, list):
            return value
        return "\n".join(f"{self.unit.from_feet(x)}, {self.unit.from_feet(y)}" for x, y in value)

    def clean(self, value: Any) -> list[list[int]]:
        """Parse one "x, y" line for each corner into a list of `[x, y]` points in feet."""
        lines = [line.strip() for line in super().clean(value).replace("−", "-").splitlines() if line.strip()]
        if len(lines) > MAX_POINTS:
            raise forms.ValidationError(f"That is {len(lines)} corners, and the limit is {MAX_POINTS}.")
        return [self._parse_point(line) for line in lines]

    def _parse_point(self, line: str) -> list[int]:
        if not (match := POINT_PATTERN.fullmatch(line)):
            raise forms.ValidationError(f"“{line[:30]}” is not two numbers with a comma between them.")
        point = [self.unit.to_feet(float(number)) for number in match.groups()]
        if max(map(abs, point)) > MAX_COORDINATE:
            raise forms.ValidationError(
                f"“{line}” is more than {self.unit.format_length(MAX_COORDINATE)} from the middle."
            )
        return point


class LayoutForm(RowForm[Layout]):
    class Meta:
        model = Layout
        fields = ("style", "scale", "units", "notes", "players_draw", "secret")
        labels = {"style": "Layout", "secret": "Hide the whole layout from players"}
        help_texts = {
            "style": "Abstract is districts and directions, where fields never overlap. Mapped is to scale.",
            "secret": "",
        }

    def configure_fields(self) -> None:
        """Label each scale choice with the size of a square in feet and metres."""
        super().configure_fields()
        labels = dict(Layout._meta.get_field("scale").flatchoices)
        choices = [
            (feet.value, f"{labels[feet]}: {feet} ft ({LengthUnit.METRES.format_length(feet)}) a square")
            for feet in Scale
        ]
        self.fields["scale"] = forms.TypedChoiceField(choices=choices, coerce=int)


class PictureForm(RowForm[Layout]):
    class Meta:
        model = Layout
        fields = ("picture_width", "picture_x", "picture_y")

    def configure_fields(self) -> None:
        """Replace the fields with a file upload, and a width and offsets in the map's unit."""
        unit = self.instance.unit
        self.fields = {
            "upload": forms.FileField(
                label="Picture",
                required=self.instance.picture_id is None,
                widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
                help_text=f"PNG, JPEG, WebP or GIF, up to {pictures.MAX_MEGABYTES} MB and "
                f"{pictures.MAX_MEGAPIXELS} megapixels. Everyone who sees the map sees all of it.",
            ),
            "picture_width": LengthField(unit, "Width", min_feet=10),
            "picture_x": LengthField(unit, "Shift east"),
            "picture_y": LengthField(unit, "Shift south"),
        }

    def clean_upload(self) -> pictures.EncodedPicture | None:
        """Validate the uploaded image and return it re-encoded as WebP, or None."""
        upload = self.cleaned_data["upload"]
        try:
            return pictures.encode_picture(upload, upload.size) if upload else None
        except RuleViolationError as error:
            raise forms.ValidationError(str(error)) from None

    def save(self, commit: bool = True) -> Layout:
        """Attach any uploaded picture to the layout, and save its width and offsets."""
        if encoded := self.cleaned_data["upload"]:
            pictures.attach_picture(self.game, self.instance, encoded)
        return super().save()


class DistrictForm(RowForm[District]):
    class Meta:
        model = District
        fields = ("name", "direction", "notes", "secret")


class ShapeForm(RowForm[Shape]):
    class Meta:
        model = Shape
        fields = ("terrain", "name", "points", "secret")

    def configure_fields(self) -> None:
        """Replace `points` with a text field in the map's unit."""
        super().configure_fields()
        self.fields["points"] = PointsField(layouts.get_layout(self.game, self.instance.community).unit)

    def clean(self) -> dict[str, Any]:
        """Enforce the maximum number of shapes, and the terrain's minimum number of points."""
        cleaned = super().clean()
        if self.is_new and len(self.game.where(Shape, community=self.instance.community)) >= MAX_SHAPES:
            self.add_error(None, f"A map holds up to {MAX_SHAPES} walls, roads and areas. Remove one first.")
        if {"terrain", "points"} <= cleaned.keys():
            min_count, point_count = Terrain(cleaned["terrain"]).min_point_count, len(cleaned["points"])
            if point_count < min_count:
                self.add_error("points", f"That kind needs at least {min_count} corners, not {point_count}.")
        return cleaned


class PlacementForm(RowForm[Placement]):
    gm_only = ("rod",)

    class Meta:
        model = Placement
        fields = ("district", "x", "y", "height", "rod", "parked")

    def configure_fields(self) -> None:
        """Keep only the fields that apply to the layout's style and the structure's kind."""
        super().configure_fields()
        structure = self.instance.structure
        layout = layouts.get_layout(self.game, structure.community)
        self.fields["x"] = LengthField(layout.unit, "East", required=False)
        self.fields["y"] = LengthField(layout.unit, "South", required=False)
        self.fields["height"] = LengthField(layout.unit, "Height")
        district, traits = self.instance.district, MAP_TRAITS[structure.kind]
        applies = {
            "district": layout.is_abstract and (district is None or self.game.can_see(district)),
            "rod": layout.is_mapped and traits.emits_field,
            "parked": layout.is_mapped and traits.can_park,
        }
        self.fields = {
            name: field for name, field in self.fields.items() if applies.get(name, layout.is_mapped)
        }

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the visible districts of the structure's community."""
        return self.game.list_visible(model, community=self.instance.structure.community)

    def clean(self) -> dict[str, Any]:
        """Require both `x` and `y`, or neither."""
        cleaned = super().clean()
        if {"x", "y"} <= cleaned.keys() and (cleaned["x"] is None) != (cleaned["y"] is None):
            self.add_error(
                "x" if cleaned["x"] is None else "y", "Give both, or neither to take it off the map."
            )
        return cleaned


class MoveForm(forms.Form):
    """The target of a drag, in feet. `corner` is the index of the dragged point of a shape."""

    x = forms.IntegerField(min_value=-MAX_COORDINATE, max_value=MAX_COORDINATE)
    y = forms.IntegerField(min_value=-MAX_COORDINATE, max_value=MAX_COORDINATE)
    corner = forms.IntegerField(min_value=0, required=False)
