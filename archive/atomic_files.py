"""Atomic file replacement."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

TEMPORARY_PREFIX = ".partial-"


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield an empty, owner-only temporary file that replaces `path` if the block raises nothing."""
    path = path.resolve()
    # A directory, so that SQLite's journal files are removed too.
    with TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=path.parent) as directory:
        temporary_path = Path(directory, path.name)
        temporary_path.touch(mode=0o600)
        yield temporary_path
        with temporary_path.open("r+b") as file:
            os.fsync(file.fileno())
        temporary_path.replace(path)
