"""Code that the Foundry and spreadsheet importers share."""
