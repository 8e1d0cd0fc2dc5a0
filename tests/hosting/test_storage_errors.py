"""A full, read-only or locked database, produced with SQLite's own limits and locks."""

import errno
import logging
import sqlite3
from contextlib import closing, contextmanager
from types import SimpleNamespace
from unittest.mock import Mock

import psycopg
import pytest
from django.db import DatabaseError, connection
from django.db.utils import DatabaseErrorWrapper

from campaigns.models import ChronicleEntry
from destiny_site import health
from destiny_site.secret_key import get_or_create_secret_key
from destiny_site.storage_errors import StorageFailure, exit_on_storage_error, find_storage_error
from tests.fixtures import CampaignFixture, create_client, parse_form_data, submit_form

TEXT = 'The <well> ran "dry".\n' + "🜲" * 1_900


@contextmanager
def set_pragma(name, value):
    with connection.cursor() as cursor:
        [previous_value] = cursor.execute(f"PRAGMA {name}").fetchone()
        cursor.execute(f"PRAGMA {name} = {value}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA {name} = {previous_value}")


@contextmanager
def simulate_failure(failure):
    if connection.vendor != "sqlite":
        pytest.skip("These failures are produced with SQLite pragmas.")
    if failure is StorageFailure.READ_ONLY:
        with set_pragma("query_only", 1):
            yield
    elif failure is StorageFailure.DISK_FULL:
        connection.cursor().execute("VACUUM")
        with set_pragma("max_page_count", 1):
            yield
    else:
        with (
            closing(sqlite3.connect(connection.settings_dict["NAME"])) as other,
            set_pragma("busy_timeout", 0),
        ):
            other.execute("BEGIN IMMEDIATE")
            yield


@pytest.fixture
def entry_form(transactional_db):
    campaign_fixture = CampaignFixture()
    client, url = create_client(campaign_fixture.gm.user), campaign_fixture.build_url("downtime:new_entry")
    client.raise_request_exception = False
    return SimpleNamespace(
        client=client,
        table=campaign_fixture,
        url=url,
        data={**parse_form_data(client.get(url)), "text": TEXT},
    )


@pytest.mark.parametrize(
    "failure", [StorageFailure.DISK_FULL, StorageFailure.READ_ONLY, StorageFailure.LOCKED]
)
def test_a_failed_post_gives_the_cause_and_can_be_resubmitted(entry_form, failure, caplog):
    client, url = entry_form.client, entry_form.url
    with simulate_failure(failure):
        page = client.post(url, entry_form.data)
        fragment = client.post(url, entry_form.data, headers={"HX-Request": "true"})
    assert (page.status_code, fragment.status_code) == (503, 503)
    assert fragment.text == f"{failure} Nothing was saved."
    assert fragment["Content-Type"] == "text/plain; charset=utf-8"
    assert failure.split(". ")[1] in page.text
    assert "The &lt;well&gt; ran &quot;dry&quot;.<br>" in page.text
    assert [record.getMessage().startswith(failure) for record in caplog.records] == [True, True]
    assert "Traceback" not in caplog.text
    assert not ChronicleEntry.objects.filter(text=TEXT).exists()

    assert client.post(url, parse_form_data(page)).status_code == 302
    assert ChronicleEntry.objects.filter(text=TEXT).count() == 1


def test_a_failed_commit_shows_no_success_message_afterwards(entry_form, monkeypatch):
    def fail_commit():
        raise DatabaseError from OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(connection, "_commit", fail_commit)
        assert entry_form.client.post(entry_form.url, entry_form.data).status_code == 503
    assert 'class="toast' not in entry_form.client.get(entry_form.url).text


