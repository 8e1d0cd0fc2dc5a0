"""Forms for settlements, their contents, visits and roll tables."""

from functools import partial
from typing import Any

from django import forms

from campaigns.forms.base import EditForm, GameForm, RowField, RowForm
from campaigns.forms.dice import FacesField
from campaigns.models import GameRow
from campaigns.models.fields import MAX_LINE_LENGTH
from campaigns.rules.exceptions import RuleViolationError
from communities.forms import validate_place_fields
from settlements.models import ENTRY_HELP, District, Location, Party, Settlement, Trouble, VisitLogEntry
from settlements.rules.generation import SettlementPart
from settlements.rules.house_rules import TENSION_POOL_SIZE
from settlements.rules.sizes import ABANDONED_TIER
from settlements.rules.trouble import get_track_length
from settlements.services import community_links, drafts, troubles
from settlements.services.visits import VISIT_ACTION_KINDS, SubmittedFaces, Visit


class RerollForm(forms.Form):
    locked = forms.MultipleChoiceField(choices=[(part, part) for part in SettlementPart], required=False)
    part = forms.TypedChoiceField(
        choices=[(part, part) for part in SettlementPart],
        coerce=SettlementPart,
        required=False,
        empty_value=None,
    )


class SettlementForm(RowForm[Settlement]):
    sections = {"tier": "Standing", "shift": "Story"}

    class Meta:
        model = Settlement
        fields = [
            "name", "population", "size", "leadership", "look",
            "tier", "status", "unstable",
            "shift", "notes", "gm_notes", "secret",
        ]  # fmt: skip

    def configure_fields(self) -> None:
        """Initialize the fields that a linked community overrides. A draft omits `secret`."""
        super().configure_fields()
        self.initial.update(
            {name: getattr(self.instance.place, name) for name in community_links.PLACE_FIELDS}
        )
        self.initial["tier"], self.stored_tier = self.instance.standing.tier, self.instance.tier
        if self.instance.standing.abandoned:
            self.fields["tier"].help_text = "Choosing a tier revives the place."
        if self.instance.draft:
            del self.fields["secret"]

    def clean_status(self) -> int:
        """Reject a status outside the range that the house rules allow."""
        status: int = self.cleaned_data["status"]
        try:
            troubles.validate_status(self.game, self.instance, status)
        except RuleViolationError as error:
            raise forms.ValidationError(str(error)) from None
        return status

    def clean(self) -> dict[str, Any]:
        """Validate the population and secrecy against the linked community, if there is one."""
        cleaned = super().clean()
        if self.instance.community:
            validate_place_fields(self, self.instance.community)
        return cleaned

    def save(self, commit: bool = True) -> Settlement:
        """Save, copy shared fields to a linked community, and apply abandonment or revival."""
        settlement = self.instance
        for name in community_links.PLACE_FIELDS:
            setattr(settlement.place, name, getattr(settlement, name))
        settlement.tier = self.stored_tier
        community_links.set_tier(self.game, settlement, self.cleaned_data["tier"])
        if settlement.standing.abandoned and self.initial["tier"] != ABANDONED_TIER and not self.is_new:
            troubles.record_abandonment(self.game, settlement)
        return super().save(commit)


class DistrictForm(RowForm[District]):
    class Meta:
        model = District
        fields = ["text", "capacity"]
        labels = {"text": "Venture"}

    def configure_fields(self) -> None:
        """Make the venture optional for a new district."""
        super().configure_fields()
        if self.is_new:
            self.fields["text"].required = False
            self.fields["text"].help_text = f"Leave it empty to roll one. {ENTRY_HELP}"

    def save(self, commit: bool = True) -> District:
        """Save the district, rolling its venture if that was left empty."""
        self.instance.text = self.instance.text or drafts.roll_venture(self.game, self.instance.settlement)
        return super().save(commit)


