"""Backup and restore of the whole database, on SQLite and Postgres."""
