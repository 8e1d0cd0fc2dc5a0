"""Backups of the embedded database."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from django.db import connection

from archive.atomic_files import replace_atomically
from archive.backups.engine import validate_migrations
from archive.backups.locking import lock_embedded_database
from campaigns.rules.exceptions import RuleViolationError

JOURNAL_SUFFIXES = ("-wal", "-journal")
# The header byte that is 2 while a database is in write-ahead mode.
WRITE_VERSION_OFFSET, WAL_VERSION = 18, b"\x02"


class SqliteEngine:
    name = "SQLite"
    suffix = ".sqlite3"
    signature = b"SQLite format 3\0"

    def write_backup(self, path: Path) -> None:
        """Copy the live database to `path`, and raise if the copy fails its integrity check."""
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
        if damage := _find_damage(path):
            raise RuleViolationError(
                f"The database is damaged: {damage}. `aldeia restore` lists the backups."
            )

    def restore_backup(self, source: Path, get_previous_path: Callable[[], Path]) -> Path | None:
        """Replace the database with `source`. Return the path of the old one's copy, or None."""
        database, previous_path = Path(connection.settings_dict["NAME"]).resolve(), None
        with lock_embedded_database(), replace_atomically(database) as staged_path:
            # The copy is verified, not `source`, so a failed read or write is caught too.
            _copy_database(source, staged_path, ("-wal",) if _is_in_wal_mode(source) else ())
            _verify_backup(source, staged_path)
            connection.close()
            if database.exists():
                _require_no_other_clients(database)
            if any(Path(f"{database}{suffix}").exists() for suffix in ("", *JOURNAL_SUFFIXES)):
                previous_path = get_previous_path()
                _copy_database(database, previous_path, JOURNAL_SUFFIXES)
            # SQLite would apply a leftover journal to the restored file, and corrupt it.
            for suffix in (*JOURNAL_SUFFIXES, "-shm"):
                Path(f"{database}{suffix}").unlink(missing_ok=True)
        return previous_path if previous_path and previous_path.exists() else None


def _is_in_wal_mode(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(WRITE_VERSION_OFFSET)
        return file.read(1) == WAL_VERSION


def _copy_database(source: Path, destination: Path, journal_suffixes: tuple[str, ...]) -> None:
    """Copy whichever of the database file and its journals exist, byte for byte."""
    for suffix in (*journal_suffixes, ""):
        if (path := Path(f"{source}{suffix}")).exists():
            with replace_atomically(Path(f"{destination}{suffix}")) as temporary_path:
                shutil.copyfile(path, temporary_path)


def _find_damage(path: Path) -> str | None:
    """Merge any write-ahead log into `path`, and return the first damage found in it."""
    with closing(sqlite3.connect(path)) as database:
        try:
            database.execute("PRAGMA journal_mode=DELETE")
            [result] = database.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise
            return str(error)
        [expected_size] = database.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()
    # SQLite reads a partial last page as zeros, which the integrity check can miss.
    if (size := path.stat().st_size) < expected_size:
        return f"it is truncated to {size:,} of {expected_size:,} bytes"
    return None if result == "ok" else " ".join(result.split())


def _verify_backup(source: Path, staged_path: Path) -> None:
    """Raise if `staged_path`, the copy of `source`, is damaged or has unsupported migrations."""
    if damage := _find_damage(staged_path):
        raise RuleViolationError(f"{source} is damaged: {damage}.", code="damaged_backup")
    with closing(sqlite3.connect(staged_path)) as database:
        try:
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
        except sqlite3.OperationalError as error:
            raise RuleViolationError(
                f"{source} is not an Aldeia backup: {error}.", code="not_a_backup"
            ) from None
    validate_migrations(source, applied)


def _require_no_other_clients(database: Path) -> None:
    """Detect clients that hold no lock file: SQLite leaves write-ahead mode only for a sole connection."""
    try:
        with closing(sqlite3.connect(database, timeout=0)) as live:
            live.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        # Any other error is damage, which the restore repairs.
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise RuleViolationError(
                f"Aldeia is running, or another program has {database} open. Stop it, and restore again."
            ) from None
