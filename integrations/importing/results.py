"""Assignment of imported values to a row, with a description of each change for the preview."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.text import capfirst

from campaigns.models import GameRow
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from integrations.importing.merge_conflicts import MergeConflict
from integrations.importing.text import format_value, truncate_line

MAX_VALUE_LENGTH = 60


@dataclass
class ImportResult:
    """The effect of importing one Foundry actor or one spreadsheet row."""

    name: str
    is_new: bool = False
    changes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    conflicts: list[MergeConflict] = field(default_factory=list)
    error: str = ""
    secret: bool = False
    # The URL of the page that shows the imported row.
    url: str = ""

    def record_change(self, label: str, before: object, after: object) -> None:
        """Add a line to `changes` if `after` differs from `before`, or is a new row's value."""
        if self.is_new and after not in ("", None) and after is not False:
            self.changes.append(label if after is True else f"{label}: {_format_short_value(after)}")
        elif not self.is_new and before != after:
            if isinstance(before, str) and isinstance(after, str):
                before, after = _skip_common_prefix(before, after)
            self.changes.append(f"{label}: {_format_short_value(before)} → {_format_short_value(after)}")

    def assign_values(self, row: GameRow, values: Mapping[str, Any], labels: Mapping[str, str] = {}) -> None:
        """Validate `values`, set them on `row` and record the changes. `labels` overrides field labels."""
        for name, value in values.items():
            model_field = cast("models.Field[Any, Any]", row._meta.get_field(name))
            label = labels.get(name) or get_field_label(row, name)
            before = getattr(row, name)
            if value != before:
                _validate_field_value(model_field, label, value)
                setattr(row, name, value)
            if not self.is_new or (value and name not in {"name", "secret"}):
                choice_labels = dict(model_field.flatchoices)
                if choice_labels:
                    before, value = choice_labels.get(before, before), choice_labels.get(value, value)
                self.record_change(label, before, value)


def get_field_label(row: GameRow, name: str) -> str:
    return str(capfirst(cast("models.Field[Any, Any]", row._meta.get_field(name)).verbose_name))


def _validate_field_value(model_field: models.Field[Any, Any], label: str, value: Any) -> None:
    if isinstance(value, str) and model_field.max_length and len(value) > model_field.max_length:
        raise RuleViolationError(
            f"{label} has {len(value):,} characters, and the limit is {model_field.max_length:,}."
        )
    try:
        model_field.run_validators(value)
    except ValidationError as error:
        limits = [
            f"{validator.limit_value:,}"
            for validator in model_field.validators
            if isinstance(validator, MinValueValidator | MaxValueValidator)
        ]
        cause = f"is {value:,}, and must be from {limits[0]} to {limits[1]}." if limits else error.messages[0]
        raise RuleViolationError(f"{label} {cause}") from None


def _skip_common_prefix(before: str, after: str) -> tuple[str, str]:
    """Return both texts from just before their first difference, if shortening them would hide it."""
    length = sum(takewhile(bool, map(eq, before, after, strict=False)))
    if length < MAX_VALUE_LENGTH // 2 or max(len(before), len(after)) <= MAX_VALUE_LENGTH:
        return before, after
    start = length - MAX_VALUE_LENGTH // 4
    return f"…{before[start:]}", f"…{after[start:]}"


def _format_short_value(value: object) -> str:
    return truncate_line(format_value(value), MAX_VALUE_LENGTH)


def format_import_summary(game: Game, description: str) -> str:
    """Return the ledger summary of an import, or a notice if `game` has no changes."""
    return f"Imported {description}" if game.compute_changes() else "There was nothing new to import."
