"""The three-way merge that implements undo and redo. `campaigns.persistence.undo` is its entry point."""
