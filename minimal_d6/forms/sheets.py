"""Forms for creating, advancing and editing a MinimalD6 character."""

from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowForm
from campaigns.forms.dice import FacesField
from campaigns.models.fields import MAX_AMOUNT, MAX_NAME_LENGTH
from campaigns.rules.dice_input import SubmittedDice
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Character
from minimal_d6.models import ARMOR_CHOICES, WEAPON_CHOICES, Sheet
from minimal_d6.rules.build import ASSIGNABLE_SCORES, ATTRIBUTES, Build, apply_star, validate_assigned_scores
from minimal_d6.rules.classes import CLASSES, SKILLED_AT
from minimal_d6.services import sheets

FOCUS = "focus"


def _build_name_field(label: str, *, required: bool = True, **kwargs: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=MAX_NAME_LENGTH, required=required, **kwargs)


class SpecialChoiceForm(GameForm):
    """Chooses a special, or a drawback to remove. `Build` validates the choice, so errors give the reason."""

    pick = _build_name_field(
        "Class special", widget=forms.Select, help_text="A * marks one that is hard to pull off."
    )
    skill = _build_name_field(
        "Skilled at what?", required=False, help_text="Only for “skilled at”. Not combat."
    )
    focus_special = _build_name_field(
        "Focus special", help_text="From the focus in your Numenera book, such as hurl fire."
    )
    star = forms.BooleanField(label="The focus special is a challenging one (*)", required=False)

    def __init__(self, *args: Any, start: Build, **kwargs: Any) -> None:
        self.start = start
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        self.fields["pick"].widget = forms.Select(choices=self.list_pick_choices())
        if SKILLED_AT not in self.start.available_specials:
            del self.fields["skill"]

    def list_pick_choices(self) -> list[tuple[str, Any]]:
        """Return option groups of the available specials and the removable drawbacks."""
        groups = {
            "Take a special": [(name, name) for name in self.start.available_specials],
            "Or cross off a drawback": [
                (name, f"no longer {name}") for name in self.start.removable_drawbacks
            ],
        }
        return [(title, options) for title, options in groups.items() if options]

    def apply_class_pick(self) -> Build:
        """Return `start` with the chosen class special added, or the chosen drawback removed."""
        return self.start.apply_pick(self.cleaned_data["pick"], self.get_normalized_text("skill"))

    def apply_focus_special(self, build: Build) -> Build:
        """Return `build` with the entered focus special added."""
        return build.add_focus_special(
            apply_star(self.get_normalized_text("focus_special"), star=self.cleaned_data["star"])
        )

    def get_normalized_text(self, name: str) -> str:
        """Return the cleaned value of the field `name`, with its whitespace collapsed."""
        return " ".join(self.cleaned_data.get(name, "").split())


class AdvanceForm(SpecialChoiceForm):
    def configure_fields(self) -> None:
        super().configure_fields()
        self.fields["pick"].label = "What do they gain?"
        self.fields["focus_special"].required = False

    def list_pick_choices(self) -> list[tuple[str, Any]]:
        return [(FOCUS, "a special from the focus, named below"), *super().list_pick_choices()]

    def apply_level_choice(self) -> Build:
        """Return `start` with the level's one choice: a special, or a removed drawback."""
        if self.cleaned_data["pick"] == FOCUS:
            return self.apply_focus_special(self.start)
        if self.cleaned_data["focus_special"]:
            raise RuleViolationError(
                "A level gives one choice. Empty this, or choose a special from the focus.", "focus_special"
            )
        return self.apply_class_pick()


