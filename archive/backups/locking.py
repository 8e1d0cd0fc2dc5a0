"""An inter-process lock on the embedded database, held by `aldeia serve` and `aldeia restore`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import connection

from campaigns.rules.exceptions import RuleViolationError


@contextmanager
def lock_embedded_database() -> Iterator[None]:
    """Hold an inter-process lock on the SQLite database for the duration of the block.

    Raise `RuleViolationError` if another process holds it. Postgres needs none. SQLite's file lock is
    portable, and the operating system releases it when the process dies.
    """
    if connection.vendor != "sqlite":
        yield
        return
    database = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(f"{database}.lock", timeout=0, autocommit=True)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise RuleViolationError(
                f"Aldeia is running on {database} already. Stop it, and try again."
            ) from None
        yield
