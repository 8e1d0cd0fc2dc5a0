"""Writes whole versions of rows to a game, with a journal that can be rolled back."""

from collections.abc import Iterable
from copy import deepcopy
from uuid import UUID

from campaigns.models import GameRow, HistoryRow, Row
from campaigns.persistence import changes
from campaigns.persistence.changes import Change, Values, get_tracked_fields
from campaigns.persistence.game import Game


class RowWriter:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.journal: list[tuple[Row, Values | None, Values | None]] = []
        # Reused on restoring, because other rows cache the instance that their foreign keys point to.
        self._removed_rows: dict[UUID, Row] = {}
        self._last_serials: dict[type[GameRow], int] = {}

    def load_history(self, stored_changes: Iterable[Change]) -> None:
        """Load the history rows that `stored_changes` affect, so that they can be written."""
        for model, group in changes.group_by_model(stored_changes).items():
            if issubclass(model, HistoryRow):
                self.game.load_history_rows(model, [UUID(str(change["id"])) for change in group])

    def get_row(self, model: type[Row], key: UUID) -> Row | None:
        return self.game.get_identity_map(model).rows.get(key)

    def read_values(self, row: Row) -> Values:
        """Return a deep copy of the values of the tracked fields of `row`."""
        return {name: deepcopy(row.__dict__[name]) for name in get_tracked_fields(type(row))}

    def insert_row(self, model: type[Row], key: UUID, values: Values) -> None:
        """Insert the row `key` with `values`, and give it a new serial if its own is taken."""
        if issubclass(model, GameRow) and self.game.first(model, serial=values["serial"]):
            values = values | {"serial": self._find_free_serial(model)}
        self._write(self._removed_rows.get(key) or model(id=key), None, values)

    def _find_free_serial(self, model: type[GameRow]) -> int:
        serial = self._last_serials.get(model) or max(row.serial for row in self.game.all(model))
        while self.game.first(model, serial=serial):
            serial += 1
        self._last_serials[model] = serial
        return serial

    def update_row(self, row: Row, values: Values) -> None:
        before = self.read_values(row)
        self._write(row, before, before | values)

    def delete_row(self, row: Row) -> None:
        self._write(row, self.read_values(row), None)

    def roll_back(self) -> None:
        """Revert the in-memory writes since the last `flush_journal`."""
        journal = self.journal
        self.journal = []
        for row, before, after in reversed(journal):
            self._write(row, after, before)
        self.journal = []

    def flush_journal(self) -> list[Change]:
        """Return the net changes since the last flush, which can no longer be rolled back."""
        written = changes.squash_changes(changes.diff_row(*step) for step in self.journal)
        self.journal = []
        return written

    def _write(self, row: Row, before: Values | None, after: Values | None) -> None:
        """Journal and apply one write. `before` is None to insert `row`, and `after` to delete it."""
        self.journal.append((row, before, after))
        if after is None:
            self.game.get_identity_map(type(row)).remove(row)
            self._removed_rows[row.pk] = row
            return
        for name, value in after.items():
            setattr(row, name, deepcopy(value))
        if before is None:
            self.game.attach_row(row)
