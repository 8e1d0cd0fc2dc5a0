"""The part of a campaign's ledger that a revert has to merge with, indexed by row."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from campaigns.models import Campaign, LedgerEntry, Row
from campaigns.persistence.changes import Change, Values
from campaigns.persistence.revert.policies import MERGE_POLICIES

type ChangePredicate = Callable[[Change], bool]


class Effect(NamedTuple):
    """A change that `entry` made when it was last done or undone."""

    entry: LedgerEntry
    change: Change


class Timeline:
    """Holds one instance of each entry, so that a revert can update entries in memory and save them later."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._loaded_from = campaign.revision + 1
        self._effects_by_row: defaultdict[str, list[Effect]] = defaultdict(list)
        self._snapshots_by_label: defaultdict[str, dict[str, Values]] = defaultdict(dict)
        self._stock_keys: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        self._stock_key_names = {
            model._meta.label_lower: policy.natural_key or ()
            for model, policy in MERGE_POLICIES.items()
            if policy.is_stock
        }
        self.entries: dict[int, LedgerEntry] = {}

    def load_from(self, number: int) -> None:
        """Load every entry that was made, undone or redone by entry `number` or later."""
        if number >= self._loaded_from:
            return
        entries = self._campaign.ledger.exclude(state=LedgerEntry.State.REMARK)
        for entry in entries.filter(toggled_in__gte=number, toggled_in__lt=self._loaded_from):
            self.entries[entry.number] = entry
            self.index_entry(entry)
        self._loaded_from = number

    def index_entry(self, entry: LedgerEntry) -> None:
        """Add the latest changes of `entry` to the index of effects by row."""
        for change in entry.latest_changes:
            self._effects_by_row[str(change["id"])].append(Effect(entry, change))
            if change["before"] is None or change["after"] is None:
                self._index_snapshot(change["model"], str(change["id"]), change["before"] or change["after"])

    def unindex_entry(self, entry: LedgerEntry) -> None:
        """Remove the latest changes of `entry` from the index of effects by row."""
        for change in entry.latest_changes:
            effects = self._effects_by_row[str(change["id"])]
            effects[:] = [effect for effect in effects if effect.entry is not entry]

    def get_row_effects(self, keys: Iterable[object]) -> list[Effect]:
        """Return the effects on the rows with these primary keys, most recent first."""
        effects = [effect for key in keys for effect in self._effects_by_row.get(str(key), ())]
        return sorted(effects, key=lambda effect: effect.entry.toggle_order, reverse=True)

    def get_snapshots(self, model: type[Row]) -> dict[str, Values]:
        """Return all values of each row of `model` that a loaded entry adds or removes, by key."""
        return self._snapshots_by_label[model._meta.label_lower]

    def get_stock_keys(self, model: type[Row], values: Values) -> set[str]:
        """Return the keys of the added or removed stock rows that have the natural key in `values`."""
        return self._stock_keys[self._get_natural_key(model._meta.label_lower, values)]

    def _index_snapshot(self, label: str, key: str, values: Values) -> None:
        self._snapshots_by_label[label][key] = values
        if label in self._stock_key_names:
            self._stock_keys[self._get_natural_key(label, values)].add(key)

    def _get_natural_key(self, label: str, values: Values) -> tuple[str, ...]:
        return label, *(str(values.get(name)) for name in self._stock_key_names[label])

    def find_tombstone(self, key: object) -> Effect | None:
        """Return the effect that last removed the row. Its `before` is what restoring the row would give."""
        return next(
            (effect for effect in self.get_row_effects([key]) if effect.change["after"] is None), None
        )