def test_a_failed_sign_in_keeps_the_username_and_never_echoes_the_password(entry_form, client):
    user = entry_form.table.gm.user
    user.set_password("amber-and-teal")
    user.save()
    client.raise_request_exception = False
    with simulate_failure(StorageFailure.READ_ONLY):
        page = client.post("/accounts/login/", {"login": user.username, "password": "amber-and-teal"})
    assert page.status_code == 503
    assert "amber-and-teal" not in page.text
    assert parse_form_data(page) == {"login": [user.username], "password": [""], "retry_referer": [""]}


def test_a_programming_error_keeps_its_traceback_and_the_typed_text(entry_form, monkeypatch, caplog):
    monkeypatch.setattr("campaigns.persistence.ledger.commit_changes", Mock(side_effect=KeyError("bug")))
    page = entry_form.client.post(entry_form.url, entry_form.data)
    assert page.status_code == 500
    assert parse_form_data(page)["text"] == [TEXT]
    assert "Traceback" in caplog.text


@pytest.mark.parametrize("failure", [StorageFailure.READ_ONLY, StorageFailure.LOCKED])
def test_healthz_reports_an_unwritable_database(transactional_db, client, monkeypatch, failure):
    monkeypatch.setattr(health, "LOCK_TIMEOUT_SECONDS", 0)
    with simulate_failure(failure):
        response = client.get("/healthz")
    assert (response.status_code, response.text) == (503, failure)
    assert client.get("/healthz").status_code == 200


def test_healthz_reports_a_full_disk(transactional_db, client, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=4_096))
    with simulate_failure(StorageFailure.DISK_FULL):
        response = client.get("/healthz")
    assert (response.status_code, response.text) == (503, StorageFailure.DISK_FULL)


@pytest.mark.parametrize(
    ("error", "expected_failure"),
    [
        (psycopg.errors.DiskFull(), StorageFailure.DISK_FULL),
        (psycopg.errors.ReadOnlySqlTransaction(), StorageFailure.READ_ONLY),
        (psycopg.errors.AdminShutdown(), StorageFailure.UNREACHABLE),
        (psycopg.OperationalError("connection refused"), StorageFailure.UNREACHABLE),
        (psycopg.errors.UniqueViolation(), None),
        (OSError(errno.EROFS, "Read-only file system", "static"), StorageFailure.READ_ONLY),
        (OSError(errno.EACCES, "Permission denied", "static"), StorageFailure.READ_ONLY),
        (OSError(errno.EACCES, "Permission denied on a socket"), None),
    ],
)
def test_errors_are_classified(error, expected_failure):
    wrapper = DatabaseErrorWrapper(SimpleNamespace(Database=psycopg))
    with pytest.raises((DatabaseError, OSError)) as raised, wrapper:
        raise error
    assert getattr(find_storage_error(raised.value), "failure", None) is expected_failure


def test_a_celery_task_logs_one_line(caplog):
    error = OSError(errno.ENOSPC, "No space left on device")
    logging.getLogger("celery.app.trace").error("Task %(name)s raised", {"name": "sweep"}, exc_info=error)
    assert caplog.messages == [f"{StorageFailure.DISK_FULL} ([Errno 28] No space left on device)"]


def test_a_full_disk_leaves_no_secret_key_and_an_empty_one_is_replaced(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        with pytest.raises(SystemExit, match="disk is full"), exit_on_storage_error():
            get_or_create_secret_key(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["secret-key.lock"]
    (tmp_path / "secret-key").touch()
    key = get_or_create_secret_key(tmp_path)
    assert len(key) >= 50
    assert get_or_create_secret_key(tmp_path) == key


def test_a_resubmitted_action_returns_to_the_page_that_held_it(entry_form):
    client, page_url = entry_form.client, entry_form.url
    action_url = entry_form.table.build_url("downtime:pause")
    submit_form(client, entry_form.table.build_url("downtime:schedule"))
    with simulate_failure(StorageFailure.LOCKED):
        page = client.post(action_url, {"csrfmiddlewaretoken": "a"}, headers={"Referer": page_url})
    assert client.post(action_url, parse_form_data(page), headers={"Referer": action_url}).url == page_url
