"""Model fields with the limits that the whole site shares."""

from collections.abc import Iterable
from enum import StrEnum

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

MAX_NAME_LENGTH = 60
MAX_LINE_LENGTH = 200
MAX_TEXT_LENGTH = 20_000
MAX_AMOUNT = 1_000_000


def build_range_validators(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def build_enum_choices(members: Iterable[StrEnum]) -> list[tuple[str, str]]:
    """Return Django choices for a `StrEnum`, since `rules` packages cannot use `TextChoices`."""
    return [(member.value, member.value.replace("_", " ").capitalize()) for member in members]


def build_integer_field(
    default: int, low: int, high: int, label: str | None = None
) -> models.IntegerField[int, int]:
    """Return a model field for an integer from `low` to `high`, inclusive."""
    return models.IntegerField(label, default=default, validators=build_range_validators(low, high))


def build_day_field() -> models.PositiveIntegerField[int | None, int | None]:
    """Return a nullable model field for a day number."""
    return models.PositiveIntegerField(null=True, blank=True)


def build_gm_notes_field() -> models.TextField[str, str]:
    return models.TextField(
        "GM notes", max_length=MAX_TEXT_LENGTH, blank=True, help_text="Only GMs see them."
    )
