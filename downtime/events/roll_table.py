"""A campaign's d100 event table: the default ranges with the GM's overrides."""

from campaigns.persistence.game import Game
from downtime.catalogue import get_event_kinds
from downtime.models import EventRange
from downtime.rules.events.kinds import EventKind
from downtime.rules.events.roll_ranges import RollRange, RollTable


def get_roll_table(game: Game) -> RollTable:
    """Return each event kind's d100 range by key. Custom kinds come first, so they win an overlap."""
    kinds = sorted(get_event_kinds(game).values(), key=lambda kind: kind.roll_range is not None)
    overrides = {row.kind: (row.low, row.high) if row.low else None for row in game.all(EventRange)}
    return {kind.key: overrides.get(kind.key, kind.roll_range) for kind in kinds}


def set_roll_range(game: Game, kind: EventKind, roll_range: RollRange | None) -> None:
    """Store `roll_range` as the override for `kind`, or delete the override if it equals the default."""
    row = game.first(EventRange, kind=kind.key)
    if roll_range != kind.roll_range:
        row = row or game.add(EventRange(kind=kind.key))
        row.low, row.high = roll_range or (0, 0)
    elif row:
        game.remove(row)
