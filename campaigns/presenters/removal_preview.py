"""Describes the consequences of removing a row, for its confirmation page."""

from collections import defaultdict
from dataclasses import dataclass
from hashlib import sha256
from typing import cast

from django.apps import apps
from django.utils.text import capfirst

from campaigns.models import GameRow, HistoryRow, Row
from campaigns.persistence.changes import Change, get_tracked_fields
from campaigns.persistence.game import Game
from campaigns.persistence.removal import UNLISTED_FOREIGN_KEYS, UNLISTED_MODELS, remove_row
from campaigns.registry import reconcile_state
from campaigns.rules.text_formatting import format_list

MAX_LISTED_NAMES = 8


@dataclass(frozen=True)
class RemovalPreview:
    """One sentence for each consequence of a removal."""

    side_effects: list[str]
    removed: list[str]
    detached: list[str]

    @property
    def has_consequences(self) -> bool:
        return bool(self.side_effects or self.removed or self.detached)

    @property
    def digest(self) -> str:
        """A hash of the consequences, which shows that a confirmation refers to this preview."""
        return sha256(repr(self).encode()).hexdigest()[:20]


def preview_removal(game: Game, row: Row) -> RemovalPreview:
    """Run the removal on a scratch copy, and describe what changed as `game`'s viewer may see it."""
    if isinstance(row, HistoryRow):
        return RemovalPreview([], [], [])
    scratch = Game(game.campaign, game.member, is_gm=game.is_gm, locked=True)
    side_effects = remove_row(scratch, scratch.get_visible_or_404(cast(type[GameRow], type(row)), row.pk))
    entry_count = len(scratch.new_chronicle_entries)
    reconcile_state(scratch)
    side_effects += [line.text for line in scratch.new_chronicle_entries[entry_count:] if game.can_see(line)]
    changes = scratch.compute_changes()
    removed_keys = {change["id"] for change in changes if change["after"] is None}
    removed: defaultdict[type[Row], list[Row]] = defaultdict(list)
    detached = []
    for change in changes:
        if (affected := _get_listed_row(game, change)) is None or affected == row:
            continue
        if change["after"] is None:
            removed[type(affected)].append(affected)
        else:
            fields = get_tracked_fields(type(affected))
            detached += [
                f"{affected} loses its {fields[name].verbose_name}."
                for name, value in (change["before"] or {}).items()
                if fields[name].is_relation and value in removed_keys and change["after"][name] is None
                if (type(affected), fields[name].name) not in UNLISTED_FOREIGN_KEYS
            ]
    return RemovalPreview(
        list(dict.fromkeys(side_effects)), list(map(_format_rows, removed.values())), detached
    )


def _get_listed_row(game: Game, change: Change) -> GameRow | None:
    """Return the row that `change` affects, or None if the preview omits it."""
    model = apps.get_model(change["model"])
    if not issubclass(model, GameRow) or model in UNLISTED_MODELS:
        return None
    row: GameRow | None = game.get(model, change["id"])
    return row if row and game.can_see(row) else None


def _format_rows(rows: list[Row]) -> str:
    """Return one line that names `rows` of one model, such as "Items: Rope and Lamp"."""
    options = rows[0]._meta
    names = [str(row) for row in rows[:MAX_LISTED_NAMES]]
    if len(rows) > MAX_LISTED_NAMES:
        names.append(f"{len(rows) - MAX_LISTED_NAMES:,} more")
    noun = options.verbose_name if len(rows) == 1 else options.verbose_name_plural
    return f"{capfirst(str(noun))}: {format_list(names)}"
