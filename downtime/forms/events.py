"""Forms for events, their resolutions, festivals and the d100 event table."""

from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.forms.base import EditForm, GameForm, RowField, RowForm
from campaigns.models import GameRow
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import get_sort_key
from characters.models import Character
from communities.models import Community, Standing
from communities.services.allegiance import list_community_characters
from communities.services.damage import FINAL_FATES
from downtime import catalogue
from downtime.events import lifecycle, roll_table
from downtime.models import Event, Festival
from downtime.rules.events import roll_ranges
from downtime.rules.events.kinds import Party


def _list_kind_choices(game: Game) -> list[tuple[str, str]]:
    kinds = sorted(catalogue.get_event_kinds(game).values(), key=lambda kind: get_sort_key(kind.name))
    return [(kind.key, kind.name) for kind in kinds]


class EventKindForm(GameForm):
    def configure_fields(self) -> None:
        """Add the choice of event kind."""
        self.fields["kind"] = forms.ChoiceField(label="Event", choices=_list_kind_choices(self.game))


class NewEventForm(GameForm):
    def configure_fields(self) -> None:
        """Add the choices of event kind (empty to roll one) and of community."""
        choices = [("", "Roll on the table"), *_list_kind_choices(self.game)]
        self.fields["kind"] = forms.ChoiceField(label="Event", choices=choices, required=False)
        ranked = [c for c in self.game.where(Community, is_base=False) if c.fate not in FINAL_FATES]
        ranked.sort(key=lambda community: community.standing != Standing.FOSTERED)
        self.fields["community"] = RowField(self.game, Community, ranked)


class EventForm(RowForm[Event]):
    class Meta:
        model = Event
        fields = ["name", "cause", "story", "gm_notes", "neighbour", "champion", "secret"]

    def configure_fields(self) -> None:
        """Offer the causes that fit the event, and add `days` if it has a countdown."""
        super().configure_fields()
        kind = catalogue.get_event_kind(self.game, self.instance)
        # An open event has entered its cause's first stage, so only causes with that stage still fit.
        first_stage = kind.get_cause(self.instance.cause).stage
        choices = [
            (index, cause.text)
            for index, cause in enumerate(kind.causes)
            if self.instance.draft or cause.stage == first_stage
        ]
        self.fields["cause"] = forms.TypedChoiceField(
            label=kind.cause_label,
            choices=choices,
            coerce=int,
            help_text="Only GMs see it.",
        )
        if len(choices) == 1:
            del self.fields["cause"]
        if self.instance.due is not None:
            self.fields["days"] = forms.IntegerField(
                label="Days left on its countdown", min_value=1, max_value=100_000
            )
            if supply := catalogue.get_event_stage(self.game, self.instance).supply:
                self.fields["days"].help_text = f"Days of {supply} in store come on top of these."
            self.initial["days"] = max(1, self.instance.due - self.game.today)

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return every row of `model` except the event's own community."""
        return [row for row in self.game.all(model) if row is not self.instance.community]

    def save(self, commit: bool = True) -> Event:
        """Set the due day from `days`, and copy the name and secrecy to the event's modifiers."""
        if "days" in self.cleaned_data:
            self.instance.due = self.game.today + self.cleaned_data["days"]
        lifecycle.sync_modifiers(self.game, self.instance)
        return self.instance


class ResolutionPartyForm(GameForm):
    """Selects the neighbour or the PC who benefits from a resolution."""

    def __init__(self, *args: Any, event: Event, party: Party, **kwargs: Any) -> None:
        self.event, self.party = event, party
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        """Add a choice of neighbour or of PC, depending on `party`."""
        game, event = self.game, self.event
        if self.party is Party.NEIGHBOUR:
            others = [c for c in game.where(Community, is_base=False) if c is not event.community]
            initial = event.neighbour or game.first(Community, standing=Standing.NEIGHBOUR)
            self.fields["neighbour"] = RowField(
                game, Community, others, empty="One that is not listed", label="With", initial=initial
            )
        else:
            pcs = list_community_characters(game, event.community)
            self.fields["champion"] = RowField(
                game, Character, pcs, empty="" if pcs else "Nobody", label="Follows", initial=event.champion
            )

    def save(self) -> None:
        """Store the selected row as the event's `neighbour` or `champion`."""
        setattr(self.event, self.party, self.cleaned_data[self.party])


class FestivalForm(RowForm[Festival]):
    class Meta:
        model = Festival
        fields = ["name", "secret"]

    def save(self, commit: bool = True) -> Festival:
        """Copy the festival's edited name and secrecy to its modifiers."""
        lifecycle.sync_modifiers(self.game, self.instance)
        return self.instance


class RollRangeField(forms.CharField):
    """Validates a d100 range, and normalises its text."""

    def clean(self, value: Any) -> str:
        """Validate a d100 range, and return it in its normal form, such as "01–03"."""
        try:
            return roll_ranges.format_range(roll_ranges.parse_range(super().clean(value)))
        except RuleViolationError as refusal:
            raise forms.ValidationError(str(refusal)) from None


class EventTableForm(EditForm):
    def configure_fields(self) -> None:
        """Add a d100 range field for each event kind."""
        self.kinds = catalogue.get_event_kinds(self.game)
        for key, roll_range in roll_table.get_roll_table(self.game).items():
            self.fields[key] = RollRangeField(label=self.kinds[key].name, required=False, max_length=20)
            self.initial[key] = roll_ranges.format_range(roll_range)

    def save(self) -> None:
        """Store each event kind's d100 range, as an override if it is not the default."""
        for key, kind in self.kinds.items():
            roll_table.set_roll_range(self.game, kind, roll_ranges.parse_range(self.cleaned_data[key]))
