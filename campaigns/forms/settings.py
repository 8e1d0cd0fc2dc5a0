"""Forms for a campaign's settings, calendar, house rules, invites and roles."""

from dataclasses import asdict
from typing import Any

from django import forms

from campaigns.forms.base import EditForm, GameForm
from campaigns.models import DESTINY, Role
from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.registry import RULE_SETS, RuleGroup
from campaigns.rules.calendar import Calendar
from campaigns.rules.house_rules import HouseRule


def build_rule_sets_field(initial: list[str]) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label="Rule sets",
        choices=[(rule_set.key, f"{rule_set.name}: {rule_set.about}") for rule_set in RULE_SETS],
        initial=initial,
        widget=forms.CheckboxSelectMultiple,
        help_text="One that is off shows nothing, and keeps its data for when it is on again.",
        error_messages={"required": "Choose at least one rule set."},
    )


class NewCampaignForm(forms.Form):
    name = forms.CharField(label="Campaign name", max_length=MAX_NAME_LENGTH)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["rule_sets"] = build_rule_sets_field([DESTINY])


class CampaignForm(EditForm):
    name = forms.CharField(label="Campaign name", max_length=MAX_NAME_LENGTH)

    def configure_fields(self) -> None:
        self.initial["name"] = self.game.campaign.name
        self.fields["rule_sets"] = build_rule_sets_field(self.game.world.rule_sets)


class CalendarForm(EditForm):
    hours = forms.IntegerField(label="Hours in a day", min_value=1, max_value=100)
    week = forms.IntegerField(label="Days in a week", min_value=1, max_value=30)
    month = forms.IntegerField(label="Days in a month", min_value=1, max_value=100)
    months = forms.IntegerField(label="Months in a year", min_value=1, max_value=30)
    year_end = forms.IntegerField(label="Year-end days", min_value=0, max_value=30)
    first_year = forms.IntegerField(label="First year", min_value=0, max_value=1_000_000)
    month_names = forms.CharField(
        required=False, max_length=1_000, widget=forms.Textarea({"rows": 4}), help_text="One on each line."
    )

    def configure_fields(self) -> None:
        calendar = self.game.calendar
        self.initial = {**asdict(calendar), "month_names": "\n".join(calendar.month_names)}

    def clean(self) -> dict[str, Any]:
        """Split `month_names` into a tuple, and require one name per month or none."""
        cleaned = super().clean()
        names = [name.strip() for name in cleaned.get("month_names", "").splitlines() if name.strip()]
        if names and len(names) != cleaned.get("months", len(names)):
            message = f"That is {len(names)} names for {cleaned['months']} months."
            self.add_error("month_names", forms.ValidationError(message, code="wrong_name_count"))
        cleaned["month_names"] = tuple(names)
        return cleaned

    def build_calendar(self) -> Calendar:
        return Calendar(**self.cleaned_data)


class HouseRulesForm(EditForm):
    def __init__(self, *args: Any, group: RuleGroup, **kwargs: Any) -> None:
        self.group = group
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        for rule in self.group.rules:
            self.fields[rule.key] = self._build_field(rule)
            self.initial[rule.key] = self.game.get_rule_value(rule)

    @staticmethod
    def _build_field(rule: HouseRule) -> forms.Field:
        default = rule.choices[rule.default] if rule.choices else rule.default
        texts: dict[str, Any] = {"label": rule.label, "help_text": f"{rule.help} Default: {default}.".strip()}
        if rule.choices:
            return forms.TypedChoiceField(choices=list(enumerate(rule.choices)), coerce=int, **texts)
        return forms.IntegerField(min_value=rule.low, max_value=rule.high, **texts)

    @property
    def rules(self) -> list[tuple[HouseRule, forms.BoundField]]:
        """Each rule of the group, paired with its field."""
        return [(rule, self[rule.key]) for rule in self.group.rules]

    def save(self) -> None:
        """Store the values that differ from their defaults in the world, and run the group's check."""
        stored = self.game.world.house_rules
        for rule in self.group.rules:
            # Only overrides are stored, so a corrected default applies to every campaign that has none.
            stored.pop(rule.key, None)
            if self.cleaned_data[rule.key] != rule.default:
                stored[rule.key] = self.cleaned_data[rule.key]
        if self.group.check:
            self.group.check(self.game.get_rule_value)


class InviteForm(GameForm):
    role = forms.ChoiceField(label="Joins as", choices=[Role.choices[2], Role.choices[1]])
    days = forms.TypedChoiceField(
        label="Expires after", choices=[(1, "1 day"), (7, "7 days"), (30, "30 days")], coerce=int, initial=7
    )


class RoleForm(GameForm):
    role = forms.ChoiceField(choices=Role.choices)
