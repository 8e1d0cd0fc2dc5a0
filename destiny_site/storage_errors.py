"""Maps an exception from the disk or the database to its cause. It must import without settings."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path

from django.db import OperationalError


class StorageFailure(StrEnum):
    DISK_FULL = "The server's disk is full. Free some space on it."
    READ_ONLY = "The server's data directory or database is read-only. Give Aldeia write access to it."
    LOCKED = "The database is locked by another program or a long operation. Close it, or wait."
    CORRUPT = "The database is damaged. Stop Aldeia and run `aldeia restore`."
    MISSING = "The database file is missing. Stop Aldeia and run `aldeia restore`."
    CANNOT_OPEN = "The database cannot be opened. Check that the data directory exists and is not read-only."
    IO_ERROR = "The server's disk reported an error. It may be full, read-only or failing."
    UNREACHABLE = "The database is not answering."


class StorageError(Exception):
    def __init__(self, failure: StorageFailure, detail: str) -> None:
        super().__init__(detail)
        self.failure = failure


FAILURES_BY_ERRNO = {
    errno.ENOSPC: StorageFailure.DISK_FULL,
    errno.EDQUOT: StorageFailure.DISK_FULL,
    errno.EROFS: StorageFailure.READ_ONLY,
    errno.EACCES: StorageFailure.READ_ONLY,
    errno.EPERM: StorageFailure.READ_ONLY,
    errno.EFBIG: StorageFailure.IO_ERROR,
    errno.EIO: StorageFailure.IO_ERROR,
}
FAILURES_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: StorageFailure.DISK_FULL,
    sqlite3.SQLITE_READONLY: StorageFailure.READ_ONLY,
    sqlite3.SQLITE_BUSY: StorageFailure.LOCKED,
    sqlite3.SQLITE_CORRUPT: StorageFailure.CORRUPT,
    sqlite3.SQLITE_NOTADB: StorageFailure.CORRUPT,
    sqlite3.SQLITE_CANTOPEN: StorageFailure.CANNOT_OPEN,
    sqlite3.SQLITE_IOERR: StorageFailure.IO_ERROR,
}
FAILURES_BY_SQLSTATE = {
    "53100": StorageFailure.DISK_FULL,
    "25006": StorageFailure.READ_ONLY,
    "55P03": StorageFailure.LOCKED,
    "XX001": StorageFailure.CORRUPT,
    "XX002": StorageFailure.CORRUPT,
    "58030": StorageFailure.IO_ERROR,
}
# Connection exceptions, and a server that is starting or shutting down.
UNREACHABLE_SQLSTATE_PREFIXES = ("08", "57P")
# An extended SQLite result code has the primary code in its low byte.
SQLITE_PRIMARY_CODE_MASK = 0xFF


def find_storage_error(error: BaseException | None) -> StorageError | None:
    """Search `error` and its context chain, since a failed rollback can mask the original exception."""
    while error is not None:
        if failure := _classify_error(error):
            return StorageError(failure, " ".join(str(error).split()))
        error = error.__cause__ if error.__suppress_context__ else error.__context__
    return None


def format_storage_error(error: StorageError) -> str:
    """Return one line for the console. It can hold paths, so it is not for a response."""
    return f"{error.failure} ({error})"


@contextmanager
def exit_on_storage_error(data_directory: Path | None = None) -> Iterator[None]:
    """End the process with one line in place of a storage error's traceback."""
    try:
        yield
    except Exception as error:
        if (storage_error := find_storage_error(error)) is None:
            raise
        prefix = f"{data_directory}: " if data_directory else ""
        raise SystemExit(prefix + format_storage_error(storage_error)) from None


def _classify_error(error: BaseException) -> StorageFailure | None:
    """Return the `StorageFailure` that `error` indicates, or None if it is not about storage."""
    match error:
        case StorageError():
            return error.failure
        case PermissionError(filename=None):
            # A socket operation, such as binding a privileged port.
            return None
        case OSError(errno=int(code)):
            return FAILURES_BY_ERRNO.get(code)
        case sqlite3.Error(sqlite_errorcode=code):
            return FAILURES_BY_SQLITE_CODE.get(code & SQLITE_PRIMARY_CODE_MASK)
        # psycopg is matched by attribute, because importing it needs libpq.
        case Exception(sqlstate=str(state)):  # type: ignore[misc]
            is_unreachable = state.startswith(UNREACHABLE_SQLSTATE_PREFIXES)
            return StorageFailure.UNREACHABLE if is_unreachable else FAILURES_BY_SQLSTATE.get(state)
        case OperationalError(__cause__=Exception(sqlstate=None)):  # type: ignore[misc]
            return StorageFailure.UNREACHABLE
    return None


class StorageErrorFilter(logging.Filter):
    """Replaces the traceback of a storage error with one line."""

    def filter(self, record: logging.LogRecord) -> bool:
        """Rewrite `record` as one line if it holds a storage error. No record is dropped."""
        if record.exc_info and (error := find_storage_error(record.exc_info[1])):
            record.msg, record.args = format_storage_error(error), ()
            record.exc_info = record.exc_text = None
        return True
