import os
import re
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from functools import partial

import pytest
from django.core.management import call_command
from django.db import connection

from archive import tasks
from archive.backups import services
from archive.backups.services import BackupReason
from campaigns.rules.exceptions import RuleViolationError
from tests.command_runner import CommandRunner
from tests.processes import ROOT
from tests.server import ALDEIA_EXECUTABLE, ServerProcess

pytestmark = pytest.mark.slow
requires_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="test_postgres covers Postgres")


def dump_database(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def execute_sql(path, script):
    with closing(sqlite3.connect(path, autocommit=True)) as database:
        database.executescript(script)


def truncate_file(path, size):
    path.write_bytes(path.read_bytes()[:size])


@pytest.fixture(scope="module")
def template_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("template")
    aldeia = CommandRunner(directory)
    aldeia("migrate")
    aldeia.run_python("from tests.fixtures import CampaignFixture; CampaignFixture().create_community()")
    aldeia("backup", directory / "copy.sqlite3")
    return directory


@pytest.fixture
def data_directory(template_directory, tmp_path):
    """A site with one campaign, and its backup in copy.sqlite3."""
    return shutil.copytree(template_directory, tmp_path / "data")


@pytest.fixture
def backup_directory(transactional_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


def test_a_backup_of_a_running_site_restores_exactly(data_directory, tmp_path):
    database, copy = data_directory / "aldeia.sqlite3", tmp_path / "copy"
    aldeia = CommandRunner(data_directory)
    with ServerProcess(data_directory) as site:
        site.run_command("backup", copy)
        expected = dump_database(database)
        site.run_and_commit('game.add(Community(name="Afterthought"))', slug="test")
        assert "Aldeia is running" in aldeia.run_expecting_error("restore", copy)
        # The server still has the file open after it is deleted.
        database.move(tmp_path / "moved")
        assert "Aldeia is running" in aldeia.run_expecting_error("restore", copy)
        (tmp_path / "moved").move(database)
    with closing(sqlite3.connect(database)) as reader:
        reader.execute("SELECT * FROM django_migrations")
        assert "another program" in aldeia.run_expecting_error("restore", copy)
    aldeia("restore", copy)
    assert dump_database(database) == expected
    [previous_path] = data_directory.glob("backups/*before-restore.sqlite3")
    assert "Afterthought" in "".join(dump_database(previous_path))
    assert str(previous_path) in aldeia("restore")
    aldeia("restore", previous_path.name)
    assert "Afterthought" in "".join(dump_database(database))


@pytest.mark.parametrize("content", [None, b"", b"damaged" * 1_000], ids=["lost", "empty", "corrupt"])
def test_a_restore_ignores_a_stale_write_ahead_log(data_directory, content):
    database, log = data_directory / "aldeia.sqlite3", data_directory / "aldeia.sqlite3-wal"
    with closing(sqlite3.connect(database, autocommit=True)) as writer:
        writer.executescript("DELETE FROM django_migrations; CREATE TABLE later AS SELECT zeroblob(99999)")
        stale_log = log.read_bytes()
    assert stale_log
    log.write_bytes(stale_log)
    database.unlink() if content is None else database.write_bytes(content)
    CommandRunner(data_directory)("restore", data_directory / "copy.sqlite3")
    assert dump_database(database) == dump_database(data_directory / "copy.sqlite3")


def test_a_file_copy_is_restored_with_its_own_write_ahead_log(data_directory, tmp_path):
    database = data_directory / "aldeia.sqlite3"
    with closing(sqlite3.connect(database, autocommit=True)) as writer:
        writer.execute("UPDATE campaigns_campaign SET name = 'In the log'")
        for suffix in ("", "-wal"):
            shutil.copy(f"{database}{suffix}", tmp_path / f"copy{suffix}")
    database.unlink()
    CommandRunner(data_directory)("restore", tmp_path / "copy")
    assert "In the log" in "".join(dump_database(database))


def test_a_failed_write_leaves_every_file_intact(data_directory):
    aldeia, export_path = CommandRunner(data_directory), data_directory / "test.json"
    export_path.write_text("The older export")

    def read_files():
        paths = [path for path in data_directory.rglob("*") if path.is_file()]
        return {path: path.read_bytes() for path in paths if not path.name.startswith("aldeia.sqlite3")}

    execute_sql(
        data_directory / "aldeia.sqlite3", "UPDATE communities_community SET overview = hex(zeroblob(50000))"
    )
    expected_files, expected_dump = read_files(), dump_database(data_directory / "aldeia.sqlite3")
    # Writes fail past this size, as on a full disk. SQLite's shared memory file needs 32 KiB.
    aldeia.options["preexec_fn"] = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (40_000, 40_000))
    aldeia.options["env"]["PYTHONDONTWRITEBYTECODE"] = "1"
    assert f"Cannot write {export_path}" in aldeia.run_expecting_error("export", "test", export_path)
    assert "Cannot write" in aldeia.run_expecting_error("backup")
    assert "File too large" in aldeia.run_expecting_error("restore", data_directory / "copy.sqlite3")
    assert (read_files(), dump_database(data_directory / "aldeia.sqlite3")) == (expected_files, expected_dump)


def test_the_documented_cron_line_writes_a_backup(data_directory, tmp_path):
    [command] = re.findall(
        r"^    \d+ \d+ \* \* \* (.*)", (ROOT / "docs/backups.md").read_text(), re.MULTILINE
    )
    assert "%" not in command, "cron ends a command at an unescaped %"
    paths = {
        "/srv/aldeia": data_directory,
        "/usr/local/bin/aldeia": ALDEIA_EXECUTABLE,
        "/mnt/backups": tmp_path,
    }
    for documented_path, path in paths.items():
        command = command.replace(documented_path, str(path))
    subprocess.run(["/bin/sh", "-c", command], env={"PATH": "/usr/bin:/bin"}, cwd=tmp_path, check=True)
    [copy] = tmp_path.glob("*-manual.sqlite3")
    assert dump_database(copy) == dump_database(data_directory / "aldeia.sqlite3")


def test_each_migration_of_a_site_in_use_is_preceded_by_a_backup(tmp_path):
    aldeia = CommandRunner(tmp_path)
    aldeia("migrate")
    assert not (tmp_path / "backups").exists()
    aldeia("migrate", "sessions", "zero")
    before = dump_database(tmp_path / "aldeia.sqlite3")
    for _ in range(2):
        aldeia("migrate")
    _, backup = sorted(tmp_path.glob("backups/*"))
    assert backup.name.endswith("before-migration.sqlite3")
    assert dump_database(backup) == before


def test_a_lost_database_does_not_displace_its_last_backup(data_directory):
    aldeia = CommandRunner(data_directory)
    (data_directory / "backups").mkdir()
    (data_directory / "copy.sqlite3").move(data_directory / "backups/2020-01-01T120000-daily.sqlite3")
    (data_directory / "aldeia.sqlite3").unlink()
    assert "missing or empty" in aldeia.run_expecting_error("backup")
    output = subprocess.run([ALDEIA_EXECUTABLE, "migrate", "contenttypes"], **aldeia.options).stderr
    assert "aldeia restore 2020-01-01T120000-before-loss.sqlite3" in output
    aldeia("restore", "2020-01-01T120000-before-loss.sqlite3")
    assert "Thawl" in "".join(dump_database(data_directory / "aldeia.sqlite3"))


def test_a_damaged_database_is_not_backed_up(data_directory):
    execute_sql(
        data_directory / "aldeia.sqlite3",
        "PRAGMA writable_schema=ON; DELETE FROM sqlite_schema WHERE tbl_name = 'django_session'",
    )
    assert "The database is damaged" in CommandRunner(data_directory).run_expecting_error("backup")
    assert not list(data_directory.glob("backups/*"))


@requires_sqlite
def test_one_a_day_and_the_last_seven_are_kept(backup_directory):
    call_command("backup")
    [manual_path] = services.list_backups()
    for year in (2020, 2999):
        for day in range(1, 10):
            (backup_directory / f"{year}-01-0{day}T120000-daily.sqlite3").touch()
    (abandoned_directory := backup_directory / ".partial-killed").mkdir()
    os.utime(abandoned_directory, (0, 0))
    tasks.run_maintenance()
    tasks.run_maintenance()
    *old, today = services.list_backups(BackupReason.DAILY)[:-9]
    assert [path.name[:10] for path in old] == [f"2020-01-0{day}" for day in range(4, 10)]
    assert dump_database(today) == dump_database(manual_path)
    assert not abandoned_directory.exists()


@requires_sqlite
def test_a_retried_migration_keeps_its_first_backup(backup_directory):
    services.create_migration_backup(plan=["any"])
    [first_path] = services.list_backups()
    for _ in range(8):
        services.create_migration_backup(plan=["any"])
    first_retained, _ = services.list_backups()
    assert first_retained == first_path


@requires_sqlite
@pytest.mark.parametrize(
    ("corrupt", "code"),
    [
        (lambda path: path.write_text("{}" * 100), "not_a_backup"),
        (lambda path: path.write_text(""), "not_a_backup"),
        (lambda path: path.write_text("PGDMP"), "other_engine"),
        (lambda path: path.unlink(), "file_not_found"),
        (lambda path: truncate_file(path, 50_000), "damaged_backup"),
        (lambda path: truncate_file(path, -1), "damaged_backup"),
        (partial(execute_sql, script="DROP TABLE django_migrations"), "not_a_backup"),
        (partial(execute_sql, script="UPDATE django_migrations SET app = 'shop'"), "not_a_backup"),
        (
            partial(execute_sql, script="UPDATE django_migrations SET name = '9999' WHERE app = 'maps'"),
            "newer_release",
        ),
    ],
)
def test_a_bad_backup_is_refused(transactional_db, campaign_fixture, tmp_path, corrupt, code):
    copy = tmp_path / "copy.sqlite3"
    services.write_backup(copy)
    corrupt(copy)
    with pytest.raises(RuleViolationError) as raised:
        services.restore_backup(copy)
    assert raised.value.code == code
    assert campaign_fixture.campaign.name == "Test"
