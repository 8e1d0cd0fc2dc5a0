"""Finds the ledger entry that blocks the undo or redo of another entry."""

from collections.abc import Container, Iterable
from uuid import UUID

from campaigns.models import LedgerEntry
from campaigns.persistence.changes import Change
from campaigns.persistence.revert.timeline import ChangePredicate, Effect, Timeline


class BlockedError(Exception):
    """`entry` has to be toggled first: undone if it is done, and redone if it is undone."""

    def __init__(self, entry: LedgerEntry) -> None:
        super().__init__(f"Ledger entry {entry.number} has to be toggled first.")
        self.entry = entry


class BlockerFinder:
    """Searches the effects since `entry` was last toggled, except those of `excluded_numbers`.

    A method that finds no entry returns, and the caller then forces its change. That happens to values
    which a migration or a reconciler wrote.
    """

    def __init__(self, timeline: Timeline, entry: LedgerEntry, excluded_numbers: Container[int]) -> None:
        self.timeline, self.entry, self._excluded_numbers = timeline, entry, excluded_numbers

    def find_later_writer(self, key: UUID, name: str) -> LedgerEntry | None:
        """Return the last done entry that has written that field since, even with the same value."""
        writers = (
            entry
            for entry, change in self._get_effects([key])
            if entry.is_done and entry.number > self.entry.number and is_write_to(change, name)
        )
        return next(writers, None)

    def raise_if_found(
        self, keys: Iterable[object], matches: ChangePredicate, *, may_redo: bool = False
    ) -> None:
        """Raise `BlockedError` for an entry whose effect on one of these rows `matches`.

        An undone entry counts only as a prerequisite: of a redo, or where the caller passes `may_redo`.
        """
        entries = [entry for entry, change in self._get_effects(keys) if matches(change)]
        later = [entry for entry in entries if entry.is_done and entry.number > self.entry.number]
        prerequisites = [
            entry
            for entry in entries
            if (may_redo or not self.entry.is_done) and not entry.is_done and entry.number < self.entry.number
        ]
        for entry in (*later, *prerequisites, *(entry for entry in entries if entry.is_done)):
            raise BlockedError(entry)

    def _get_effects(self, keys: Iterable[object]) -> list[Effect]:
        """Return the non-excluded effects on the rows `keys` since `entry` was last toggled."""
        return [
            effect
            for effect in self.timeline.get_row_effects(keys)
            if effect.entry.toggle_order > self.entry.toggle_order
            and effect.entry.number not in self._excluded_numbers
        ]


def is_write_to(change: Change, name: str) -> bool:
    """Return whether `change` inserts its row or updates the field `name`."""
    return change["after"] is not None and (change["before"] is None or name in change["after"])


def is_insertion(change: Change) -> bool:
    return change["before"] is None


def is_deletion(change: Change) -> bool:
    return change["after"] is None


def get_difference(change: Change, name: str) -> int:
    """Return how far `change` moves a counter. A row that does not exist counts as 0."""
    return int((change["after"] or {}).get(name) or 0) - int((change["before"] or {}).get(name) or 0)
