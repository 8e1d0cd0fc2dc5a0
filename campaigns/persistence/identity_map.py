"""The in-memory rows of one model and campaign, with change tracking and a per-process cache."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cache, lru_cache
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS
from django.db.models import ForeignKey, JSONField
from django.db.models.base import ModelState
from django.db.models.fetch_modes import FetchMode

from campaigns.models import Campaign, GameRow, Row
from campaigns.persistence.changes import Change, Values, diff_row, get_tracked_fields
from campaigns.persistence.indexes import IndexSet

MAX_CACHED_CAMPAIGNS = 200


@cache
def get_json_field_names(model: type[Row]) -> list[str]:
    return [name for name, field in get_tracked_fields(model).items() if isinstance(field, JSONField)]


@cache
def list_foreign_keys_to(model: type[Row]) -> list[tuple[type[GameRow], ForeignKey[Any, Any]]]:
    """Return each game model with a foreign key to `model`, paired with that field."""
    return [
        (other, field)
        for other in apps.get_models()
        if issubclass(other, GameRow)
        for field in other._meta.concrete_fields
        if isinstance(field, ForeignKey) and field.related_model is model
    ]


class InconsistentReadError(Exception):
    """A concurrent write committed during a lock-free read. The read must be retried from the start."""


def check_cache_versions(campaign: Campaign, models: Iterable[type[Row]]) -> None:
    """Raise `InconsistentReadError` if a table of `models` has been written since `campaign` was loaded."""
    current_versions = (
        Campaign.objects.filter(pk=campaign.pk).values_list("cache_versions", flat=True).first() or {}
    )
    if any(
        current_versions.get(label := model._meta.label_lower) != campaign.cache_versions.get(label)
        for model in models
    ):
        raise InconsistentReadError


@lru_cache(maxsize=MAX_CACHED_CAMPAIGNS)
def _get_table_cache(campaign_id: UUID) -> dict[type[Row], tuple[str | None, list[Values]]]:
    """Return this process's cache for one campaign: the cache version and row values of each model."""
    return {}


def load_stored_rows[R: Row](
    campaign: Campaign, model: type[R], fetch_mode: FetchMode, *, is_locked: bool
) -> Iterator[R]:
    """Yield a new instance of each row of `model`, oldest first.

    The table is queried only if its cache version has changed.
    """
    table_cache, version = _get_table_cache(campaign.pk), campaign.cache_versions.get(model._meta.label_lower)
    if (cache_entry := table_cache.get(model)) is None or cache_entry[0] != version:
        query = model._base_manager.filter(campaign_id=campaign.pk).order_by("serial")
        cache_entry = version, list(query.values())
        if not is_locked:
            check_cache_versions(campaign, [model])
        table_cache[model] = cache_entry
    json_field_names = get_json_field_names(model)
    for values in cache_entry[1]:
        # Bypass Model.__init__, as unpickling does, because it would be most of the cost of a page.
        row = model.__new__(model)
        state = ModelState()
        state.adding, state.db, state.fetch_mode = False, DEFAULT_DB_ALIAS, fetch_mode
        row.__dict__.update(values, _state=state)
        for name in json_field_names:
            row.__dict__[name] = deepcopy(values[name])
        yield row


class IdentityMap[R: Row]:
    """The single instance of each loaded row of `model`, by primary key."""

    def __init__(self, model: type[R]) -> None:
        self.model = model
        self.rows: dict[UUID, R] = {}
        self.indexes = IndexSet(model, self.rows)
        self._snapshots: dict[UUID, tuple[R, Values]] = {}
        self._removed_keys: set[UUID] = set()

    def add(self, row: R) -> None:
        """Add `row` to the map and its indexes, with no snapshot, so that it counts as inserted."""
        self.rows[row.id] = row
        self.indexes.add_row(row)

    def remove(self, row: R) -> bool:
        """Remove `row`, and return whether it was present."""
        if existing_row := self.rows.pop(row.id, None):
            self.indexes.remove_row(existing_row)
            self._removed_keys.add(row.id)
        return existing_row is not None

    def is_loaded_or_removed(self, key: UUID) -> bool:
        return key in self.rows or key in self._removed_keys

    def load(self, row: R, *, track_changes: bool) -> None:
        """Add a stored `row`. With `track_changes`, snapshot its values for `iter_changes`."""
        self.add(row)
        if track_changes:
            values = self._read_values(row)
            for name in get_json_field_names(self.model):
                values[name] = deepcopy(values[name])
            self._snapshots[row.id] = row, values

    def compute_next_serial(self) -> int:
        return next(reversed(self.rows.values())).serial + 1 if self.rows else 1

    def iter_changes(self) -> Iterator[Change]:
        """Yield the diff of each row that was inserted, edited or removed since it was loaded."""
        for key, row in self.rows.items():
            before = self._snapshots[key][1] if key in self._snapshots else None
            if (after := self._read_values(row)) != before:
                yield diff_row(row, before, after)
        for key, (row, before) in self._snapshots.items():
            if key not in self.rows:
                yield diff_row(row, before, None)

    def _read_values(self, row: R) -> Values:
        """Return the values of the tracked fields of `row`, without copying them."""
        values = row.__dict__
        return {name: values[name] for name in get_tracked_fields(self.model)}
