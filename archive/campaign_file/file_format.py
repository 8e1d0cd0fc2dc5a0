"""The campaign file format: the models that it includes and excludes, and the rewriting of primary keys."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Field, UUIDField

from campaigns.declarations.discovery import collect_declarations
from campaigns.declarations.field_validators import UUID_PATTERN, ExcludedModels, FieldValidators
from campaigns.models import Campaign, LedgerEntry, Row
from campaigns.persistence.changes import Values, get_tracked_fields
from campaigns.persistence.upgrading.stored_campaign import CHANGE_LISTS
from downtime.models import Schedule
from maps.models import Picture

FORMAT = "aldeia-campaign"
VERSION = 3

# Exported in addition to every subclass of Row.
EXPORTED_NON_ROW_MODELS = (Campaign, LedgerEntry, Picture, Schedule)

type Document = dict[str, Any]


@cache
def get_row_models() -> dict[str, type[Row]]:
    """Return every concrete subclass of Row, by lower-case label, in label order."""
    models_by_label = {
        model._meta.label_lower: model for model in apps.get_models() if issubclass(model, Row)
    }
    return dict(sorted(models_by_label.items()))


@cache
def get_field_validators() -> FieldValidators:
    """Return the union of every app's `export.FIELD_VALIDATORS`."""
    return dict(ChainMap(*collect_declarations("export", "FIELD_VALIDATORS")))


def get_excluded_models() -> ExcludedModels:
    """Return the union of every app's `export.EXCLUDED_MODELS`."""
    return dict(ChainMap(*collect_declarations("export", "EXCLUDED_MODELS")))


def get_storage_field(field: Field[Any, Any]) -> Field[Any, Any]:
    """Return the target field of a foreign key, or else `field` itself."""
    target: Field[Any, Any] = getattr(field, "target_field", field)
    return target


@cache
def list_uuid_fields(label: str) -> list[str]:
    """Return the names of the tracked UUID and foreign key fields of the row model `label`."""
    fields = get_tracked_fields(get_row_models()[label]) if label in get_row_models() else {}
    return [name for name, field in fields.items() if isinstance(get_storage_field(field), UUIDField)]


def iter_row_keys(document: Document) -> Iterator[str]:
    """Yield every row key in `document`, in an order that does not depend on the keys' values."""
    changes = [change for entry in document["ledger"] for name in CHANGE_LISTS for change in entry[name]]
    states: list[tuple[str, Values]] = [
        (label, row) for label, rows in document["rows"].items() for row in rows
    ]
    yield from (str(item["id"]) for item in (*(row for _, row in states), *changes, *document["pictures"]))
    states += [(change["model"], change[side] or {}) for change in changes for side in ("before", "after")]
    yield from (
        str(values[name]) for label, values in states for name in list_uuid_fields(label) if values.get(name)
    )


def replace_row_keys(text: str, document: Document, generate_key: Callable[[int, str], UUID]) -> str:
    """Replace each row key of `document` in `text` with `generate_key(number, old_key)`.

    Other UUIDs are user text, and stay unchanged.
    """
    new_keys = {
        old: str(generate_key(number, old))
        for number, old in enumerate(dict.fromkeys(iter_row_keys(document)), 1)
    }
    return UUID_PATTERN.sub(lambda match: new_keys.get(match[0], match[0]), text)
