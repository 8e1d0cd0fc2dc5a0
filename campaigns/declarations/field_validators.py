"""Types and helpers for an app's `export.py`.

Every field of every `Row` is exported, and its model field validates it on import. `export.py` may define:

- `FIELD_VALIDATORS`, for what a model field does not constrain: JSON structure and catalogue keys.
- `EXCLUDED_MODELS`, with the reason why each model that is not a `Row` is left out of a campaign file.
"""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from pydantic import TypeAdapter

UUID_PATTERN = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


# Raises Django's or pydantic's ValidationError if its argument is invalid.
type Validator = Callable[[Any], object]
# By model and field name. A field's validators run in order.
type FieldValidators = dict[tuple[type[models.Model], str], tuple[Validator, ...]]
type ExcludedModels = dict[type[models.Model], str]


def build_type_validator(expected_type: Any) -> Validator:
    """Return a validator that accepts only JSON of `expected_type`, with no coercion and no extra keys."""
    return partial(TypeAdapter(expected_type).validate_python, strict=True, extra="forbid")


def build_choice_validator(get_choices: Callable[[], Collection[str]]) -> Validator:
    """Return a validator that accepts only the strings that `get_choices` returns when it runs."""

    def validate_choice(value: str) -> None:
        if value not in get_choices():
            names = sorted(get_choices())
            raise ValidationError(f"This release knows {', '.join(names[:12])}{'…' * (len(names) > 12)}")

    return validate_choice
