"""Views for dashboards, members, the ledger and campaign settings."""
