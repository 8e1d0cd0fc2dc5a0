"""Read-only builders of what this app's pages show."""
