"""Saves and restores the database, so that each timed write starts from the same state."""

import sqlite3
from contextlib import closing

from django.db import connection


class DatabaseSnapshot:
    """An in-memory copy of the SQLite database, restored between timed writes."""

    def __init__(self):
        self.copy = sqlite3.connect(":memory:")
        with self._open_database() as database:
            database.backup(self.copy)

    def restore(self):
        """Overwrite the live database with the in-memory copy."""
        with self._open_database() as database:
            self.copy.backup(database)
            # Checkpoint now, so that the cost is not charged to the next timed write.
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.restore()
        self.copy.close()

    def _open_database(self):
        return closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=30))
