"""The in-memory `Game`, its change tracking, the ledger, and undo and redo."""
