"""Validators for the JSON fields, whose values in an imported file are untrusted."""

from functools import cache
from typing import Any

import pydantic
from django.core.exceptions import ValidationError

from conflicts.rules.exchange_log import ActionRecord, ExchangeLog, ExchangeRecord


@cache
def _get_type_adapter(json_type: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(json_type)


def _validate_json_type(value: Any, json_type: Any) -> None:
    """Raise a `ValidationError` unless `value` matches `json_type` without coercion."""
    try:
        normalized = _get_type_adapter(json_type).dump_python(
            _get_type_adapter(json_type).validate_python(value), mode="json"
        )
    except pydantic.ValidationError as error:
        raise ValidationError(error.errors()[0]["msg"]) from None
    if normalized != value:
        raise ValidationError("It holds a value of the wrong type.")


def validate_key_list(value: Any) -> None:
    """Raise a `ValidationError` unless `value` is a list of strings."""
    _validate_json_type(value, list[str])


def validate_damage_shares(value: Any) -> None:
    """Raise a `ValidationError` unless `value` maps strings to non-negative integers."""
    _validate_json_type(value, dict[str, pydantic.NonNegativeInt])


def validate_exchange_record(value: Any) -> None:
    _validate_json_type(value, ExchangeRecord)


def validate_action_records(value: Any) -> None:
    _validate_json_type(value, list[ActionRecord])


def validate_conflict_log(value: Any) -> None:
    _validate_json_type(value, list[ExchangeLog])
