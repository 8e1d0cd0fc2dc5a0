"""Builds 422 responses, in django-ninja's format, for input that a Django form validates."""

from collections.abc import Mapping
from typing import Any

from django.forms import BaseForm, BooleanField, Field, MultipleChoiceField
from ninja.errors import ValidationError

from campaigns.rules.text_formatting import format_list


def build_validation_error(message: str, *location: str) -> ValidationError:
    """Return a 422 error with `message` at the request path `location`."""
    return ValidationError([_build_error_detail(message, *location)])


def validate_choice_types(
    values: Mapping[str, Any], fields: Mapping[str, Field], subject_name: str, *location: str
) -> None:
    """Reject unknown names and wrong JSON types in `values`.

    A Django form would ignore an unknown name, and coerce "no" to True or a list to text.
    """
    for name, value in values.items():
        if name not in fields:
            raise build_validation_error(
                f"{subject_name} takes {format_list(fields) or 'no choices'}.", *location, name
            )
        for value_type, field_class, type_name in (
            (bool, BooleanField, "true or false"),
            (list, MultipleChoiceField, "a list"),
        ):
            if (is_expected := isinstance(fields[name], field_class)) != isinstance(value, value_type):
                raise build_validation_error(
                    f"This {'must' if is_expected else 'cannot'} be {type_name}.", *location, name
                )


def validate_form(form: BaseForm, *location: str) -> None:
    """Raise the errors of `form` in the format of every other 422 response."""
    if not form.is_valid():
        errors = form.errors.items()
        raise ValidationError(
            [_build_error_detail(str(text), *location, name) for name, texts in errors for text in texts]
        )


def _build_error_detail(message: str, *location: str) -> dict[str, Any]:
    return {"type": "value_error", "loc": list(location), "msg": message}
