"""`aldeia serve`, and the settings that it runs with."""

import re
import socket
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from destiny_site.storage_errors import StorageFailure
from tests.http_client import ServerClient
from tests.processes import TIMEOUT_SECONDS
from tests.server import ALDEIA_EXECUTABLE, ServerProcess, build_environment

pytestmark = pytest.mark.slow

HTTPS_URL = "https://aldeia.example"


def run_aldeia(data_directory, *arguments, **variables):
    variables = build_environment(data_directory, **variables)
    return subprocess.run(
        [ALDEIA_EXECUTABLE, *arguments],
        env=variables,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )


def test_the_first_start_leads_to_an_owner_who_survives_a_restart(tmp_path):
    with ServerProcess(tmp_path) as site:
        owner = ServerClient(site.build_url())
        assert owner.post(
            site.get_printed_link("owner"), data={"username": "ana", "password": "amber-and-teal"}
        ).is_redirect
        assert "DEBUG" not in owner.get("/no-such-page/").text
        assert owner.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
        site.stop()
        site.start()
        assert "owner" not in site.output.replace(str(tmp_path), "")
        assert "Accounts" in owner.get("/").text
    assert stat.S_IMODE((tmp_path / "secret-key").stat().st_mode) == 0o600


def test_the_demos_links_are_new_at_every_start_and_no_password_opens_it(demo_copy):
    with ServerProcess(demo_copy, "--demo") as site:
        old_link = site.get_printed_link("GM")
        site.stop()
        site.start()
        assert ServerClient(old_link).get("").status_code == 404
        assert "GM's desk" in ServerClient.sign_in(site, "GM").get("/c/demo/").text
        code = "print(Campaign.objects.count(), any(u.has_usable_password() for u in User.objects.all()))"
        assert site.run_python(code).split() == ["1", "False"]


def test_a_busy_port_is_explained(demo_copy):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = run_aldeia(demo_copy, "--port", str(listener.getsockname()[1]))
    assert result.returncode == 1
    assert "Try another --port" in result.stderr


def assert_one_line_failure(result, expected_text):
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert expected_text in line


def test_a_second_server_on_one_sqlite_directory_is_refused_until_the_first_dies(demo_copy):
    with ServerProcess(demo_copy) as site:
        assert_one_line_failure(run_aldeia(demo_copy, "--port", "0"), "Aldeia is running")
        site.kill()
        assert ServerClient(site.start().build_url()).get("/healthz").text == "ok"


@pytest.mark.parametrize("command", ["serve", "migrate"])
def test_a_damaged_database_is_one_line(tmp_path, command):
    (tmp_path / "aldeia.sqlite3").write_bytes(b"damaged" * 1_000)
    arguments = ["--port", "0"] if command == "serve" else []
    assert_one_line_failure(run_aldeia(tmp_path, command, *arguments), "The database is damaged")


def test_a_data_directory_that_is_a_file_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert_one_line_failure(run_aldeia(tmp_path / "file"), "as the data directory")


def test_healthz_reports_a_database_that_is_damaged_or_deleted_while_serving(demo_copy):
    database_path = demo_copy / "aldeia.sqlite3"
    with ServerProcess(demo_copy) as site:
        site.run_command("backup")
        with closing(sqlite3.connect(database_path)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            [page_size] = database.execute("PRAGMA page_size").fetchone()
            query = "SELECT rootpage FROM sqlite_master WHERE name = 'campaigns_chronicleentry'"
            [page_number] = database.execute(query).fetchone()
        with database_path.open("r+b") as file:
            file.seek((page_number - 1) * page_size)
            file.write(b"\xff" * page_size)
        response = ServerClient(site.build_url()).get("/healthz")
        assert (response.status_code, response.text) == (503, StorageFailure.CORRUPT)
        database_path.unlink()
        response = ServerClient(site.build_url()).get("/healthz")
        assert (response.status_code, response.text) == (503, StorageFailure.MISSING)
        assert "Traceback" not in site.output
        site.stop()
        assert "this site starts empty" in site.start().output


def test_it_starts_with_cp1252_output_and_without_libpq(demo_copy, tmp_path):
    """As on Windows on Arm, with output redirected and a user name outside the code page."""
    (tmp_path / "psycopg.py").write_text("raise ImportError('no pq wrapper available')")
    variables = {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(tmp_path), "ALDEIA_URL": HTTPS_URL}
    with ServerProcess(demo_copy.move(tmp_path / "Ирина"), **variables) as site:
        assert "Phones can scan this:\n\x1b[7m" in site.output
        assert "\\u0418" in site.output


def test_check_deploy_is_clean_behind_https(tmp_path):
    result = run_aldeia(tmp_path, "check", "--deploy", "--fail-level", "WARNING", ALDEIA_URL=HTTPS_URL)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("address", ["aldeia.example", "https://aldeia.example/game", "ftp://aldeia.example"])
def test_an_address_that_cannot_work_is_explained(tmp_path, address):
    assert "ALDEIA_URL must look like" in run_aldeia(tmp_path, "check", ALDEIA_URL=address).stderr


def test_behind_a_proxy_cookies_are_secure_and_each_visitor_has_their_own_limit(tmp_path):
    with ServerProcess(tmp_path, ALDEIA_URL=HTTPS_URL) as site:
        assert "Phones can scan" in site.output
        proxy = ServerClient(site.build_url(), headers={"Host": "aldeia.example"})
        assert proxy.get("/about/").headers["Location"] == f"{HTTPS_URL}/about/"
        proxy.headers["X-Forwarded-Proto"] = "https"
        assert re.search(r"csrftoken=.*Secure", proxy.get("/accounts/login/").headers["Set-Cookie"])
        assert proxy.get("/about/").headers["Strict-Transport-Security"] == "max-age=31536000"

        local = ServerClient(site.build_url())
        owner_path = site.get_printed_link("owner").removeprefix(HTTPS_URL)
        created = local.post(owner_path, data={"username": "ana", "password": "amber-and-teal"})
        assert (created.status_code, created.headers["Location"]) == (302, "/")
        assert "Strict-Transport-Security" not in created.headers
        assert "Accounts" in local.get("/").text

        def request_invalid_invite(client_ip, forwarded_ip):
            return proxy.get(
                "/join/guess/", headers={"X-Forwarded-For": f"{forwarded_ip}, {client_ip}"}
            ).status_code

        assert [request_invalid_invite("127.0.0.2", f"127.0.1.{n}") for n in range(31)][-2:] == [404, 429]
        assert request_invalid_invite("127.0.0.3", "127.0.0.2") == 404
