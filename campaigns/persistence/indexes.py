"""In-memory hash indexes over the rows of an identity map, for equality filters."""

from bisect import insort
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.core.exceptions import FieldError
from django.db.models import JSONField, UUIDField

from campaigns.models import Row
from campaigns.rules.text_formatting import format_list

type FieldNames = tuple[str, ...]


@cache
def _get_indexable_columns(model: type[Row], names: FieldNames) -> FieldNames:
    """Return the column of each of `names`, or () if one is a property or a JSON field.

    Those can change without an assignment, so they cannot be indexed.
    """
    if unknown := [name for name in names if not hasattr(model, name)]:
        raise FieldError(f"{model._meta.label} has no field or property named {format_list(unknown)}.")
    scalar_fields = [field for field in model._meta.concrete_fields if not isinstance(field, JSONField)]
    columns = {name: field.attname for field in scalar_fields for name in (field.name, field.attname)} | {
        "pk": "id"
    }
    return tuple(columns[name] for name in names) if columns.keys() >= set(names) else ()


@cache
def _get_key_names(model: type[Row], names: FieldNames) -> FieldNames:
    """Return those of `names` that hold a row's key."""
    key_fields = [f for f in model._meta.concrete_fields if f.is_relation or isinstance(f, UUIDField)]
    return tuple(name for name in names if any(name in (f.name, f.attname, "pk") for f in key_fields))


def _to_hash_key(value: Any) -> Hashable:
    """Return a row's key or a UUID as an integer, and any other `value` unchanged."""
    # Hashing a UUID or a row runs Python code, and this is the hottest path.
    return value.id.int if isinstance(value, Row) else value.int if type(value) is UUID else value


class Index[R: Row]:
    def __init__(self, columns: FieldNames, rows: Iterable[R]) -> None:
        self._columns = columns
        self.groups: dict[tuple[Hashable, ...], list[R]] = {}
        for row in rows:
            self._get_group(row).append(row)

    def add_row(self, row: R) -> None:
        insort(self._get_group(row), row, key=attrgetter("serial"))

    def remove_row(self, row: R) -> None:
        group = self._get_group(row)
        group[:] = [other for other in group if other is not row]

    def _get_group(self, row: R) -> list[R]:
        """Return the mutable list of rows whose indexed columns equal those of `row`."""
        values = row.__dict__
        return self.groups.setdefault(tuple([_to_hash_key(values[column]) for column in self._columns]), [])


class IndexSet[R: Row]:
    """The indexes of one identity map, each built on first use. `GameRow.__setattr__` keeps them current."""

    def __init__(self, model: type[R], rows: Mapping[UUID, R]) -> None:
        self._model, self._rows = model, rows
        self._indexes_by_names: dict[FieldNames, Index[R]] = {}
        self.by_column: dict[str, list[Index[R]]] = {}

    def find_rows(self, filters: dict[str, Any]) -> list[R]:
        """Return the rows whose attributes equal `filters`, through an index where possible."""
        names = tuple(filters)
        for name in _get_key_names(self._model, names):
            if type(filters[name]) is str:
                filters[name] = UUID(filters[name])
        if (index := self._indexes_by_names.get(names)) is None:
            if not (columns := _get_indexable_columns(self._model, names)) or not self._rows:
                return self._scan_rows(filters)
            index = self._indexes_by_names[names] = Index(columns, self._rows.values())
            for column in columns:
                self.by_column.setdefault(column, []).append(index)
        return [*index.groups.get(tuple([_to_hash_key(value) for value in filters.values()]), ())]

    def add_row(self, row: R) -> None:
        row.__dict__["_indexes"] = self
        for index in self._indexes_by_names.values():
            index.add_row(row)

    def remove_row(self, row: R) -> None:
        for index in self._indexes_by_names.values():
            index.remove_row(row)

    def set_column(self, row: R, column: str, value: Any) -> None:
        """Assign `value` to `column` of `row`, and move the row within each index on that column."""
        # A removed row, or a copy of a row, still refers to this index set.
        is_reindexed = row.__dict__[column] != value and self._rows.get(row.id) is row
        indexes = self.by_column[column] if is_reindexed else ()
        for index in indexes:
            index.remove_row(row)
        object.__setattr__(row, column, value)
        for index in indexes:
            index.add_row(row)

    def _scan_rows(self, filters: dict[str, Any]) -> list[R]:
        """Return the rows whose attributes equal `filters`, by a linear scan."""
        rows = [*self._rows.values()]
        for name, value in filters.items():
            rows = [row for row in rows if _to_hash_key(getattr(row, name)) == _to_hash_key(value)]
        return rows
