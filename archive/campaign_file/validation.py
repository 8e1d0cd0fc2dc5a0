"""Validates imported values and rows against their model fields."""

import json
import math
import re
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any

import pydantic
from django.core.exceptions import ValidationError
from django.db import models

from archive.campaign_file import file_format
from campaigns.declarations.field_validators import UUID_PATTERN
from campaigns.persistence.changes import Values
from campaigns.rules.exceptions import RuleViolationError

MAX_NESTING_DEPTH = 20
# Below the column limits of both databases, with headroom for later increments.
MAX_INTEGER = 1_000_000_000
MAX_SMALL_INTEGER = 30_000
UNSTORABLE_CHARACTER_PATTERN = re.compile("[\0\ud800-\udfff]")
TIME_OF_DAY_PATTERN = re.compile("([01][0-9]|2[0-3])(:[0-5][0-9]){1,2}")
TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "an object",
}

type Fields = Mapping[str, models.Field[Any, Any]]


class ArchiveValidationError(RuleViolationError):
    """An invalid value at `json_path` in a campaign file."""

    def __init__(self, json_path: str, cause: str) -> None:
        super().__init__(f"At {json_path}: {cause}".encode(errors="replace").decode(), "file")


def format_value(value: Any) -> str:
    """Return `value` for an error message: JSON of at most 60 characters, or a container's type name."""
    if isinstance(value, list | dict):
        return TYPE_NAMES[type(value)]
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:59] + "…"


def require_type[T](value: Any, expected_type: type[T], json_path: str) -> T:
    """Return `value` if its type is exactly `expected_type`, or raise. An int counts as a float."""
    if type(value) is not expected_type and (expected_type, type(value)) != (float, int):
        raise ArchiveValidationError(
            json_path, f"expected {TYPE_NAMES[expected_type]}, found {format_value(value)}."
        )
    typed_value: T = value
    return typed_value


def require_object(value: Any, names: set[str], json_path: str) -> Values:
    """Return `value` if it is a JSON object whose keys are exactly `names`."""
    parsed_object = require_type(value, dict, json_path)
    if missing := names - parsed_object.keys():
        raise ArchiveValidationError(json_path, f"{format_value(min(missing))} is missing.")
    if unknown := parsed_object.keys() - names:
        raise ArchiveValidationError(json_path, f"{format_value(min(unknown))} is not known to this release.")
    return parsed_object


def require_uuid(value: Any, json_path: str) -> str:
    text = require_type(value, str, json_path)
    if not UUID_PATTERN.fullmatch(text):
        raise ArchiveValidationError(json_path, f"{format_value(value)} is not a UUID in lower case.")
    return text


def validate_row(values: Values, fields: Fields, json_path: str, *, is_complete: bool = True) -> None:
    """Validate `values` against `fields`.

    With `is_complete`, every required field must be present; one with a default may be absent, as in an older
    release's file.
    """
    for name, value in values.items():
        if name not in fields:
            raise ArchiveValidationError(json_path, f"{format_value(name)} is not known to this release.")
        validate_value(value, fields[name], f"{json_path}.{name}")
    if is_complete:
        for name in sorted(fields.keys() - values.keys()):
            if not (fields[name].has_default() or fields[name].blank or fields[name].null):
                raise ArchiveValidationError(json_path, f"{format_value(name)} is missing.")


def validate_value(value: Any, field: models.Field[Any, Any], json_path: str) -> None:
    """Raise unless `value` satisfies the type, choices and validators of the model `field`."""
    if value is None:
        if not field.null:
            raise ArchiveValidationError(json_path, "it cannot be null.")
        return
    validate_storable(value, json_path)
    _validate_type(value, file_format.get_storage_field(field), json_path)
    if field.choices and value not in _list_allowed_values(field):
        allowed_values = ", ".join(map(format_value, _list_allowed_values(field)[:12]))
        raise ArchiveValidationError(json_path, f"{format_value(value)} is not one of {allowed_values}.")
    try:
        field.run_validators(value)
        for validator in file_format.get_field_validators().get((field.model, field.name), ()):
            validator(value)
    except ValidationError as error:
        prefix = "" if isinstance(value, list | dict) else f"{format_value(value)} is refused. "
        raise ArchiveValidationError(json_path, prefix + error.messages[0]) from None
    except pydantic.ValidationError as error:
        [first_error, *_] = error.errors()
        raise ArchiveValidationError(
            ".".join([json_path, *map(str, first_error["loc"])]), f"{first_error['msg']}."
        ) from None


@cache
def _list_allowed_values(field: models.Field[Any, Any]) -> list[Any]:
    return [value for value, _ in field.flatchoices] + ([""] if field.blank else [])


def _validate_type(value: Any, field: models.Field[Any, Any], json_path: str) -> None:
    """Raise unless `value` has the JSON type, format and range that `field` can store."""
    match field:
        case models.CharField() | models.TextField():
            require_type(value, str, json_path)
        case models.IntegerField():
            maximum = MAX_SMALL_INTEGER if isinstance(field, models.SmallIntegerField) else MAX_INTEGER
            if abs(require_type(value, int, json_path)) > maximum:
                raise ArchiveValidationError(
                    json_path, f"{format_value(value)} is past the limit of {maximum:,}."
                )
        case models.BooleanField():
            require_type(value, bool, json_path)
        case models.UUIDField():
            require_uuid(value, json_path)
        case models.FloatField():
            require_type(value, float, json_path)
        case models.JSONField() if field.has_default():
            require_type(value, type(field.get_default()), json_path)
        case models.TimeField() if not TIME_OF_DAY_PATTERN.fullmatch(require_type(value, str, json_path)):
            raise ArchiveValidationError(
                json_path, f"{format_value(value)} is not a time of day, such as 19:30."
            )
        case models.DateTimeField():
            _validate_datetime(require_type(value, str, json_path), json_path)


def _validate_datetime(text: str, json_path: str) -> None:
    try:
        timestamp = datetime.fromisoformat(text)
    except ValueError:
        timestamp = None
    if not (timestamp and timestamp.tzinfo and 1900 < timestamp.year < 9000):
        raise ArchiveValidationError(
            json_path, f"{format_value(text)} is not a time with a zone, such as 2027-01-31T19:30:00Z."
        )


def validate_storable(value: Any, json_path: str, depth: int = 0) -> None:
    """Reject what a database cannot store: NUL, surrogates, huge or non-finite numbers, deep nesting."""
    if depth > MAX_NESTING_DEPTH:
        raise ArchiveValidationError(json_path, f"it is nested more than {MAX_NESTING_DEPTH} deep.")
    match value:
        case str() if UNSTORABLE_CHARACTER_PATTERN.search(value):
            raise ArchiveValidationError(json_path, "the text holds a NUL or half of a character.")
        case int() | float() if not abs(value) < math.ldexp(1, 63):
            raise ArchiveValidationError(
                json_path, f"{format_value(value)} is not a number that can be stored."
            )
        case list():
            for item in value:
                validate_storable(item, json_path, depth + 1)
        case dict():
            for item in (*value, *value.values()):
                validate_storable(item, json_path, depth + 1)