class LocationForm(RowForm[Location]):
    class Meta:
        model = Location
        fields = ["text", "district", "kind", "table", "secret"]

    def list_related_choices(self, name: str, model: type[GameRow]) -> list[District]:
        """Return the districts of the location's settlement."""
        return self.game.where(District, settlement=self.instance.settlement)

    def save(self, commit: bool = True) -> Location:
        """Save the location and, if it has become secret, make its trouble secret too."""
        # Its trouble has the same text, so hide that too.
        if self.instance.secret and not self.initial["secret"]:
            for trouble in self.game.where(Trouble, location=self.instance):
                trouble.secret = True
        return super().save(commit)


class TroubleForm(RowForm[Trouble]):
    class Meta:
        model = Trouble
        fields = ["text", "marks", "helped", "secret"]

    def clean_marks(self) -> int:
        """Reject an increase of `marks` that would fill the trouble's track."""
        marks: int = self.cleaned_data["marks"]
        length = get_track_length(self.instance.settlement.tier, self.game.get_rule_value)
        if marks >= length and marks > self.instance.marks:
            raise forms.ValidationError(
                f"The track fills at {length}. Set up to {length - 1}, then use Impede."
            )
        return marks

    def save(self, commit: bool = True) -> Trouble:
        """Save the trouble and, if it has become secret, make its location secret too."""
        # Its location has the same text, so hide that too.
        if self.instance.secret and not self.initial["secret"] and self.instance.location:
            self.instance.location.secret = True
        return super().save(commit)


class PartyForm(RowForm[Party]):
    class Meta:
        model = Party
        fields = ["tension", "fatigue"]

    def clean_tension(self) -> int:
        """Reject a number of dice that would fill the Tension Pool."""
        tension: int = self.cleaned_data["tension"]
        if tension >= (size := self.game.get_rule_value(TENSION_POOL_SIZE)):
            raise forms.ValidationError(f"The pool empties at {size} dice, so it holds up to {size - 1}.")
        return tension


class VisitActionForm(GameForm):
    deed = forms.ChoiceField(
        choices={key: kind.default_description for key, kind in VISIT_ACTION_KINDS.items()}
    )
    action = forms.CharField(label="What do they do?", max_length=MAX_LINE_LENGTH, required=False)
    tension = FacesField(label="Tension Pool (d6s)")
    location = FacesField(label="Location (2d6)")
    complication = FacesField(label="Complication (d12)")

    def __init__(self, *args: Any, visit: Visit) -> None:
        self.visit = visit
        super().__init__(*args, game=visit.game)

    def configure_fields(self) -> None:
        """Add the district to explore, preselecting the first with undiscovered locations."""
        districts = self.game.where(District, settlement=self.visit.settlement)
        self.fields["district"] = RowField(
            self.game, District, districts, empty="The outskirts", label="Where to explore"
        )
        location_districts = [location.district for location in self.game.all(Location)]
        self.initial["district"] = next(
            (row for row in districts if location_districts.count(row) < row.capacity), None
        )

    @property
    def submitted_faces(self) -> SubmittedFaces:
        """The results of physical dice that the GM entered."""
        data = self.cleaned_data
        return SubmittedFaces(data["tension"], data["complication"], data["location"])

    def save(self) -> VisitLogEntry:
        """Perform the chosen action, and return its log entry."""
        data = self.cleaned_data
        kind = VISIT_ACTION_KINDS[data["deed"]]
        description, perform = kind.default_description, kind.perform
        if kind.takes_district:
            description += f" {data['district'] or 'the outskirts'}"
            perform = partial(perform, district=data["district"])
        return perform(self.visit, action=data["action"] or description, submitted_faces=self.submitted_faces)


class RollTableForm(EditForm):
    entries = forms.CharField(
        required=False,
        widget=forms.Textarea(attrs={"rows": 24}),
        help_text="One entry a line, all equally likely. Put a headline before a colon. "
        "Empty the box to go back to the starter entries.",
    )
