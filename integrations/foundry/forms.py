"""Forms that upload Foundry actor files and choose each actor's import options."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from campaigns.forms.base import GameForm
from campaigns.models.fields import build_enum_choices
from campaigns.persistence.game import Game
from characters.rules.types import NUMENERA_SKILLS, Type
from integrations.foundry import matching
from integrations.foundry.actors import Actor
from integrations.foundry.matching import ImportOptions, TargetRow
from integrations.foundry.parsing.actor_files import MAX_ACTOR_COUNT, MAX_UPLOAD_BYTES
from integrations.importing.text import build_match_key
from integrations.importing.uploads import MEGABYTE


class MultipleFileInput(forms.FileInput):
    allow_multiple_selected = True


class MultipleFileField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile[Any]]:
        """Validate each uploaded file, and return them as a list."""
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class ActorUploadForm(forms.Form):
    file = MultipleFileField(
        label="Actor files",
        widget=MultipleFileInput({"accept": ".json,application/json"}),
        help_text=f"Up to {MAX_ACTOR_COUNT} actors and {MAX_UPLOAD_BYTES // MEGABYTE} MB at a time.",
    )


class ImportOptionsForm(GameForm):
    """The import options of one actor. While it is unbound, its initial values apply."""

    def __init__(self, *args: Any, actor: Actor, matched_row: TargetRow | None, **kwargs: Any) -> None:
        self.actor, self.matched_row = actor, matched_row
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        """Add the destination field, and a PC's type and skill fields or else the secret flag."""
        actor = self.actor
        destinations = matching.build_destination_choices(self.game, actor, self.matched_row)
        self.fields["place"] = forms.ChoiceField(
            label="Import as", choices=[*destinations.items()], initial=next(iter(destinations))
        )
        if actor.kind != "pc":
            self.fields["secret"] = forms.BooleanField(
                label="If it is new, keep it from players", required=False, initial=actor.kind == "npc"
            )
            return
        base = matching.get_merge_base(self.game, self.matched_row)
        self.fields["type"] = forms.ChoiceField(
            choices=build_enum_choices(Type),
            initial=matching.guess_character_type(actor, self.matched_row, base).value,
        )
        guessed_skills = matching.guess_numenera_skills(actor, base)
        for skill in NUMENERA_SKILLS if actor.skills else ():
            self.fields[build_match_key(skill)] = forms.ChoiceField(
                label=f"Which skill is {skill.lower()}?",
                choices=[("", "None of them"), *((name, name) for name in actor.skills)],
                initial=guessed_skills.get(skill, ""),
                required=False,
            )

    def get_import_options(self) -> ImportOptions:
        """Return the submitted options if the form is valid, and otherwise the initial ones."""
        submitted_values = self.cleaned_data if self.is_valid() else {}
        values = {name: submitted_values.get(name, field.initial) for name, field in self.fields.items()}
        skills = {skill: name for skill in NUMENERA_SKILLS if (name := values.get(build_match_key(skill)))}
        return ImportOptions(values["place"], values.get("type", ""), skills, values.get("secret", False))


def build_options_forms(game: Game, actors: list[Actor], data: QueryDict | None) -> list[ImportOptionsForm]:
    """Return an `ImportOptionsForm` for each of `actors`, given the existing row that it matches."""
    matches = zip(actors, matching.match_actors(game, actors), strict=True)
    return [
        ImportOptionsForm(data, game=game, actor=actor, matched_row=row, prefix=f"actor{index}")
        for index, (actor, row) in enumerate(matches)
    ]
