"""The values that an actor had at its last import: the common ancestor in the next import's merge."""

from typing import Any

import pydantic
from django.core.exceptions import ValidationError
from pydantic import BaseModel

# A field that is absent has an unknown base, so any difference in it is a conflict.
type FieldValues = dict[str, int | str]


class BelongingBase(BaseModel, extra="forbid"):
    """A skill, ability or item as Foundry had it. The row of `row_id` may have been removed since."""

    model_name: str
    name: str
    foundry_id: str = ""
    row_id: str = ""
    values: FieldValues = {}


class MergeBase(BaseModel, extra="forbid"):
    values: FieldValues = {}
    # Units by material. An absent material had 0, and None is unknown.
    stock: dict[str, int | None] = {}
    belongings: list[BelongingBase] = []
    modifications: list[str] | None = None
    secrets: list[str] = []
    # The file's word for the PC's type, and its name for each numenera skill, as the user confirmed them.
    source_type: str | None = None
    skill_names: dict[str, str] = {}
    # The id of the last `ExportStamp` that has served as the base.
    export_id: str = ""


class ExportStamp(BaseModel):
    """What a community had when it was exported. Foundry keeps it in the actor's flags."""

    row_id: str
    base: MergeBase


def validate_merge_base(value: Any) -> None:
    """Raise Django's `ValidationError` unless the JSON `value` fits the `MergeBase` schema."""
    try:
        MergeBase.model_validate(value, strict=True)
    except pydantic.ValidationError as error:
        [first, *_] = error.errors()
        raise ValidationError(f"At {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
