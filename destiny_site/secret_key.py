"""Creates and reads the SECRET_KEY file in the data directory."""

import os
import secrets
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import NamedTemporaryFile


def get_or_create_secret_key(data_directory: Path) -> str:
    """Return the key in `data_directory`, creating it with owner-only permissions on first use."""
    path = data_directory / "secret-key"
    if not _read_key(path):
        # Processes that start together must end up with one key. SQLite's lock works on every file system.
        with closing(sqlite3.connect(path.with_suffix(".lock"), timeout=30, autocommit=True)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if not _read_key(path):
                _write_key(path)
    return _read_key(path)


def _read_key(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""


def _write_key(path: Path) -> None:
    """Generate a random key, and write it to `path` atomically."""
    with NamedTemporaryFile(dir=path.parent, delete_on_close=False) as temporary_file:
        temporary_file.write(secrets.token_urlsafe(50).encode())
        temporary_file.flush()
        os.fsync(temporary_file.fileno())
        temporary_file.close()
        Path(temporary_file.name).replace(path)
