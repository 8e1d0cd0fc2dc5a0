"""Finds the entries that a revert must take with it, so that it publishes no text written in secret."""

from collections.abc import Container, Iterator

from django.apps import apps
from django.db.models import CharField, TextField

from campaigns.models import LedgerEntry, World
from campaigns.persistence.changes import Change
from campaigns.persistence.concealment import iter_flipped_rows
from campaigns.persistence.game import Game
from campaigns.persistence.revert.timeline import Timeline


def find_disclosing_entries(
    merged_game: Game, timeline: Timeline, written: list[Change], toggle_orders: dict[int, tuple[int, int]]
) -> set[int]:
    """Return the numbers of the done entries that would leave secret text on a public row.

    `written` holds what the revert has changed in `merged_game`, and `toggle_orders` the previous toggle
    order of each entry that it has toggled.
    """
    revealed_keys = {str(change["id"]) for change in written if _is_reveal(change)}
    if revealed_keys:
        revealed_keys |= {str(row.pk) for row in iter_flipped_rows(merged_game) if not row.is_secret}
    rewritten_keys = {str(change["id"]) for change in written if change["before"] and _writes_text(change)}
    oldest_order = min(toggle_orders.values())
    return {
        entry.number
        for entry, change in _iter_done_effects(timeline, revealed_keys | rewritten_keys, toggle_orders)
        if entry.toggle_order > oldest_order
        and (
            (str(change["id"]) in revealed_keys and _writes_text(change) and not _is_advance(entry))
            or (str(change["id"]) in rewritten_keys and _is_reveal(change))
        )
    }


def _iter_done_effects(
    timeline: Timeline, keys: set[str], excluded_numbers: Container[int]
) -> Iterator[tuple[LedgerEntry, Change]]:
    """Yield each done entry outside `excluded_numbers` with its change to one of the rows `keys`."""
    for entry, change in timeline.get_row_effects(keys):
        if entry.is_done and entry.number not in excluded_numbers:
            yield entry, change


def _is_reveal(change: Change) -> bool:
    """Return whether `change` is an update that clears the row's `secret` flag."""
    return bool(change["before"] and change["before"].get("secret") and change["after"])


def _writes_text(change: Change) -> bool:
    """Return whether `change` stores free text that players read once its row is public."""
    fields = apps.get_model(change["model"])._meta.concrete_fields
    return any(
        isinstance(field, CharField | TextField) and field.editable and not field.choices
        for field in fields
        if (change["after"] or {}).get(field.attname) and field.name != "gm_notes"
    )


def _is_advance(entry: LedgerEntry) -> bool:
    """Return whether `entry` advanced game time. An advance writes only generated text."""
    label = World._meta.label_lower
    return any(change["model"] == label and "today" in change["after"] for change in entry.changes)
