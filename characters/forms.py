"""Forms for characters, their belongings, checks and XP awards."""

from typing import Any
from uuid import UUID

from django import forms

from campaigns.forms.base import CollapsedSection, GameForm, RowForm, build_row_form_class
from campaigns.models import DESTINY
from campaigns.models.fields import build_enum_choices
from campaigns.rules.text_normalization import normalize_name
from campaigns.services import memberships
from characters.models import CYPHER, Ability, Character, Follower, Item, KnownPlan, Skill
from characters.rules.checks import MAX_ASSETS, Check, Pool
from characters.rules.types import Type, get_numenera_skill
from characters.services import checks, roster

MAX_INITIAL_COST = 200
CONCEPT_FIELDS = ["type", "descriptor", "focus"]
STAT_FIELDS = [
    "tier",
    "effort",
    "xp",
    "shins",
    "armor_weight",
    "might",
    "might_edge",
    "speed",
    "speed_edge",
    "intellect",
    "intellect_edge",
]


class CharacterForm(RowForm[Character]):
    gm_only = ("gm_notes", "player_id")
    sections = {"tier": "Numbers", "might": "Pools", "present": "At the table"}

    class Meta:
        model = Character
        fields = ["name", *CONCEPT_FIELDS, *STAT_FIELDS, "present", "player_id", "notes", "gm_notes"]

    def configure_fields(self) -> None:
        """Add the player field, and remove the Cypher stat fields if they do not apply."""
        self.fields["player_id"] = forms.TypedChoiceField(
            label="Player",
            choices=[
                ("", "Nobody yet"),
                *((membership.pk, str(membership)) for membership in memberships.list_members(self.game)),
            ],
            coerce=UUID,
            empty_value=None,
            required=False,
        )
        super().configure_fields()
        if not (self.instance.system == CYPHER and self.game.is_rule_set_enabled(DESTINY)):
            for name in CONCEPT_FIELDS + STAT_FIELDS:
                del self.fields[name]
        elif self.is_new:
            self.fold = CollapsedSection("descriptor", "The rest of the sheet, now or later")
            # There is no default type, because the type changes the community's stats.
            self.initial["type"] = ""
            self.fields["type"] = forms.ChoiceField(
                choices=[("", "Choose a type"), *build_enum_choices(Type)]
            )

    def save(self, commit: bool = True) -> Character:
        """Create the character, or update its starting skills and `practice_xp` after an edit."""
        if self.is_new:
            return roster.create_character(self.game, self.instance)
        if self.game.is_gm and self.instance.xp > self.initial["xp"]:
            self.instance.practice_xp = 0
        roster.update_starting_skills(self.game, self.instance, self.initial["type"])
        return self.instance


class SkillForm(RowForm[Skill]):
    class Meta:
        model = Skill
        fields = ["name", "level", "counts_as"]
        help_texts = {"counts_as": "The numenera skill that the rules take it for, whatever its name."}

    def configure_fields(self) -> None:
        """Preselect the numenera skill that this skill counts as."""
        super().configure_fields()
        self.initial["counts_as"] = self.instance.numenera_skill

    def clean(self) -> dict[str, Any]:
        """Derive `counts_as` from the name, and reject a skill that the character already has."""
        cleaned_data, character = super().clean(), self.instance.character
        if "name" not in cleaned_data:
            return cleaned_data
        cleaned_data["counts_as"] = get_numenera_skill(cleaned_data["name"]) or cleaned_data.get(
            "counts_as", ""
        )
        other_skills = [
            skill for skill in self.game.where(Skill, character=character) if skill is not self.instance
        ]
        if any(normalize_name(skill.name) == normalize_name(cleaned_data["name"]) for skill in other_skills):
            message = f"{character} has that skill already. Edit that one."
            self.add_error("name", forms.ValidationError(message, code="duplicate_skill"))
        elif cleaned_data["counts_as"] and any(
            skill.numenera_skill == cleaned_data["counts_as"] for skill in other_skills
        ):
            message = f"Another of {character}'s skills counts as that. Edit that one."
            self.add_error("counts_as", forms.ValidationError(message, code="duplicate_skill"))
        return cleaned_data


class KnownPlanForm(RowForm[KnownPlan]):
    class Meta:
        model = KnownPlan
        fields = ["name", "level"]
        help_texts = {"level": "A plan from the library keeps the library’s level."}

    def save(self, commit: bool = True) -> KnownPlan:
        """Save the plan, and unlink it from its library plan if it was renamed."""
        if normalize_name(self.instance.name) != normalize_name(self.initial["name"]):
            self.instance.plan_key = ""
        return super().save()


BELONGING_FORMS: dict[str, type[RowForm[Any]]] = {
    "skills": SkillForm,
    "abilities": build_row_form_class(Ability, "name", "trained", "notes"),
    "items": build_row_form_class(Item, "name", "kind", "level", "quantity", "notes"),
    "followers": build_row_form_class(Follower, "name", "level", "extra_modifications", "modifications"),
    "plans": KnownPlanForm,
}


class CheckForm(GameForm):
    difficulty = forms.IntegerField(min_value=0, max_value=10, initial=3)
    assets = forms.IntegerField(min_value=0, initial=0)
    effort = forms.IntegerField(min_value=0, initial=0)
    pool = forms.TypedChoiceField(choices=[(pool, pool.capitalize()) for pool in Pool], coerce=Pool)
    initial_cost = forms.IntegerField(min_value=0, max_value=MAX_INITIAL_COST, initial=0, required=False)

    def __init__(self, *args: Any, character: Character, **kwargs: Any) -> None:
        self.character = character
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        """Add the character's skills as choices, and set the maximum assets and Effort."""
        game, character = self.game, self.character
        skills = [
            *game.where(Skill, character=character),
            *game.where(Ability, character=character, trained=True),
        ]
        names = [*(skill.name for skill in skills), *checks.list_extra_skills(game, character)]
        labels = {name: name for name in names}
        if character.system == CYPHER:
            levels = {name: checks.get_skill_level(game, character, name) for name in names}
            names_by_level = sorted(levels, key=lambda name: -levels[name])
            labels = {name: f"{Skill.LEVELS[levels[name]]}: {name}" for name in names_by_level}
        choices = [("", "None"), *labels.items()]
        self.fields["skill"] = forms.ChoiceField(choices=choices, required=False)
        self.fields["assets"] = forms.IntegerField(
            min_value=0, max_value=game.get_rule_value(MAX_ASSETS), initial=0
        )
        self.fields["effort"] = forms.IntegerField(min_value=0, max_value=character.effort, initial=0)

    def clean_initial_cost(self) -> int:
        """Treat an empty `initial_cost` as 0."""
        return self.cleaned_data["initial_cost"] or 0

    def build_check(self) -> Check:
        return Check(**self.cleaned_data)


class AwardForm(GameForm):
    amount = forms.IntegerField(label="XP for each", min_value=1, max_value=100, initial=1)

    def configure_fields(self) -> None:
        """Add a checkbox for each character, all selected."""
        characters = self.game.all(Character)
        self.fields["characters"] = forms.MultipleChoiceField(
            choices=[(str(character.pk), character.name) for character in characters],
            initial=[str(character.pk) for character in characters],
            widget=forms.CheckboxSelectMultiple,
        )
