"""The campaign's and the ledger's exported fields, import validators, and excluded models."""

from typing import Annotated, Any, TypedDict

from django.apps import apps
from django.core.exceptions import ValidationError
from pydantic import Field

from campaigns.declarations.field_validators import (
    UUID_PATTERN,
    ExcludedModels,
    FieldValidators,
    build_choice_validator,
    build_type_validator,
)
from campaigns.forms.settings import CalendarForm
from campaigns.models import HistoryRow, Invite, LedgerEntry, Membership, World
from campaigns.persistence.upgrading.stored_campaign import CHANGE_LISTS
from campaigns.registry import HOUSE_RULES, RULE_SETS
from campaigns.rules.exceptions import RuleViolationError

CAMPAIGN_FIELDS = ("name", "revision", "dice_secret")
ENTRY_FIELDS = (
    "number",
    "state",
    "summary",
    "actor",
    "day",
    "made_at",
    "scheduled",
    "toggled_in",
    "toggle_index",
    *CHANGE_LISTS,
)

EXCLUDED_MODELS: ExcludedModels = {
    Invite: "Its token grants access to the campaign.",
    Membership: "The GM invites players to the imported copy.",
}


class Change(TypedDict):
    model: Annotated[str, Field(pattern=r"^[a-z0-9_]+\.[a-z0-9_]+$")]
    id: Annotated[str, Field(pattern=f"^{UUID_PATTERN.pattern}$")]
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class StoredCalendar(TypedDict, total=False):
    hours: int
    week: int
    month: int
    months: int
    year_end: int
    first_year: int
    month_names: list[str]


def _validate_calendar(stored: dict[str, Any]) -> None:
    """Raise `ValidationError` if a number in `stored` is outside the limits of `CalendarForm`."""
    for name in stored.keys() - {"month_names"}:
        try:
            CalendarForm.base_fields[name].run_validators(stored[name])
        except ValidationError as error:
            raise ValidationError(f"For “{name}”: {error.messages[0]}") from None


def _validate_house_rules(stored: dict[str, int]) -> None:
    """Raise `ValidationError` if a value in `stored` is out of range or fails its group's check."""
    for group in HOUSE_RULES:
        for rule in group.rules:
            low, high = (0, len(rule.choices) - 1) if rule.choices else (rule.low, rule.high)
            if rule.key in stored and not low <= stored[rule.key] <= high:
                raise ValidationError(f"“{rule.key}” runs from {low} to {high}, not {stored[rule.key]}.")
        try:
            if group.check:
                group.check(lambda rule: stored.get(rule.key, rule.default))
        except RuleViolationError as error:
            raise ValidationError(str(error)) from None


def _validate_rule_sets(keys: list[str]) -> None:
    for key in keys:
        build_choice_validator(lambda: [rule_set.key for rule_set in RULE_SETS])(key)


FIELD_VALIDATORS: FieldValidators = {
    (LedgerEntry, "changes"): (build_type_validator(list[Change]),),
    (LedgerEntry, "undo_changes"): (build_type_validator(list[Change]),),
    **{
        (model, "subjects"): (build_type_validator(list[str]),)
        for model in apps.get_models()
        if issubclass(model, HistoryRow)
    },
    (World, "calendar"): (build_type_validator(StoredCalendar), _validate_calendar),
    (World, "house_rules"): (build_type_validator(dict[str, int]), _validate_house_rules),
    (World, "rule_sets"): (build_type_validator(list[str]), _validate_rule_sets),
}
