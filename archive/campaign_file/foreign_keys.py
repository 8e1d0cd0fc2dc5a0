"""The foreign keys between the rows of a campaign file."""

from collections.abc import Iterator
from functools import cache

from django.db.models import ForeignKey

from archive.campaign_file.file_format import get_row_models
from campaigns.persistence.changes import Values, get_tracked_fields

type RowReference = tuple[str, str]


@cache
def _get_foreign_key_labels(label: str) -> dict[str, str]:
    """Return the target model's label for each foreign key of the model `label`."""
    fields = get_tracked_fields(get_row_models()[label]).items()
    return {
        name: field.related_model._meta.label_lower for name, field in fields if isinstance(field, ForeignKey)
    }


def iter_references(label: str, values: Values) -> Iterator[tuple[str, RowReference]]:
    """Yield the field name and the (model label, key) of each non-null foreign key in `values`."""
    return (
        (name, (target, values[name]))
        for name, target in _get_foreign_key_labels(label).items()
        if values.get(name)
    )
