"""Applies one entry's inverse to the current rows, field by field."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from uuid import UUID

from django.apps import apps

from campaigns.models import GameRow, Row
from campaigns.persistence.changes import Change, Values
from campaigns.persistence.revert import values as stored_values
from campaigns.persistence.revert.blockers import (
    BlockedError,
    BlockerFinder,
    get_difference,
    is_deletion,
    is_insertion,
    is_write_to,
)
from campaigns.persistence.revert.integrity import find_missing_references
from campaigns.persistence.revert.policies import get_merge_policy
from campaigns.persistence.revert.timeline import Effect
from campaigns.persistence.revert.values import parse_row, parse_values, validate_values
from campaigns.persistence.revert.writer import RowWriter


class ChangeMerger:
    """One attempt. It raises `BlockedError` at the first conflict, and its caller rolls the writer back."""

    def __init__(self, writer: RowWriter, blocker_finder: BlockerFinder) -> None:
        self.writer, self.blocker_finder, self.game = writer, blocker_finder, writer.game
        # Edits of removed rows. The caller writes them to the tombstones, for when a row is restored.
        self.tombstone_edits: list[tuple[Effect, Change]] = []

    def merge_changes(self, changes: Iterable[Change]) -> None:
        """Apply `changes` to the current rows by three-way merge: deletions, insertions, then edits."""
        # Deletions release serials and unique values, and a revival needs the rows that insertions restore.
        for change in sorted(changes, key=lambda change: (not is_deletion(change), not is_insertion(change))):
            model, key = apps.get_model(change["model"]), UUID(str(change["id"]))
            if get_merge_policy(model).is_stock:
                self._merge_stock(model, key, change)
            elif change["after"] is None:
                self._merge_deletion(model, key, parse_row(model, change["before"] or {}))
            elif change["before"] is None:
                self._merge_insertion(model, key, parse_row(model, change["after"]))
            else:
                base, target = parse_values(model, change["before"]), parse_values(model, change["after"])
                self._merge_edit(model, key, base, target)

    def _merge_deletion(self, model: type[Row], key: UUID, base: Values) -> None:
        """Delete the row `key`, unless another entry's write blocks that or its policy keeps it."""
        policy = get_merge_policy(model)
        if (row := self.writer.get_row(model, key)) is None:
            if not policy.is_bookkeeping:
                self.blocker_finder.raise_if_found([key], is_deletion)
            return
        for name, value in self.writer.read_values(row).items():
            if policy.is_bookkeeping and name != "serial" and value != base[name]:
                return
            if not policy.is_last_write_wins(name):
                self._check_overwrite(key, name, is_changed=value != base[name])
        self.writer.delete_row(row)

    def _merge_insertion(self, model: type[Row], key: UUID, target: Values) -> None:
        """Insert the row `key` with `target`, unless it exists or its natural key clashes."""
        policy = get_merge_policy(model)
        if self.writer.get_row(model, key):
            self.blocker_finder.raise_if_found([key], is_insertion)
            return
        if issubclass(model, GameRow) and policy.natural_key is not None:
            filters = {name: target[name] for name in policy.natural_key}
            for other in self.game.where(model, **filters) if None not in filters.values() else ():
                if policy.is_bookkeeping:
                    return
                # A serial is renumbered on insertion, so a clash has to be found before that.
                self.blocker_finder.raise_if_found([other.pk], is_insertion)
        validate_values(model, target)
        self.writer.insert_row(model, key, target)

    def _merge_edit(self, model: type[Row], key: UUID, base: Values, target: Values) -> None:
        """Merge the edit from `base` to `target` into the row `key`, or else into its tombstone."""
        if row := self.writer.get_row(model, key):
            current = self.writer.read_values(row)
            self.writer.update_row(row, self._merge_fields(model, key, current, base, target))
        elif tombstone := self.blocker_finder.timeline.find_tombstone(key):
            self._merge_into_tombstone(model, key, tombstone, base, target)

    def _merge_into_tombstone(
        self, model: type[Row], key: UUID, tombstone: Effect, base: Values, target: Values
    ) -> None:
        """Merge an edit of a removed row: revive the row, or queue the edit in `tombstone_edits`."""
        policy = get_merge_policy(model)
        is_spent = policy.quantity in target and target[policy.quantity] < base[policy.quantity]
        if is_spent or not (tombstone.entry.is_done or policy.is_bookkeeping):
            self.blocker_finder.raise_if_found([key], is_deletion)
        current = parse_row(model, tombstone.change["before"] or {})
        merged = self._merge_fields(model, key, current, base, target)
        revival = policy.get_revival_values(base, target) if policy.get_revival_values else None
        if revival is not None and tombstone.entry.is_done:
            revived = current | merged | revival
            if not any(find_missing_references(self.game, model(id=key, **revived))):
                self.writer.insert_row(model, key, revived)
                return
        before = {name: current[name] for name in merged}
        edit = Change(model=model._meta.label_lower, id=key, before=before, after=merged)
        self.tombstone_edits.append((tombstone, edit))

    def _merge_fields(
        self, model: type[Row], key: UUID, current: Values, base: Values, target: Values
    ) -> Values:
        """Return the validated three-way merge of each field of `target` that changes `current`."""
        merged = {
            name: self._merge_field(model, key, name, current[name], base.get(name, current[name]), value)
            for name, value in target.items()
        }
        merged = {name: value for name, value in merged.items() if value != current[name]}
        validate_values(model, merged)
        return merged

    def _merge_field(
        self, model: type[Row], key: UUID, name: str, current: Any, base: Any, target: Any
    ) -> Any:
        """Return the three-way merge of the field `name`, by the merge policy of `model`."""
        policy = get_merge_policy(model)
        if policy.is_counter(name) and None not in (current, base, target):
            return self._merge_counter(model, [key], name, current, target - base)
        if policy.is_last_write_wins(name) or policy.is_bookkeeping:
            return current if current != base or self.blocker_finder.find_later_writer(key, name) else target
        if name in policy.collections:
            merged = target if current == base else stored_values.merge_collection(current, base, target)
            if merged is not None:
                return merged
        self._check_overwrite(key, name, is_changed=current != base)
        return target

    def _check_overwrite(self, key: UUID, name: str, *, is_changed: bool) -> None:
        """Raise `BlockedError` if another entry has since written the field `name` of the row `key`."""
        if later_entry := self.blocker_finder.find_later_writer(key, name):
            raise BlockedError(later_entry)
        if is_changed:
            self.blocker_finder.raise_if_found([key], partial(is_write_to, name=name))

    def _merge_counter(
        self, model: type[Row], keys: list[UUID], name: str, current: int, difference: int
    ) -> int:
        """Return `current + difference`, clamped. Raise if another entry put it out of range."""
        policy, (minimum, maximum) = get_merge_policy(model), stored_values.get_bounds(model, name)
        merged = current + difference
        row = self.writer.get_row(model, keys[0])
        limit = policy.get_maximum(self.game, row, name) if row and policy.get_maximum else None
        is_too_high = difference > 0 and merged > (maximum if limit is None else limit)
        if is_too_high or (merged < minimum and name not in policy.damage_counters):
            self.blocker_finder.raise_if_found(
                keys, lambda change: get_difference(change, name) * difference > 0
            )
        return min(max(merged, minimum), maximum)

    def _merge_stock(self, model: type[GameRow], key: UUID, change: Change) -> None:
        """Move the quantity of whichever row has the same natural key, adding or removing it as needed."""
        policy, own_row = get_merge_policy(model), self.writer.get_row(model, key)
        timeline = self.blocker_finder.timeline
        if own_row:
            version = self.writer.read_values(own_row)
        elif snapshot := timeline.get_snapshots(model).get(str(key)):
            version = parse_row(model, snapshot)
        else:
            return
        filters = {name: version[name] for name in policy.natural_key or ()}
        row = self.game.first(model, **filters)
        keys = [row.pk if row else key, key, *map(UUID, timeline.get_stock_keys(model, version))]
        current = getattr(row, policy.quantity) if row else 0
        quantity = self._merge_counter(
            model, keys, policy.quantity, current, get_difference(change, policy.quantity)
        )
        if row and quantity:
            self.writer.update_row(row, {policy.quantity: quantity})
        elif row:
            self.writer.delete_row(row)
        elif quantity:
            validate_values(model, restored := version | {policy.quantity: quantity})
            self.writer.insert_row(model, key, restored)