class CreationForm(SpecialChoiceForm):
    METHODS = {
        "assign": "Assign 1, 3 and 5 as you please",
        "roll": "Roll a d6 for each when the character is made",
        "table": "Type in a d6 for each, rolled at the table",
    }
    sections = {
        "name": "1. Concept",
        "pick": "2. Specials",
        "method": "3. Attributes",
        "weapon": "4. Equipment",
    }
    field_order = ["name", "descriptor", "focus"]

    name = _build_name_field("Name")
    descriptor = _build_name_field(
        "Adjective", widget=forms.TextInput({"list": "descriptors"}), help_text="Such as Clever."
    )
    focus = _build_name_field("Verb", help_text="Their focus, such as Bears a Halo of Fire.")
    method = forms.ChoiceField(
        label="Higher is better", choices=METHODS, initial="assign", widget=forms.RadioSelect
    )

    def configure_fields(self) -> None:
        super().configure_fields()
        character_class = CLASSES[self.start.noun]
        for name, score in zip(ATTRIBUTES, ASSIGNABLE_SCORES, strict=True):
            self.fields[name] = forms.IntegerField(initial=score, required=False)
        self.fields["weapon"] = forms.ChoiceField(
            choices=[row for row in WEAPON_CHOICES if row[0] in character_class.weapons]
        )
        self.fields["weapon_name"] = _build_name_field(
            "Weapon's name", required=False, help_text="Such as a sling or a maul."
        )
        self.fields["armor"] = forms.ChoiceField(
            choices=[row for row in ARMOR_CHOICES if row[0] in character_class.armors]
        )
        for number in range(1, character_class.cyphers + 2):
            help_text = "Only with “carries an extra cypher”." if number > character_class.cyphers else ""
            self.fields[f"cypher_{number}"] = _build_name_field(
                f"Cypher {number}", required=False, help_text=help_text
            )

    def save(self) -> Sheet:
        """Create the character with its sheet and starting cyphers, and return the sheet."""
        data, build = self.cleaned_data, self.apply_focus_special(self.apply_class_pick())
        cypher_fields = [name for name in self.fields if name.startswith("cypher_") and data[name]]
        if len(cypher_fields) > build.cypher_limit:
            raise RuleViolationError(
                f"They can carry {build.cypher_limit} cyphers, not {len(cypher_fields)}.", cypher_fields[-1]
            )
        sheet = Sheet(
            **self.get_attribute_scores(),
            weapon=data["weapon"],
            weapon_name=data["weapon_name"],
            armor=data["armor"],
        )
        sheet.build = build
        character = Character(name=data["name"], descriptor=data["descriptor"], focus=data["focus"])
        return sheets.create_character(self.game, character, sheet, [data[name] for name in cypher_fields])

    def get_attribute_scores(self) -> dict[str, int]:
        """Roll the attribute scores, or validate and return the entered ones."""
        if self.cleaned_data["method"] == "roll":
            return dict(zip(ATTRIBUTES, sheets.roll_attributes(self.game), strict=True))
        scores = {name: self.cleaned_data[name] for name in ATTRIBUTES}
        for name, score in scores.items():
            if score is None:
                raise RuleViolationError("Give it a number, or choose to roll.", name)
            SubmittedDice(score, field=name).roll(6)
        if self.cleaned_data["method"] == "assign":
            validate_assigned_scores(list(scores.values()))
        return scores


class SheetForm(RowForm[Sheet]):
    gm_only = (
        "level",
        "choices_left",
        "rests",
        *ATTRIBUTES,
        "specials",
        "focus_specials",
        "drawbacks",
        "knacks",
    )
    sections = {"weapon": "Equipment", "level": "Numbers", "specials": "Specials and drawbacks"}
    field_order = ["descriptor", "focus", "weapon", "weapon_name", "armor", "shins"]
    CHARACTER_FIELDS = ("descriptor", "focus", "shins")

    descriptor = _build_name_field("Adjective")
    focus = _build_name_field("Verb")
    shins = forms.IntegerField(min_value=0, max_value=MAX_AMOUNT)

    class Meta:
        model = Sheet
        fields = [
            "weapon", "weapon_name", "armor", "level", "choices_left", "rests", *ATTRIBUTES,
            "specials", "focus_specials", "drawbacks", "knacks",
        ]  # fmt: skip

    def configure_fields(self) -> None:
        super().configure_fields()
        self.initial.update({name: getattr(self.instance.character, name) for name in self.CHARACTER_FIELDS})

    def save(self, commit: bool = True) -> Sheet:
        """Validate the specials, and copy the descriptor, focus and shins to the character."""
        self.instance.build = self.instance.build.validate_specials()
        for name in self.CHARACTER_FIELDS:
            setattr(self.instance.character, name, self.cleaned_data[name])
        return self.instance


class RollForm(forms.Form):
    """A roll button on the sheet: a number of `dice`, or a starred special to `risk` or `pay` for."""

    dice = forms.IntegerField(required=False)
    risk = forms.CharField(required=False)
    pay = forms.CharField(required=False)
    faces = FacesField(label="Dice from the table")
