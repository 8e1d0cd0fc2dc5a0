"""Checks that the database is intact and writable, at start-up and for /healthz."""

import shutil
import sqlite3
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from django.contrib.sessions.models import Session
from django.db import connection

from destiny_site.storage_errors import StorageError, StorageFailure

MIN_FREE_BYTES = 1_000_000
LOCK_TIMEOUT_SECONDS = 5


def check_database() -> None:
    """Raise `StorageError`, or the database's own exception, unless a write could be stored."""
    if connection.vendor != "sqlite":
        _probe_write()
        return
    _check_sqlite_file(Path(connection.settings_dict["NAME"]))
    _set_busy_timeout(LOCK_TIMEOUT_SECONDS)
    try:
        _probe_write()
    finally:
        _set_busy_timeout(connection.settings_dict["OPTIONS"]["timeout"])


def _probe_write() -> None:
    """Run an UPDATE that needs write access and matches no row."""
    Session.objects.filter(session_key="").update(session_data="")


def _set_busy_timeout(seconds: float) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA busy_timeout = {seconds * 1_000:.0f}")


def _check_sqlite_file(path: Path) -> None:
    """Raise `StorageError` if the file `path` is missing or corrupt, or its disk is nearly full."""
    if not path.exists():
        raise StorageError(StorageFailure.MISSING, str(path))
    if (free_bytes := shutil.disk_usage(path.parent).free) < MIN_FREE_BYTES:
        raise StorageError(StorageFailure.DISK_FULL, f"{free_bytes:,} bytes are free in {path.parent}")
    status = path.stat()
    if (result := _run_integrity_check(path, (status.st_ino, status.st_size, status.st_mtime_ns))) != "ok":
        raise StorageError(StorageFailure.CORRUPT, result)


@lru_cache(maxsize=1)
def _run_integrity_check(path: Path, file_version: tuple[int, ...]) -> str:
    """Read the whole file once for each `file_version`, on a new connection with no cached pages."""
    with closing(sqlite3.connect(path, timeout=LOCK_TIMEOUT_SECONDS)) as database:
        if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return "it has no tables"
        return str(database.execute("PRAGMA integrity_check(1)").fetchone()[0])
