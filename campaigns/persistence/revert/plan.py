"""Computes an undo or a redo in memory, together with every other entry that it has to toggle."""

from collections.abc import Collection

from campaigns.models import LedgerEntry
from campaigns.persistence import changes
from campaigns.persistence.changes import Change
from campaigns.persistence.game import Game
from campaigns.persistence.revert.blockers import BlockedError, BlockerFinder, is_deletion
from campaigns.persistence.revert.disclosure import find_disclosing_entries
from campaigns.persistence.revert.integrity import check_integrity
from campaigns.persistence.revert.merge import ChangeMerger
from campaigns.persistence.revert.timeline import Timeline
from campaigns.persistence.revert.values import UnmergeableError
from campaigns.persistence.revert.writer import RowWriter
from campaigns.rules.exceptions import RuleViolationError


class RevertPlan:
    """To toggle an entry is to undo it if it is done, and to redo it if it is undone."""

    def __init__(self, game: Game) -> None:
        self.game = Game(game.campaign, game.member, is_gm=True, locked=game.locked)
        self.timeline = Timeline(game.campaign)
        # In the order of toggling, and each in its new state.
        self.toggled_entries: list[LedgerEntry] = []
        self.modified_entries: dict[int, LedgerEntry] = {}
        self._writer = RowWriter(self.game)
        self._written_changes: list[Change] = []
        # The toggle order that each visited entry had before this plan, by number.
        self.visited_orders: dict[int, tuple[int, int]] = {}

    @property
    def is_in_order(self) -> bool:
        """Whether the entries were toggled strictly from the most recent to the oldest."""
        orders = [self.visited_orders[entry.number] for entry in self.toggled_entries]
        return orders == sorted(orders, reverse=True)

    def toggle_entries(self, numbers: Collection[int]) -> None:
        """Undo or redo the entries `numbers` in memory, with any that block them or reveal secrets."""
        self.timeline.load_from(min(numbers))
        entries = [self.timeline.entries[number] for number in numbers]
        for entry in sorted(entries, key=lambda entry: entry.toggle_order, reverse=True):
            self._toggle_entry(entry)
        while disclosing_numbers := find_disclosing_entries(
            self.game, self.timeline, self._written_changes, self.visited_orders
        ):
            self.toggle_entries(disclosing_numbers)

    def _toggle_entry(self, entry: LedgerEntry) -> None:
        """Toggle every entry that blocks `entry`, and then `entry`, unless it was toggled already."""
        if entry.number in self.visited_orders:
            return
        self.visited_orders[entry.number] = entry.toggle_order
        self.timeline.load_from(entry.number)
        try:
            if not changes.match_current_schema(entry.latest_changes):
                raise UnmergeableError("it names a model or a field that this release does not have")
            self._writer.load_history(entry.latest_changes)
            while blocker := self._attempt_merge(entry):
                self._toggle_entry(blocker)
        except UnmergeableError as error:
            raise RuleViolationError(
                f"“{entry}” cannot be {'undone' if entry.is_done else 'redone'}: {error}."
            ) from None

    def _attempt_merge(self, entry: LedgerEntry) -> LedgerEntry | None:
        """Toggle `entry` and return None, or roll back and return the entry that blocks it."""
        blocker_finder = BlockerFinder(self.timeline, entry, self.visited_orders)
        merger = ChangeMerger(self._writer, blocker_finder)
        try:
            merger.merge_changes(changes.invert_changes(entry.latest_changes))
            check_integrity(self._writer, blocker_finder)
        except BlockedError as error:
            self._writer.roll_back()
            return error.entry
        written = self._writer.flush_journal()
        for (remover, deletion), edit in merger.tombstone_edits:
            deletion["before"] = (deletion["before"] or {}) | (edit["after"] or {})
            self.modified_entries[remover.number] = remover
            written.append(edit)
        self._written_changes += written
        self._record_toggle(entry, written)
        return None

    def _record_toggle(self, entry: LedgerEntry, written: list[Change]) -> None:
        """Flip the state of `entry` between done and undone, and store `written` for its next toggle."""
        self.timeline.unindex_entry(entry)
        if entry.is_done:
            entry.state, entry.undo_changes = LedgerEntry.State.UNDONE, written
        else:
            entry.state, entry.undo_changes = LedgerEntry.State.DONE, []
            _refresh_tombstones(entry.changes, written)
        entry.toggled_in, entry.toggle_index = self.game.campaign.revision + 1, len(self.toggled_entries)
        self.timeline.index_entry(entry)
        self.toggled_entries.append(entry)
        self.modified_entries[entry.number] = entry


def build_plan(game: Game, numbers: Collection[int]) -> RevertPlan:
    """Plan the toggling of these entries and their dependents.

    Dependents are discovered in any order, but only merge exactly from the most recent to the oldest. So a
    pass that found them out of order is repeated with the larger set.
    """
    while True:
        plan = RevertPlan(game)
        try:
            plan.toggle_entries(numbers)
            if plan.is_in_order or plan.visited_orders.keys() <= set(numbers):
                return plan
        except RuleViolationError:
            if plan.visited_orders.keys() <= set(numbers):
                raise
        numbers = {*numbers, *plan.visited_orders}


def _refresh_tombstones(stored: list[Change], written: list[Change]) -> None:
    """Update each deletion's `before` in `stored`, because a redo may delete a row that has changed."""
    removed_values = {str(change["id"]): change["before"] for change in written if is_deletion(change)}
    for change in filter(is_deletion, stored):
        change["before"] = removed_values.get(str(change["id"]), change["before"])
