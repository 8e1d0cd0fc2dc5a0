"""`migrate` creates an empty database's schema directly, with the same result as running each migration."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.server import ALDEIA_EXECUTABLE, build_environment
from tests.services import run_services
from tests.skip_markers import skip_if_program_missing

pytestmark = pytest.mark.slow

# Constraint names are left out, because a renamed table or column keeps its original ones.
DESCRIBE_DATABASE_CODE = """
import json
from django.core.management import call_command
from django.db import connection

for arguments in {migrate_arguments}:
    call_command("migrate", *arguments, verbosity=0)
introspection, tables = connection.introspection, dict()
with connection.cursor() as cursor:
    for table in introspection.table_names():
        columns = introspection.get_table_description(cursor, table)
        constraints = introspection.get_constraints(cursor, table).values()
        cursor.execute(f'SELECT count(*) FROM "{{table}}"')
        tables[table] = dict(
            row_count=cursor.fetchone()[0],
            columns=sorted(str((c.name, c.type_code, c.display_size, c.null_ok, c.default)) for c in columns),
            constraints=sorted(str(sorted(constraint.items())) for constraint in constraints),
        )
print(json.dumps(tables))
"""
FAIL_DURING_CREATION_CODE = """
from unittest.mock import patch
from django.core.management import call_command

with patch("django.db.migrations.executor.MigrationExecutor.record_migration", side_effect=[None, KeyError]):
    call_command("migrate")
"""


def run_python(data_directory, code, **variables):
    command = [ALDEIA_EXECUTABLE, "shell", "--verbosity=0", "--command", code]
    environment = build_environment(data_directory, **variables)
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def migrate_and_describe(data_directory, *, is_stepwise, **variables):
    # Migrating one app first leaves the database non-empty, so the rest also run one by one.
    migrate_arguments = [["sessions"], []] if is_stepwise else [[]]
    code = DESCRIBE_DATABASE_CODE.format(migrate_arguments=migrate_arguments)
    result = run_python(data_directory, code, **variables)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_sqlite_gets_the_same_tables_columns_indexes_and_row_counts(tmp_path):
    expected = migrate_and_describe(tmp_path / "stepwise", is_stepwise=True)
    assert len(expected) > 70
    assert migrate_and_describe(tmp_path / "direct", is_stepwise=False) == expected


@pytest.mark.services
def test_postgres_gets_the_same_tables_columns_indexes_and_row_counts(tmp_path):
    with skip_if_program_missing(), run_services() as services:
        postgres = services.postgres
        postgres.query("CREATE DATABASE direct")
        expected = migrate_and_describe(tmp_path, is_stepwise=True, DATABASE_URL=postgres.build_url())
        actual = migrate_and_describe(tmp_path, is_stepwise=False, DATABASE_URL=postgres.build_url("direct"))
    assert actual == expected


def test_an_interrupted_creation_leaves_the_database_empty(tmp_path):
    assert "KeyError" in run_python(tmp_path, FAIL_DURING_CREATION_CODE).stderr
    with closing(sqlite3.connect(tmp_path / "aldeia.sqlite3")) as database:
        assert database.execute("SELECT name FROM sqlite_master").fetchall() == []
