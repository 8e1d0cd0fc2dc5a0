"""Loads a campaign's rows on demand, and tracks the changes to them until they are committed."""

from typing import Any, cast
from uuid import UUID

from django.db.models import CASCADE, Model, QuerySet
from django.db.models.fetch_modes import FetchMode

from campaigns.models import Campaign, GameRow, HistoryRow, Row
from campaigns.persistence.changes import Change
from campaigns.persistence.identity_map import (
    IdentityMap,
    InconsistentReadError,
    check_cache_versions,
    list_foreign_keys_to,
    load_stored_rows,
)


class UnitOfWork:
    """One identity map per model, with no notion of a viewer, of dice or of settings.

    `locked` means that the caller holds the campaign's lock. Only then are changes tracked.
    """

    def __init__(self, campaign: Campaign, *, locked: bool = False) -> None:
        self.campaign = campaign
        self.locked = locked
        self._fetch_mode = IdentityMapFetchMode(self)
        self._queried_history_models: set[type[HistoryRow]] = set()
        self.reset()

    def reset(self) -> None:
        """Discard all loaded rows and all uncommitted changes."""
        self._identity_maps: dict[type[Row], IdentityMap[Any]] = {}
        # Incremented by every insertion and removal, to detect cheaply that a simulated day changed nothing.
        self.mutation_count = 0

    # Game rows

    def all[R: GameRow](self, model: type[R]) -> list[R]:
        """Return every row of `model`, including secret ones, in order of creation."""
        return [*(self._identity_maps.get(model) or self.get_identity_map(model)).rows.values()]

    def where[R: GameRow](self, model: type[R], **filters: Any) -> list[R]:
        """Return the rows of `model`, including secret ones, whose attributes equal `filters`."""
        identity_map = self._identity_maps.get(model) or self.get_identity_map(model)
        return identity_map.indexes.find_rows(filters)

    def first[R: GameRow](self, model: type[R], **filters: Any) -> R | None:
        """Return the oldest row of `model` whose attributes equal `filters`, or None."""
        return next(iter(self.where(model, **filters)), None)

    def get[R: GameRow](self, model: type[R], pk: UUID | str | None) -> R | None:
        """Return the row of `model` with the key `pk`, even a secret one, or None."""
        return self.get_identity_map(model).rows.get(UUID(pk) if isinstance(pk, str) else pk) if pk else None

    def contains(self, row: Row) -> bool:
        """Return whether `row` is loaded or added, and has not been removed."""
        return row.pk in self.get_identity_map(type(row)).rows

    def get_identity_map[R: Row](self, model: type[R]) -> IdentityMap[R]:
        """Return the identity map of `model`. On first use, a game model's whole table is loaded."""
        if (identity_map := self._identity_maps.get(model)) is None:
            identity_map = self._identity_maps[model] = IdentityMap(model)
            if issubclass(model, GameRow):
                self._load_rows(identity_map)
        return identity_map

    def _load_rows[R: Row](self, identity_map: IdentityMap[R]) -> None:
        for row in load_stored_rows(
            self.campaign, identity_map.model, self._fetch_mode, is_locked=self.locked
        ):
            identity_map.load(row, track_changes=self.locked)

    # History rows

    def query_all_history[H: HistoryRow](self, model: type[H]) -> QuerySet[H]:
        """Return the committed rows of `model`, including secret ones, newest first."""
        self._queried_history_models.add(model)
        rows = cast("QuerySet[H]", model._default_manager.filter(campaign=self.campaign))
        return rows.order_by("-entry", "-serial")

    def check_history_unchanged(self) -> None:
        """Raise `InconsistentReadError` if queried history may be newer than the loaded rows."""
        if self._queried_history_models:
            check_cache_versions(self.campaign, self._queried_history_models)

    def load_history_rows[H: HistoryRow](self, model: type[H], keys: list[UUID]) -> list[H]:
        """Return the history rows with these keys, secret or not, so that they can be edited or removed."""
        identity_map = self.get_identity_map(model)
        unloaded_keys = [key for key in keys if not identity_map.is_loaded_or_removed(key)]
        stored_rows = model._base_manager.filter(campaign=self.campaign)
        for row in stored_rows.in_bulk(unloaded_keys).values():
            identity_map.load(row, track_changes=self.locked)
        return [identity_map.rows[key] for key in keys if key in identity_map.rows]

    # Changes

    def add[R: Row](self, row: R) -> R:
        """Insert `row` with the next serial of its model, and return it."""
        identity_map = self.get_identity_map(type(row))
        identity_map.remove(row)
        row.serial = identity_map.compute_next_serial()
        self.attach_row(row)
        self.mutation_count += 1
        return row

    def attach_row(self, row: Row) -> None:
        """Insert `row` without assigning its serial or any other value."""
        row.campaign = self.campaign
        row._state.fetch_mode = self._fetch_mode
        self.get_identity_map(type(row)).add(row)

    def remove(self, row: Row) -> None:
        """Remove `row`, and apply the `on_delete` of each foreign key that refers to it."""
        if not self.get_identity_map(type(row)).remove(row):
            return
        self.mutation_count += 1
        for model, field in list_foreign_keys_to(type(row)):
            for dependent in self.where(model, **{field.name: row}):
                if field.remote_field.on_delete is CASCADE:
                    self.remove(dependent)
                else:
                    setattr(dependent, field.name, None)

    def compute_changes(self) -> list[Change]:
        """Return the difference between the rows in memory and the rows as they were loaded."""
        return [
            change for identity_map in self._identity_maps.values() for change in identity_map.iter_changes()
        ]


class IdentityMapFetchMode(FetchMode):
    """Resolves a foreign key from the identity maps, so that each row has one instance."""

    def __init__(self, unit_of_work: UnitOfWork) -> None:
        self.unit_of_work = unit_of_work

    def fetch(self, fetcher: Any, instance: Model) -> None:
        """Cache the target of a foreign key on `instance`, or raise `InconsistentReadError`."""
        field = fetcher.field
        if field.related_model is Campaign:
            field.set_cached_value(instance, self.unit_of_work.campaign)
        elif row := self.unit_of_work.get(field.related_model, getattr(instance, field.attname)):
            field.set_cached_value(instance, row)
        elif getattr(instance, field.attname) is None:
            # Loading the related table into a player's forecast copy has just removed the secret target row.
            field.set_cached_value(instance, None)
        else:
            raise InconsistentReadError
