"""Forms that roll a group check, a First Impression or a Recruitment Check."""

from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowField
from campaigns.forms.dice import FacesField
from campaigns.models.fields import MAX_LINE_LENGTH, build_enum_choices
from campaigns.rules.dice import Dice
from campaigns.rules.dice_input import build_submitted_dice
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list, format_signed
from morale.forms.fields import build_skill_field
from morale.models import Person
from morale.models.groups import MAX_MODIFIER
from morale.rules.departures import Bond
from morale.rules.recruitment import APPROACHES
from morale.rules.talents import Attribute
from morale.services.membership import list_speakers
from morale.services.recruitment import Interaction


def _format_skills(person: Person) -> str:
    return format_list(f"{skill} {format_signed(level)}" for skill, level in person.skills.items())


class RollForm(GameForm):
    """A roll for which a GM may enter dice.

    `attempt` is the roll count, so a repeated submission is rejected.
    """

    def __init__(self, *args: Any, attempt: int = 0, **kwargs: Any) -> None:
        self.attempt = attempt
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        self.fields["attempt"] = forms.IntegerField(widget=forms.HiddenInput, initial=self.attempt)
        if self.game.is_gm:
            self.fields["faces"] = FacesField(
                label="Dice from the table", help_text="Such as 3 5. Leave it empty to roll here."
            )

    def get_entered_dice(self) -> Dice | None:
        """Return the 2d6 that a GM entered, or None. Raise if the submission is a repeat."""
        if self.cleaned_data["attempt"] != self.attempt:
            raise RuleViolationError("That has just been rolled. The chronicle says how it fell.")
        return build_submitted_dice(self.cleaned_data.get("faces", ()), 2, "faces")

    def format_summary(self, summary: str) -> str:
        """Return `summary`, with a note appended if the dice were entered and not rolled."""
        return f"{summary} (dice typed in)" if self.cleaned_data.get("faces") else summary


class RallyForm(RollForm):
    def __init__(self, *args: Any, leaders: list[Person], **kwargs: Any) -> None:
        self.leaders = leaders
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        self.fields["leader"] = RowField(self.game, Person, self.leaders)
        super().configure_fields()


class MeetingForm(RollForm):
    def __init__(self, *args: Any, npc: Person, **kwargs: Any) -> None:
        self.npc = npc
        super().__init__(*args, attempt=npc.offers_heard, **kwargs)

    def configure_fields(self) -> None:
        game = self.game
        self.speakers = list_speakers(game, self.npc)
        if not self.speakers:
            raise RuleViolationError("It takes a PC to do that. Make a character first.")
        self.fields["speaker"] = RowField(game, Person, self.speakers, label="Who speaks")
        self.fields["attribute"] = forms.ChoiceField(
            choices=build_enum_choices(Attribute), initial=Attribute.INFLUENCE
        )
        self.fields["skill"] = build_skill_field(
            game, required=False, help_text=self._describe_speaker_skills()
        )
        if game.is_gm:
            self.fields["modifier"] = forms.IntegerField(
                label="Your modifier", min_value=-MAX_MODIFIER, max_value=MAX_MODIFIER, required=False
            )
        super().configure_fields()

    def _describe_speaker_skills(self) -> str:
        """Return help text that lists each speaker's skills.

        It is empty for a GM, who has too many speakers.
        """
        return " ".join(
            f"{speaker} has {_format_skills(speaker)}."
            for speaker in self.speakers
            if speaker.skills and not self.game.is_gm
        )

    def build_interaction(self) -> Interaction:
        """Return the interaction that the valid fields describe, with defaults for the others."""
        self.is_valid()
        values = getattr(self, "cleaned_data", {})
        return Interaction(
            values.get("speaker") or self.speakers[0],
            self.npc,
            Attribute(values.get("attribute", Attribute.INFLUENCE)),
            values.get("skill", ""),
            values.get("modifier") or 0,
        )


class RecruitForm(MeetingForm):
    approach = forms.TypedChoiceField(
        label="Recruit as a",
        choices=[(bond.value, f"{bond.capitalize()}, with {offer}") for bond, offer in APPROACHES.items()],
        coerce=Bond,
        initial=Bond.COHORT,
        widget=forms.RadioSelect,
    )
    pitch = forms.CharField(label="The goal, threat or vision", max_length=MAX_LINE_LENGTH, required=False)
