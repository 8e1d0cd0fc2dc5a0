"""Forms for a named person: their details, ratings, training and CDP."""

from collections.abc import Iterable
from typing import Any
from zlib import crc32

from django import forms

from campaigns.forms.base import EditForm, GameForm, RowForm
from campaigns.models import GameRow
from campaigns.models.fields import MAX_AMOUNT, build_enum_choices
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_signed
from campaigns.rules.text_normalization import get_sort_key
from morale.forms.fields import DatalistInput, build_skill_field
from morale.models import Person
from morale.rules.apprentices import COMPLICATIONS, MOTIVATIONS, SUGGESTED_PROFESSIONS
from morale.rules.departures import Bond
from morale.rules.roles import Role
from morale.rules.talents import ATTRIBUTE_SCALE, SKILL_SCALE, Attribute, RatingScale
from morale.rules.worksheet import SUPPLY_ROLES
from morale.services import apprentices, membership

NEW_SKILL_SLOTS = 3
MEMBERSHIP_FIELDS = ("group", "role", "leads")
BIOGRAPHY_FIELDS = ("name", "profession", "background", "gm_notes")
OPTIONAL_CHOICES = {
    "role": [("", "No role"), *build_enum_choices(Role)],
    "pitches_in": [("", "Neither"), *build_enum_choices(SUPPLY_ROLES)],
}
SUGGESTIONS = {"profession": SUGGESTED_PROFESSIONS, "motivation": MOTIVATIONS, "complication": COMPLICATIONS}


class PersonForm(RowForm[Person]):
    gm_only = (
        "group",
        "bond",
        "commitment",
        "leads",
        "would_serve",
        "motivation",
        "complication",
        "secret",
        "gm_notes",
    )

    class Meta:
        model = Person
        fields = (
            *("name", "profession", "motivation", "complication", "background"),
            *("group", "bond", "commitment", "role", "pitches_in", "leads", "would_serve"),
            *("secret", "gm_notes"),
        )
        labels = {"commitment": "Stays", "would_serve": "Willing to be the apprentice of"}
        help_texts = {
            "group": "Leave someone out of any group for the players to recruit.",
            "pitches_in": "They then make that check in place of the NPCs.",
        }

    def configure_fields(self) -> None:
        person = self.instance
        self.was_in = None if self.is_new else person.group
        self.fields = {
            name: field for name, field in self.fields.items() if name in self._get_applicable_field_names()
        }
        super().configure_fields()
        for name in SUGGESTIONS.keys() & self.fields.keys():
            self.fields[name].widget = DatalistInput(SUGGESTIONS[name])
        for name, choices in OPTIONAL_CHOICES.items():
            if isinstance(field := self.fields.get(name), forms.ChoiceField):
                field.choices = choices
        if "name" in self.fields:
            self.fields["name"].required = True
        if self.is_new and person.group and person.group.unnamed:
            self.fields["from_crowd"] = forms.BooleanField(
                label="Was one of the unnamed until now", required=False
            )
            self.order_fields(["name", "from_crowd"])

    def _get_applicable_field_names(self) -> tuple[str, ...]:
        if self.instance.is_pc:
            return (*MEMBERSHIP_FIELDS, "pitches_in")
        if self.is_new and self.instance.group is None:
            return (*BIOGRAPHY_FIELDS, "secret")
        if self.instance.master_id:
            return (*BIOGRAPHY_FIELDS, *MEMBERSHIP_FIELDS, "motivation", "complication", "pitches_in")
        return (*BIOGRAPHY_FIELDS, *MEMBERSHIP_FIELDS, "bond", "commitment", "would_serve", "secret")

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the PCs for `would_serve`, and the default choices for any other field."""
        if name == "would_serve":
            return [person for person in self.game.all(Person) if person.is_pc]
        return super().list_related_choices(name, model)

    def save(self, commit: bool = True) -> Person:
        """Validate secrecy, apply any change of group membership, and save the person."""
        person, group = self.instance, self.instance.group
        if group and person.secret and not group.is_secret:
            raise RuleViolationError(
                f"The players can count the people of {group}, so none of them can be secret.",
                "secret",
                code="secret_member",
            )
        if group and person.patron and group.is_secret and group != self.was_in:
            raise RuleViolationError(
                f"{group} is a secret from the players, so {person} cannot join it.",
                "group",
                code="secret_group",
            )
        if group is None and self.was_in:
            person.secret = person.secret or self.was_in.is_secret
            membership.move_person(person, None)
        elif group is None:
            person.role, person.pitches_in, person.leads = "", "", False
        elif group != self.was_in:
            person.departure = None
        if self.is_new:
            membership.check_named_people_limit(self.game)
        if group and self.cleaned_data.get("from_crowd"):
            membership.take_unnamed_member(group, Bond(person.bond))
        return super().save()


class TalentsForm(EditForm):
    def __init__(self, *args: Any, person: Person, **kwargs: Any) -> None:
        self.person = person
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        for attribute in Attribute:
            self.fields[attribute] = self._build_level_field(
                ATTRIBUTE_SCALE, initial=getattr(self.person, attribute)
            )
        # Field names derive from the skill and not its index, so that a concurrent edit cannot shift them.
        self.known = {
            f"skill_{crc32(skill.encode()):x}": skill
            for skill in sorted(self.person.skills, key=get_sort_key)
        }
        for name, skill in self.known.items():
            self.fields[name] = self._build_level_field(
                SKILL_SCALE, label=skill, initial=self.person.skills[skill], required=False
            )
        for slot in range(NEW_SKILL_SLOTS):
            self.fields[f"new_skill_{slot}"] = build_skill_field(self.game, label="Skill", required=False)
            self.fields[f"new_level_{slot}"] = self._build_level_field(
                SKILL_SCALE, label="Level", initial=1, required=False
            )

    def _build_level_field(self, scale: RatingScale, **options: Any) -> forms.IntegerField:
        get_rule_value = self.game.get_rule_value
        return forms.IntegerField(
            min_value=get_rule_value(scale.lowest), max_value=get_rule_value(scale.highest), **options
        )

    def get_attribute_fields(self) -> list[forms.BoundField]:
        return [self[attribute] for attribute in Attribute]

    def get_skill_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.known]

    def get_new_skill_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"new_skill_{slot}"], self[f"new_level_{slot}"]) for slot in range(NEW_SKILL_SLOTS)]

    def save(self) -> str:
        """Store the attribute and skill levels, and return a summary. Level 0 removes a skill."""
        person, values = self.person, self.cleaned_data
        for attribute in Attribute:
            setattr(person, attribute, values[attribute])
        levels = [(skill, values[name]) for name, skill in self.known.items() if name in self.data]
        levels += [(values[skill.name], values[level.name]) for skill, level in self.get_new_skill_fields()]
        for skill, level in levels:
            if skill and level:
                apprentices.set_skill(person, skill, level)
            else:
                person.skills.pop(skill, None)
        return f"Edited {person}'s attributes and skills"


class SkillForm(GameForm):
    def configure_fields(self) -> None:
        self.fields["skill"] = build_skill_field(self.game)


class TrainingForm(GameForm):
    def __init__(self, *args: Any, master: Person, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [
            (skill, f"{skill}, to {format_signed(master.skills[skill] - 1)}")
            for skill in sorted(master.skills, key=get_sort_key)
        ]
        self.fields["skill"] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)


class PointsForm(GameForm):
    amount = forms.IntegerField(label="CDP", min_value=1, max_value=MAX_AMOUNT, initial=1)
