"""Conversion and validation of the values that the ledger stores, and three-way merges of JSON values."""

from copy import deepcopy
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator

from campaigns.models import Row
from campaigns.persistence.changes import Values, get_tracked_fields


class UnmergeableError(Exception):
    """An entry cannot be applied to the current rows, whatever else is reverted. The message says why."""


def parse_values(model: type[Row], stored: Values) -> Values:
    """Return `stored`, which has been through JSON, with the types that a loaded row has."""
    fields = get_tracked_fields(model)
    if unknown := stored.keys() - fields.keys():
        raise UnmergeableError(f"a {model._meta.verbose_name} has no field named {min(unknown)}")
    try:
        return {name: fields[name].to_python(deepcopy(value)) for name, value in stored.items()}
    except ValidationError as error:
        raise UnmergeableError(error.messages[0].rstrip(".")) from None


def parse_row(model: type[Row], stored: Values) -> Values:
    """Like `parse_values`, with the default of each field that was added after `stored` was written."""
    missing = get_tracked_fields(model).keys() - stored.keys()
    return {name: get_tracked_fields(model)[name].get_default() for name in missing} | parse_values(
        model, stored
    )


def validate_values(model: type[Row], values: Values) -> None:
    """Reject a value that was valid when it was stored, but that the model no longer allows."""
    for name, value in values.items():
        field = get_tracked_fields(model)[name]
        try:
            if value is None and not field.null:
                raise ValidationError("It cannot be empty.")
            if field.choices and value not in field.empty_values and value not in dict(field.flatchoices):
                raise ValidationError("That is no longer one of the choices.")
            field.run_validators(value)
        except ValidationError as error:
            subject = f"the {field.verbose_name} of a {model._meta.verbose_name}"
            raise UnmergeableError(
                f"{subject} would be {value!r:.60}. {error.messages[0].rstrip('.')}"
            ) from None


def get_bounds(model: type[Row], name: str) -> tuple[int, int]:
    """Return the lowest and the highest value that an integer field allows."""
    validators = get_tracked_fields(model)[name].validators
    return (
        max(validator.limit_value for validator in validators if isinstance(validator, MinValueValidator)),
        min(validator.limit_value for validator in validators if isinstance(validator, MaxValueValidator)),
    )


def merge_collection(current: Any, base: Any, target: Any) -> Any | None:
    """Apply the difference between `base` and `target` to `current`. Return None if one key clashes."""
    if isinstance(current, list):
        retained = [item for item in current if item in target or item not in base]
        return retained + [item for item in target if item not in base and item not in current]
    changed_keys = {key for key in base.keys() | target.keys() if base.get(key) != target.get(key)}
    if any(current.get(key) != base.get(key) for key in changed_keys):
        return None
    retained_items = {key: value for key, value in current.items() if key not in changed_keys}
    return retained_items | {key: value for key, value in target.items() if key in changed_keys}
