"""Form fields for a project's position and reactive fields, shared by the planner and the site form."""

from typing import Any

from django import forms

from campaigns.forms.base import EditForm, RowField
from campaigns.persistence.game import Game
from communities.models import Community, Structure
from crafting.forms.fields import CountField
from crafting.models import Project
from crafting.rules.kinds import Kind
from crafting.services import placement, projects
from maps.forms import LengthField
from maps.services import sites

AXIS_LABELS = {"x": "East", "y": "South", "height": "Up"}


def build_site_fields(game: Game, community: Community, kind: Kind) -> dict[str, forms.Field]:
    """Return the site fields that apply to `kind`, keyed by the `Project` field that each sets."""
    fields: dict[str, forms.Field] = {}
    if is_mapped := placement.has_map(game, community):
        unit = sites.get_length_unit(game, community)
        fields |= {name: LengthField(unit, label, required=False) for name, label in AXIS_LABELS.items()}
    if not kind.definition.emits_field:
        return fields
    if not is_mapped:
        hint = "With no map, the GM judges it: 1 for each field overlapped, or 2 if it is very close."
        fields["interference"] = CountField(20, label="Steps from reactive fields", help_text=hint)
    elif game.is_gm:
        others = game.where(Structure, community=community, kind=kind.definition.structure_kind)
        fields["exempt"] = RowField(game, Structure, others, empty="None", label="Exempt from the field of")
        fields["ignores_kin"] = forms.BooleanField(
            label="Exempt from all others of this plan", required=False
        )
    return fields


def clean_site_fields(form: forms.BaseForm) -> None:
    """Add an error if only one of `x` and `y` is given, and default `height` to 0."""
    values = form.cleaned_data
    if {"x", "y"} <= values.keys() and (values["x"] is None) != (values["y"] is None):
        form.add_error("x" if values["x"] is None else "y", "A site needs both east and south.")
    if "height" in values:
        values["height"] = values["height"] or 0


class SiteForm(EditForm):
    def __init__(self, *args: Any, project: Project, community: Community, **kwargs: Any) -> None:
        self.project, self.community = project, community
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        self.fields.update(build_site_fields(self.game, self.community, self.project.crafting_kind))
        self.initial = {name: getattr(self.project, name) for name in self.fields}

    def clean(self) -> dict[str, Any]:
        """Merge concurrent edits, then require both coordinates or neither."""
        super().clean()
        clean_site_fields(self)
        return self.cleaned_data

    def save(self) -> str:
        """Move the project to the submitted site, and return a summary."""
        return projects.move_project(self.game, self.project, **self.cleaned_data)
