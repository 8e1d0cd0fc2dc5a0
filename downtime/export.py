"""Import validators of tasks and events, and the export of the schedule, which is not a game row."""

from datetime import time
from typing import Any
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError

from campaigns.declarations.field_validators import (
    UUID_PATTERN,
    FieldValidators,
    build_choice_validator,
    build_type_validator,
)
from campaigns.models import Campaign
from campaigns.persistence.changes import Values
from campaigns.rules.house_rules import get_default_rule_value
from downtime.models import Event, EventRange, Schedule, Task
from downtime.models.custom import parse_custom_serial
from downtime.rules import house_rules
from downtime.rules.events import build_event_kinds
from downtime.rules.tasks import TASK_KINDS
from downtime.rules.tasks.kinds import Choice, Number, OneOf, Pick
from downtime.task_queue.choice_options import SOURCE_MODELS
from downtime.time import scheduled_advance

SCHEDULE_FIELDS = ("amount", "unit", "every", "weekday", "at", "zone")


def export_schedule(campaign: Campaign) -> Values | None:
    """Return the settings of the campaign's recurring advance, or None if it has none."""
    values: Values | None = Schedule.objects.filter(campaign=campaign).values(*SCHEDULE_FIELDS).first()
    return values


def import_schedule(campaign: Campaign, values: Values) -> None:
    """Create the schedule paused, so that an imported campaign does not advance by itself."""
    schedule = Schedule(campaign=campaign, **{**values, "at": time.fromisoformat(values["at"])})
    scheduled_advance.start_schedule(schedule)
    schedule.paused = "This campaign was imported."
    schedule.save(update_fields=["paused"])


def _validate_task_kind(key: str) -> None:
    if key not in TASK_KINDS and parse_custom_serial(key) is None:
        raise ValidationError("This release has no such kind of task.")


def _validate_event_kind(key: str) -> None:
    if (
        key not in build_event_kinds(house_rules.get_event_amounts(get_default_rule_value))
        and parse_custom_serial(key) is None
    ):
        raise ValidationError("This release has no such kind of event.")


def _validate_task_choices(values: dict[str, Any]) -> None:
    for name, value in values.items():
        definitions = [
            choice for kind in TASK_KINDS.values() for choice in kind.choices if choice.name == name
        ]
        if definitions and not any(_is_valid_choice(value, choice) for choice in definitions):
            raise ValidationError(f"“{name}” cannot be {value!r:.60}.")


def _is_valid_choice(value: str | int, choice: Choice) -> bool:
    match choice:
        case Number():
            return isinstance(value, int) and choice.low <= value <= choice.high
        case OneOf():
            return value in dict(choice.options)
        case Pick() if choice.source in SOURCE_MODELS:
            return value == "" or bool(UUID_PATTERN.fullmatch(str(value)))
    return isinstance(value, str)


FIELD_VALIDATORS: FieldValidators = {
    (Task, "kind"): (_validate_task_kind,),
    (Task, "choices"): (build_type_validator(dict[str, str | int]), _validate_task_choices),
    (Event, "kind"): (_validate_event_kind,),
    (EventRange, "kind"): (_validate_event_kind,),
    (Schedule, "zone"): (build_choice_validator(available_timezones),),
}
