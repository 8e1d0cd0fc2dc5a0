"""Forms for advancing game time, its schedule, and chronicle entries and search."""

from functools import cache
from itertools import count, takewhile
from zoneinfo import available_timezones

from django import forms
from django.http import QueryDict

from campaigns.forms.base import GameForm, RowForm
from campaigns.models import ChronicleEntry
from campaigns.models.fields import build_enum_choices
from campaigns.rules.calendar import Unit
from downtime.models import Schedule
from downtime.time.simulation import MAX_DAY


class DurationForm(GameForm):
    amount = forms.IntegerField(min_value=1, max_value=100_000, initial=3)
    unit = forms.TypedChoiceField(choices=build_enum_choices(Unit), coerce=Unit, initial=Unit.MONTH)

    def get_target_day(self) -> int:
        """Return the game day that is the entered duration after today."""
        return self.game.calendar.add_duration(
            self.game.today, self.cleaned_data["amount"], self.cleaned_data["unit"]
        )


class ConfirmAdvanceForm(forms.Form):
    since = forms.IntegerField(min_value=0, max_value=MAX_DAY)
    until = forms.IntegerField(min_value=0, max_value=MAX_DAY)
    digest = forms.CharField(max_length=64)


class DieForm(forms.Form):
    """One die of a preview. It counts as changed if `face` differs from `shown`."""

    key = forms.CharField(max_length=500)
    shown = forms.IntegerField()
    face = forms.IntegerField()


def parse_changed_dice(data: QueryDict) -> dict[str, int | None]:
    """Return the new face of each changed die by its key, or None where the input is not a number."""
    changed = {}
    for prefix in takewhile(lambda prefix: f"{prefix}-key" in data, (f"die{n}" for n in count(1))):
        # Skip validation of unchanged dice: every confirmation submits all of them.
        if data.get(f"{prefix}-face") == data.get(f"{prefix}-shown"):
            continue
        form = DieForm(data, prefix=prefix)
        form.full_clean()
        die = form.cleaned_data
        if "key" in die and die.get("face") != die.get("shown"):
            changed[die["key"]] = die.get("face")
    return changed


@cache
def _list_time_zone_choices() -> list[tuple[str, str]]:
    # The system's list also has legacy aliases and files that are not zones.
    zone_names = sorted(zone for zone in available_timezones() if "/" in zone and zone[0].isupper())
    return [(zone, zone.replace("_", " ")) for zone in ("UTC", *zone_names)]


class ScheduleForm(forms.ModelForm[Schedule]):
    zone = forms.ChoiceField(label="Time zone", choices=_list_time_zone_choices)

    class Meta:
        model = Schedule
        fields = ["amount", "unit", "every", "weekday", "at", "zone"]
        widgets = {"at": forms.TimeInput({"type": "time"}, "%H:%M")}


class ChronicleEntryForm(RowForm[ChronicleEntry]):
    class Meta:
        model = ChronicleEntry
        fields = ["text", "secret"]
        labels = {"text": "What happened"}


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
