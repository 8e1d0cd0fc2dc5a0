"""Read-only code that builds what this app's pages show."""
