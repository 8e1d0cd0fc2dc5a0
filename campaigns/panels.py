"""The panel on the GM's dashboard that lists recent ledger entries for undo and redo."""

from campaigns.persistence import undo
from campaigns.persistence.game import Game
from campaigns.web.panel_registry import DESK_PANELS, PanelContext

LISTED_ENTRY_COUNT = 4


@DESK_PANELS.register_panel(90, "campaigns/panels/recent_entries.html", aside=True)
def build_recent_entries_panel(game: Game) -> PanelContext:
    """Return the context that lists the latest undoable ledger entries and the entry to redo, or None."""
    entries, redo = list(undo.get_undoable_entries(game)[:LISTED_ENTRY_COUNT]), undo.find_recent_redo(game)
    return {"entries": entries, "redo": redo} if entries or redo else None
