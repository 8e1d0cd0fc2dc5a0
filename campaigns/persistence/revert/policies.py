"""Per-model rules for merging an undo with later writes, set in each `merge_policies.py`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from campaigns.models import HistoryRow, Row
from campaigns.persistence.changes import Values
from campaigns.persistence.game import Game


@dataclass(frozen=True)
class MergePolicy:
    """By default, an entry that has written the same field since is a dependent. These are the exceptions."""

    # Integers that merge as differences, while the result stays within the field's validators.
    counters: Collection[str] = ()
    # Counters that are clamped at 0, because damage that has since healed cannot be reverted.
    damage_counters: Collection[str] = ()
    # Fields whose later value is kept, such as those that a reconciler recomputes.
    last_write_wins: Collection[str] = ()
    # JSON objects that merge key by key, and JSON lists that merge as sets.
    collections: Collection[str] = ()
    # Fields whose values no two rows may share, unless one is None. An empty tuple allows one row in all.
    natural_key: tuple[str, ...] | None = None
    # The counter that a row holds a supply of: removing the row spends it.
    quantity: str = ""
    # The row exists only while its `quantity` is above 0, and `natural_key` identifies it.
    is_stock: bool = False
    # A row that a later entry has written is left as it is.
    is_bookkeeping: bool = False
    # Takes the game, the row and a counter's name, and returns a tighter bound than the validators give.
    get_maximum: Callable[[Game, Any, str], int | None] | None = None
    # Takes the base and target values of an edit to a row that was removed since. It returns the values with
    # which the row comes back, or None if the removal stands.
    get_revival_values: Callable[[Values, Values], Values | None] | None = None

    def is_counter(self, name: str) -> bool:
        """Return whether the field `name` merges by adding differences."""
        return name in self.counters or name in self.damage_counters or name == self.quantity

    def is_last_write_wins(self, name: str) -> bool:
        return name in self.last_write_wins or name in {"serial", "concealed_by"}


DEFAULT_POLICY = MergePolicy()
# Undoing an advance moves the later history to the earlier day.
HISTORY_POLICY = MergePolicy(last_write_wins={"day"})
MERGE_POLICIES: dict[type[Row], MergePolicy] = {}


def get_merge_policy(model: type[Row]) -> MergePolicy:
    return MERGE_POLICIES.get(model, HISTORY_POLICY if issubclass(model, HistoryRow) else DEFAULT_POLICY)
