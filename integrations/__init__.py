"""Discord posts, and the import and export of Foundry VTT actors and spreadsheets."""
