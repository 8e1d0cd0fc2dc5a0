"""The core app: campaigns, members, the `Game` and its ledger, and shared web helpers."""
