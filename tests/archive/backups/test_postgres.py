import re
import subprocess
from pathlib import Path

import psycopg
import pytest

from tests.command_runner import CommandRunner
from tests.processes import ROOT
from tests.server import ALDEIA_EXECUTABLE
from tests.services import find_program, run_services
from tests.skip_markers import skip_if_program_missing

pytestmark = pytest.mark.slow

LIST_COLUMNS = """
    SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public' ORDER BY 1, 2
"""
LIST_NAMES = "SELECT name FROM communities_community"


@pytest.fixture(scope="module")
def postgres():
    with skip_if_program_missing(), run_services() as services:
        yield services.postgres


@pytest.fixture(scope="module")
def template_database(postgres, tmp_path_factory):
    aldeia = CommandRunner(tmp_path_factory.mktemp("template"), DATABASE_URL=postgres.build_url())
    aldeia("migrate")
    aldeia.run_python(
        "from tests.fixtures import CampaignFixture; CampaignFixture().create_community('Šárka')"
    )
    postgres.query("ALTER DATABASE aldeia RENAME TO template", "postgres")
    return "template"


@pytest.fixture
def aldeia(postgres, template_database, tmp_path):
    """Commands on a site with one campaign. The URL names a socket, as in docker-compose.yml."""
    create_database(postgres, template_database)
    database_url = f"postgres://aldeia@/aldeia?host={postgres.directory}&port={postgres.port}"
    return CommandRunner(tmp_path, DATABASE_URL=database_url)


def create_database(postgres, template="template0"):
    postgres.query("DROP DATABASE IF EXISTS aldeia", "postgres")
    postgres.query(f"CREATE DATABASE aldeia TEMPLATE {template}", "postgres")


def test_the_image_has_a_client_for_the_server_version():
    [client_version] = re.findall(r"postgresql-client-(\d+)", (ROOT / "Dockerfile").read_text())
    [server_version] = re.findall(r"image: postgres:(\d+)", (ROOT / "docker-compose.yml").read_text())
    assert int(client_version) >= int(server_version)


@pytest.mark.services
def test_the_documented_compose_commands_restore_a_daily_dump(aldeia, postgres, tmp_path):
    def run_command(command):
        options = aldeia.options | {"cwd": tmp_path}
        options["env"]["PATH"] = f"{Path(ALDEIA_EXECUTABLE).parent}:{options['env']['PATH']}"
        return subprocess.run(command, shell=True, check=True, **options).stdout

    documentation = (ROOT / "docs/backups.md").read_text()
    list_command, name_command, file_command = re.findall(r"compose run --rm (?:-T )?web (.*)", documentation)
    aldeia.run_python("from archive.tasks import run_maintenance; run_maintenance(); run_maintenance()")
    [dump_path] = map(Path, run_command(list_command).splitlines())
    assert dump_path.name.endswith("-daily.dump")
    assert dump_path.stat().st_mode & 0o777 == 0o600

    postgres.query("UPDATE communities_community SET name = 'Afterthought'")
    run_command(name_command.replace("NAME", dump_path.name))
    assert postgres.query(LIST_NAMES) == [("Šárka",)]

    create_database(postgres)
    [previous_path] = tmp_path.glob("backups/*-before-restore.dump")
    previous_path.copy(tmp_path / "aldeia.dump")
    run_command(file_command.replace("/tmp/aldeia.dump", str(tmp_path / "uploaded.dump")))
    assert postgres.query(LIST_NAMES) == [("Afterthought",)]
    aldeia.run_python("from tests.fixtures import CampaignFixture; CampaignFixture('Second')")


@pytest.mark.services
def test_a_migration_needs_a_dump_which_restores_the_older_schema(aldeia, postgres, tmp_path):
    expected_columns = postgres.query(LIST_COLUMNS)
    without_client = CommandRunner(tmp_path, DATABASE_URL=postgres.build_url(), PATH=str(tmp_path))
    assert "pg_dump is not on the PATH" in without_client.run_expecting_error("migrate", "sessions", "zero")
    assert postgres.query(LIST_COLUMNS) == expected_columns

    aldeia("migrate", "sessions", "zero")
    [dump_path] = tmp_path.glob("backups/*-before-migration.dump")
    postgres.query("CREATE TABLE later (campaign_id uuid REFERENCES campaigns_campaign)")
    aldeia("restore", dump_path)
    assert postgres.query(LIST_COLUMNS) == expected_columns


@pytest.mark.services
def test_a_refused_restore_changes_nothing(aldeia, postgres, tmp_path):
    dump_path, bad_path = tmp_path / "good.dump", tmp_path / "bad.dump"
    aldeia("backup", dump_path)
    postgres.query("UPDATE communities_community SET name = 'Afterthought'")
    with psycopg.connect(postgres.build_url()):
        assert "Aldeia is running" in aldeia.run_expecting_error("restore", dump_path)

    bad_path.write_bytes(dump_path.read_bytes()[:-100])
    assert "cannot be restored" in aldeia.run_expecting_error("restore", bad_path)

    dump_command = [find_program("pg_dump"), "--format=custom", f"--file={bad_path}"]
    subprocess.run([*dump_command, postgres.build_url("postgres")], check=True)
    assert "is not an Aldeia backup" in aldeia.run_expecting_error("restore", bad_path)

    # This dump fails only at its foreign keys, after the tables have been dropped and loaded.
    subprocess.run(
        [*dump_command, "--exclude-table-data=campaigns_campaign", postgres.build_url()], check=True
    )
    assert "violates foreign key" in aldeia.run_expecting_error("restore", bad_path)
    assert postgres.query(LIST_NAMES) == [("Afterthought",)]
    assert postgres.query("SELECT name FROM campaigns_campaign") == [("Test",)]
