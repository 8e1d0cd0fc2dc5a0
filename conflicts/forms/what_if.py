"""Forms for the what-if page, whose battle is stored only in the query string."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.forms.base import GameForm
from campaigns.models.fields import MAX_NAME_LENGTH, build_enum_choices
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import add_form_error
from conflicts.forms.bestiary import set_choices
from conflicts.models import ALLIES, ENEMIES
from conflicts.presenters.conflict import format_side_name
from conflicts.rules.battle import MAX_EXCHANGES, MAX_FORCES, MAX_STAT_VALUE, Battle, ForceKind
from conflicts.rules.force_spec import ForceSpec, build_battle_from_specs
from conflicts.rules.force_validation import InvalidForceError
from conflicts.rules.winning_changes import MAX_HELPERS
from conflicts.services import catalogue

# Armies and training take a campaign's own forces past rank 10.
MAX_SPEC_RANK = 30


def _build_stat_field(
    minimum: int, placeholder: str, label: str | None = None, maximum: int = MAX_STAT_VALUE
) -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": placeholder})
    return forms.IntegerField(
        label=label, min_value=minimum, max_value=maximum, required=False, widget=widget
    )


def _build_force_name_field(label: str) -> forms.CharField:
    return forms.CharField(label=label, max_length=MAX_NAME_LENGTH, required=False, empty_value=None)


class ForceSpecForm(GameForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    side = forms.ChoiceField(
        choices=[(str(side), format_side_name(side)) for side in range(1, MAX_FORCES + 1)]
    )
    kind = forms.ChoiceField(choices=build_enum_choices(ForceKind))
    rank = forms.IntegerField(min_value=1, max_value=MAX_SPEC_RANK)
    health = _build_stat_field(1, "3 × rank")
    infrastructure = _build_stat_field(1, "3 × rank")
    damage = _build_stat_field(0, "Its rank")
    armor = _build_stat_field(0, "0", "Armor")
    traits = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple({"class": "traits brief"})
    )
    disaster = forms.TypedChoiceField(required=False, empty_value=None)
    lasts = _build_stat_field(1, "Its rank", "A disaster lasts", MAX_EXCHANGES)
    arrives = _build_stat_field(1, "1", "Arrives in", MAX_EXCHANGES)
    retreat_after = _build_stat_field(1, "Never", "Retreats after", MAX_EXCHANGES)
    target = _build_force_name_field("Aims at (an enemy's name)")
    guards = _build_force_name_field("Guards (an ally's name)")
    reports_to = _build_force_name_field("Reports to (an ally's name)")
    spread = forms.BooleanField(label="Spreads its damage", required=False)
    splits = forms.BooleanField(label="Splits it between both pools anyway", required=False)
    may_retreat = forms.BooleanField(label="May retreat from a community", required=False)
    watchful = forms.BooleanField(required=False)
    underwater = forms.BooleanField(label="Under water", required=False)

    MAIN_FIELD_COUNT = 8

    def __init__(self, *args: Any, traits: dict[str, Any], hazards: dict[str, Any], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_choices(self, "traits", [(key, trait.name) for key, trait in traits.items()])
        set_choices(
            self, "disaster", [("", "None"), *((key, hazard.name) for key, hazard in hazards.items())]
        )

    @property
    def main_fields(self) -> list[forms.BoundField]:
        """The first `MAIN_FIELD_COUNT` fields: the force's name, side, kind and stats."""
        return list(self)[: self.MAIN_FIELD_COUNT]

    @property
    def extra_fields(self) -> list[forms.BoundField]:
        """The fields after `main_fields`: traits, timing and orders."""
        return list(self)[self.MAIN_FIELD_COUNT :]

    def has_extra_field_errors(self) -> bool:
        return any(field.errors for field in self.extra_fields)

    @property
    def selected_traits_text(self) -> str:
        selected_keys = self["traits"].value() or []
        return ", ".join(
            str(name) for key, name in self.fields["traits"].widget.choices if key in selected_keys
        )


class HelperCountForm(GameForm):
    hands = forms.IntegerField(label="PCs who can help", min_value=0, max_value=MAX_HELPERS)


class WhatIfForms:
    """The helper count form and one `ForceSpecForm` for each force, prefixed with its index."""

    def __init__(self, game: Game, query: QueryDict) -> None:
        self.traits = catalogue.get_traits(game, include_custom=game.is_gm)
        self.hazards = catalogue.get_hazards(game, include_custom=game.is_gm)
        self.helper_count_form = HelperCountForm(query, game=game)
        self.forms = [
            ForceSpecForm(query, game=game, prefix=str(index), traits=self.traits, hazards=self.hazards)
            for index in list_spec_indexes(query)
        ]

    def build_battle(self) -> Battle | None:
        """Return the battle, or None after adding the errors to the forms."""
        if not all([form.is_valid() for form in (self.helper_count_form, *self.forms)]):  # noqa: C419
            return None
        try:
            return build_battle_from_specs(
                [form.cleaned_data for form in self.forms], self.traits, self.hazards
            )
        except RuleViolationError as error:
            add_form_error(
                self.forms[error.index] if isinstance(error, InvalidForceError) else self.helper_count_form,
                error,
            )
            return None


def list_spec_indexes(query: QueryDict) -> list[int]:
    """Return the numeric field prefixes of the forces in `query`."""
    return [index for index in range(MAX_FORCES) if f"{index}-kind" in query]


def add_force_spec(query: QueryDict, spec: ForceSpec) -> None:
    """Write `spec` into `query` under the lowest unused index."""
    index = min(set(range(MAX_FORCES)) - set(list_spec_indexes(query)), default=None)
    if index is None:
        raise RuleViolationError(f"A conflict holds at most {MAX_FORCES} forces.")
    for field, value in spec.items():
        if value is not None and value is not False:
            query.setlist(f"{index}-{field}", value if isinstance(value, list) else [str(value)])


def remove_force_spec(query: QueryDict, index: str) -> None:
    """Delete the parameters of the force with the prefix `index` from `query`."""
    for key in [key for key in query if key.startswith(f"{index}-")]:
        del query[key]


def build_default_spec(query: QueryDict) -> ForceSpec:
    """Return an allied community if `query` has no force yet, and otherwise an enemy horde."""
    if not list_spec_indexes(query):
        return {"name": "The town", "side": ALLIES, "kind": ForceKind.COMMUNITY, "rank": 2}
    names = (f"Horde {horde_number}" for horde_number in range(1, MAX_FORCES + 2))
    name = next(name for name in names if name not in query.values())
    return {"name": name, "side": ENEMIES, "kind": ForceKind.HORDE, "rank": 3}
