"""A campaign as plain JSON, so that one upgrade function serves both a migration and an export file."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any
from uuid import UUID, uuid5

type Values = dict[str, Any]
type Upgrade = Callable[[StoredCampaign], None]

CHANGE_LISTS = ("changes", "undo_changes")
SIDES = ("before", "after")
NEW_ROW_NAMESPACE = UUID("0d1c5a8e-7b0e-4a53-9f0b-6e0f6f1d2c47")


class StoredCampaign:
    """Rows by lower-case model label, and ledger entries. Keys are strings, and foreign keys end in `_id`.

    A field that was added after a row version was stored is absent from it, so read it with `get`.
    """

    def __init__(self, rows: dict[str, list[Values]], ledger: list[Values], revision: int) -> None:
        self.rows, self.ledger, self.revision = rows, ledger, revision

    def get_rows(self, label: str) -> list[Values]:
        """Return the current rows. Editing them in place leaves the ledger as it is."""
        return self.rows.setdefault(label, [])

    def get_known_rows(self, label: str) -> dict[str, Values]:
        """Return the last version of every row by key, including those that only the ledger still holds."""
        known: dict[str, Values] = {}
        for change in self.iter_changes(label):
            if change["before"] is None or change["after"] is None:
                known[change["id"]] = {"id": change["id"], **(change["before"] or change["after"])}
        return known | {row["id"]: row for row in self.get_rows(label)}

    def iter_changes(self, label: str) -> Iterator[Values]:
        """Yield the ledger's changes to that model, oldest first."""
        for entry in self.ledger:
            for name in CHANGE_LISTS:
                yield from (change for change in entry.get(name, ()) if change["model"] == label)

    def rename_model(self, old_label: str, new_label: str) -> None:
        """Replace `old_label` with `new_label` in the rows and in every ledger change."""
        # In a migration, `RenameModel` has moved the rows already.
        if old_label in self.rows:
            self.rows[new_label] = self.rows.pop(old_label)
        for change in self.iter_changes(old_label):
            change["model"] = new_label

    def rename_field(self, label: str, old_name: str, new_name: str) -> None:
        """Rename a field of the model `label` in its rows and in every ledger change."""
        for values in self._iter_versions(label):
            if old_name in values:
                values[new_name] = values.pop(old_name)

    def remove_field(self, label: str, name: str) -> None:
        """Drop the field `name` of the model `label` from its rows and from every ledger change."""
        for values in self._iter_versions(label):
            values.pop(name, None)

    def update_rows(self, label: str, get_updates: Callable[[Values], Values]) -> None:
        """Set the fields that `get_updates` returns, in each current row and each version in the ledger.

        `get_updates` receives a whole row with its `id`, although the ledger stores only part of an edit.
        """
        versions = deepcopy(self.get_known_rows(label))
        for row in self.get_rows(label):
            row.update(get_updates(deepcopy(row)))
        for change in reversed(list(self.iter_changes(label))):
            if (version := versions.get(change["id"])) is None:
                continue
            whole = {side: version | change[side] for side in SIDES if change[side] is not None}
            versions[change["id"]] = whole.get("before") or whole["after"]
            updates = {side: get_updates(deepcopy(values)) for side, values in whole.items()}
            updated = {side: whole[side] | updates[side] for side in whole}
            names = {name for side in whole for name in (*change[side], *updates[side])}
            if len(updated) == len(SIDES):
                names = {name for name in names if updated["before"].get(name) != updated["after"].get(name)}
            for side, values in updated.items():
                change[side] = {name: value for name, value in values.items() if name in names}

    def add_row(self, label: str, values: Values) -> Values:
        """Add a current row with a new key and the next serial. Omitted fields take their defaults."""
        rows = self.get_rows(label)
        serial = max((row.get("serial", 0) for row in self.get_known_rows(label).values()), default=0) + 1
        [world] = self.get_rows("campaigns.world")
        # Deterministic, so that upgrading one file twice gives the same document.
        key = uuid5(NEW_ROW_NAMESPACE, f"{world['id']}/{label}/{self.revision}/{serial}")
        rows.append({"id": str(key), "serial": serial, **values})
        return rows[-1]

    def add_chronicle_line(
        self, label: str, text: str, subject_ids: list[str], *, secret: bool = False
    ) -> None:
        """Add a chronicle entry at a new revision. `label` is its model's label in this format."""
        [world] = self.get_rows("campaigns.world")
        self.revision += 1
        line = {"entry": self.revision, "day": world.get("today", 0), "secret": secret}
        self.add_row(label, line | {"text": text, "subjects": subject_ids})

    def _iter_versions(self, label: str) -> Iterator[Values]:
        """Yield the values of each current row of `label`, and of each version of one in the ledger."""
        yield from self.get_rows(label)
        for change in self.iter_changes(label):
            yield from (change[side] for side in SIDES if change[side] is not None)
