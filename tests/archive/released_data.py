"""Data that release 0.1.0 wrote: the demo, played on for a month with undone and replayed entries.

Each loader puts it in a data directory in one of the ways that users do, and returns the campaign's slug.
"""

import gzip

from tests.archive.store_export import STORED_DIRECTORY
from tests.command_runner import CommandRunner


def read_released_database():
    return gzip.decompress((STORED_DIRECTORY / "release-0.1.0.sqlite3.gz").read_bytes())


def read_released_export():
    return gzip.decompress((STORED_DIRECTORY / "release-0.1.0.json.gz").read_bytes())


def load_database(data_directory):
    (data_directory / "aldeia.sqlite3").write_bytes(read_released_database())
    CommandRunner(data_directory)("migrate")
    return "demo"


def load_backup(data_directory):
    (path := data_directory / "released.sqlite3").write_bytes(read_released_database())
    CommandRunner(data_directory)("restore", path)
    CommandRunner(data_directory)("migrate")
    return "demo"


def load_export(data_directory):
    (path := data_directory / "released.json").write_bytes(read_released_export())
    return CommandRunner(data_directory)("import", path, "--gm", "demo-gm").split()[-1]


RELEASED_SOURCES = {"database": load_database, "backup": load_backup, "export": load_export}
