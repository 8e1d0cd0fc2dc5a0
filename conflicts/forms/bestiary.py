"""Forms for the bestiary's forces, their modifiers, and custom traits and disasters."""

from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowForm
from campaigns.models.fields import MAX_NAME_LENGTH
from communities.rules.stats import Scope, Stat
from conflicts.models import OwnDisaster, OwnTrait, Threat, ThreatModifier
from conflicts.rules.force_rank import ARMY_SIZE, MIN_BEAST_LEVEL, ForceForm
from conflicts.rules.traits import TACTIC_TRAITS
from conflicts.services import catalogue, hordes

COMBAT_FIELDS = ("armor", "health", "damage", "traits", "underwater", "allied")
# For each `ForceForm`: the label of `level`, its help text, and the fields that apply.
FIELDS_BY_FORCE_FORM = {
    ForceForm.HORDE: (
        "The creatures' level",
        f"That is the horde's rank. From {ARMY_SIZE:,} creatures it is an army, one rank higher.",
        ("count", *COMBAT_FIELDS),
    ),
    ForceForm.BEAST: (
        "Level",
        f"{MIN_BEAST_LEVEL} or more. Its rank is that −3.",
        ("lesser", *COMBAT_FIELDS),
    ),
    ForceForm.WAR_VEHICLE: (
        "Level",
        f"{MIN_BEAST_LEVEL} or more. Its rank is that −3.",
        ("lesser", *COMBAT_FIELDS),
    ),
    ForceForm.GREAT_ACT: ("Tier or level", "The act's rank is that −3.", ("disaster", "lasts")),
    ForceForm.DISASTER: ("Rank", "It deals that much damage in each exchange.", ("disaster", "lasts")),
}


class ThreatForm(RowForm[Threat]):
    traits = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple({"class": "traits"})
    )
    disaster = forms.ChoiceField(label="Kind", required=False)
    sections = {"notes": "The entry"}

    class Meta:
        model = Threat
        fields = [
            *["name", "level", "lesser", "count", "disaster", "lasts", "armor", "health", "damage", "traits"],
            *["underwater", "allied", "notes", "gm_notes", "secret"],
        ]

    def configure_fields(self) -> None:
        """Fill the trait and disaster choices, and remove the fields that this `ForceForm` lacks."""
        super().configure_fields()
        level = self.fields["level"]
        level.label, level.help_text, applicable_fields = FIELDS_BY_FORCE_FORM[ForceForm(self.instance.form)]
        traits, hazards = catalogue.get_traits(self.game), catalogue.get_hazards(self.game)
        set_choices(
            self,
            "traits",
            [(key, format_choice_label(trait.name, trait.about)) for key, trait in traits.items()],
        )
        kinds = [(key, format_choice_label(hazard.name, hazard.about)) for key, hazard in hazards.items()]
        set_choices(self, "disaster", [("", "Plain: damage is split."), *kinds])
        self.fields["health"].widget.attrs["placeholder"] = "3 × rank"
        self.fields["damage"].widget.attrs["placeholder"] = "Its rank"
        for name in {*COMBAT_FIELDS, "count", "lesser", "disaster", "lasts"} - set(applicable_fields):
            del self.fields[name]

    def save(self, commit: bool = True) -> Threat:
        """Validate the force's level, size and special units, then save it."""
        hordes.validate_threat(self.game, self.instance)
        return super().save()


def format_choice_label(name: str, description: str) -> str:
    """Return "name: description", or only `name` if `description` is empty."""
    return f"{name}: {description[0].lower()}{description[1:]}" if description else name


def set_choices(form: forms.BaseForm, name: str, choices: list[tuple[str, str]]) -> None:
    field: Any = form.fields[name]
    field.choices = choices


class SpecialUnitForm(GameForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    tactic = forms.ChoiceField(
        label="What it is for",
        choices=[(trait.key, format_choice_label(trait.name, trait.about)) for trait in TACTIC_TRAITS],
        widget=forms.RadioSelect,
    )


class ThreatModifierForm(RowForm[ThreatModifier]):
    class Meta:
        model = ThreatModifier
        fields = ["label", "stat", "amount", "scope"]

    def save(self, commit: bool = True) -> ThreatModifier:
        """Save the modifier. Its scope is reset to `Scope.OUTRIGHT` unless it modifies rank."""
        if self.instance.stat != Stat.RANK:
            self.instance.scope = Scope.OUTRIGHT
        return super().save()


class CustomTraitForm(RowForm[OwnTrait]):
    sections = {"rank": "What it adds", "opening_doubled": "What it can do"}

    class Meta:
        model = OwnTrait
        fields = [field.name for field in OwnTrait._meta.concrete_fields if field.editable]


class CustomDisasterForm(RowForm[OwnDisaster]):
    class Meta:
        model = OwnDisaster
        fields = ["name", "aims", "health_factor", "infrastructure_factor", "ignores_armor"]

    def configure_fields(self) -> None:
        set_choices(
            self, "aims", [("", "Both pools"), ("health", "Health"), ("infrastructure", "Infrastructure")]
        )
