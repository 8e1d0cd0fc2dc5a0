"""Backups of Postgres, through its own client programs."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlencode

from django.db import connection

from archive.atomic_files import replace_atomically
from archive.backups.engine import validate_migrations
from campaigns.rules.exceptions import RuleViolationError

# Django's connection parameters that libpq does not take, and the one that must not be in a command line.
OMITTED_PARAMETERS = {"context", "cursor_factory", "prepare_threshold", "password"}
# pg_restore 17 and later write this setting, which older servers reject.
TIMEOUT_STATEMENT = b"SET transaction_timeout = 0;"
SCRIPT_HEADER_BYTES = 4096
COUNT_OTHER_CLIENTS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'
"""
LIST_TABLES = (
    "SELECT string_agg(quote_ident(tablename), ', ') FROM pg_tables WHERE schemaname = current_schema()"
)


class PostgresEngine:
    name = "Postgres"
    suffix = ".dump"
    signature = b"PGDMP"

    def write_backup(self, path: Path) -> None:
        """Dump the database to `path`, and verify that pg_restore can read the dump."""
        _run_client("pg_dump", "--format=custom", f"--file={path}", *_get_connection_arguments())
        _run_client("pg_restore", f"--file={os.devnull}", str(path))

    def restore_backup(self, source: Path, get_previous_path: Callable[[], Path]) -> Path | None:
        """Replace the database with `source`. Return the path of the old one's backup, or None."""
        with TemporaryDirectory() as directory:
            script_path = Path(directory, "restore.sql")
            _write_restore_script(source, script_path)
            validate_migrations(source, _read_migrations(source))
            if client_count := int(_run_psql(f"--command={COUNT_OTHER_CLIENTS}")):
                raise RuleViolationError(
                    f"Aldeia is running, or another program uses the database (connections: {client_count}). "
                    "Stop the web server, worker and beat, and restore again."
                )
            previous_path, drop_arguments = None, []
            if table_names := _run_psql(f"--command={LIST_TABLES}").strip():
                previous_path = get_previous_path()
                with replace_atomically(previous_path) as temporary_path:
                    self.write_backup(temporary_path)
                # An older dump does not drop the tables that later migrations created.
                drop_arguments = [f"--command=DROP TABLE {table_names} CASCADE"]
            _run_psql("--single-transaction", *drop_arguments, f"--file={script_path}")
        return previous_path


def _write_restore_script(source: Path, script_path: Path) -> None:
    """Convert the whole dump to SQL first, so that truncation is found before any table is dropped."""
    options = ["--clean", "--if-exists", "--no-owner", "--no-privileges"]
    try:
        _run_client("pg_restore", *options, f"--file={script_path}", "--", str(source))
    except RuleViolationError as error:
        raise RuleViolationError(f"{source} cannot be restored. {error}") from None
    with script_path.open("r+b") as script:
        header = script.read(SCRIPT_HEADER_BYTES)
        script.seek(0)
        script.write(header.replace(TIMEOUT_STATEMENT, b" " * len(TIMEOUT_STATEMENT)))


def _read_migrations(source: Path) -> set[tuple[str, ...]]:
    """Return the (app, name) of each migration that the dump `source` records as applied."""
    options = ["--data-only", "--table=django_migrations", "--file=-"]
    script = _run_client("pg_restore", *options, "--", str(source))
    # Only the COPY rows have tabs. Their columns are id, app, name and applied.
    return {tuple(line.split("\t")[1:3]) for line in script.splitlines() if "\t" in line}


def _get_connection_arguments() -> list[str]:
    """Return the command-line options that connect a Postgres client, without the password."""
    parameters = connection.get_connection_params()
    public = {name: value for name, value in parameters.items() if name not in OMITTED_PARAMETERS}
    return ["--no-password", f"--dbname=postgresql://?{urlencode(public, quote_via=quote)}"]


def _run_psql(*arguments: str) -> str:
    options = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1"]
    return _run_client("psql", *options, *_get_connection_arguments(), *arguments)


def _run_client(program: str, *arguments: str) -> str:
    """Return the standard output of `program`, or raise `RuleViolationError` with its error message."""
    environment = dict(os.environ)
    if password := connection.get_connection_params().get("password"):
        environment["PGPASSWORD"] = password
    try:
        process = subprocess.run(
            [program, *arguments], env=environment, capture_output=True, encoding="utf-8", errors="replace"
        )
    except FileNotFoundError:
        raise RuleViolationError(
            f"{program} is not on the PATH. Install the Postgres client, at the server's version or later."
        ) from None
    if process.returncode:
        raise RuleViolationError(
            " ".join(process.stderr.split()) or f"{program} exited with {process.returncode}."
        )
    return process.stdout
