"""Log lines have a timestamp and a campaign, and never a token."""

import logging
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock
from urllib.parse import quote, urlsplit

import httpx
import pytest
from celery.signals import after_setup_logger, after_setup_task_logger

from api import tokens
from campaigns.log_context import current_campaign_slug
from destiny_site.celery import app
from destiny_site.log_format import LogFormatter, remove_secrets
from destiny_site.server import build_config
from tests.fixtures import get_or_create_user
from tests.http_client import ServerClient
from tests.server import ServerProcess
from tests.site.routes import ROUTES, build_placeholder_url

TOKEN = "Zx-9_secretSECRET0123456"
TOKEN_PARAMETER_PATTERN = re.compile(r"<(?:\w+:)?\w*token>")
TOKEN_ROUTES = [route for route in ROUTES if TOKEN_PARAMETER_PATTERN.search(route)]


@pytest.fixture
def log(caplog, monkeypatch):
    """`caplog` with the site's formatter, and with no campaign left over from another test."""
    current_campaign_slug.set(None)
    monkeypatch.setattr(caplog.handler, "formatter", LogFormatter())
    return caplog


def parse_first_line(text):
    timestamp, level, logger_name, campaign, message = text.splitlines()[0].split(" ", 4)
    assert abs(datetime.fromisoformat(timestamp) - datetime.now(UTC)) < timedelta(minutes=10)
    return level, logger_name, campaign, message


def test_the_token_routes_include_each_kind_of_link():
    assert {route.partition("/")[0] for route in TOKEN_ROUTES} == {"accounts", "join", "s"}


@pytest.mark.parametrize("route", TOKEN_ROUTES)
def test_the_token_of_every_route_is_redacted_even_when_percent_encoded(route):
    path = build_placeholder_url(TOKEN_PARAMETER_PATTERN.sub(TOKEN, route))
    encoded_path = quote(path, safe="")
    for text in (path, f"/accounts/login/?next={encoded_path}", quote(encoded_path)):
        assert remove_secrets(text) == text.replace(TOKEN, "[redacted]") != text


@pytest.mark.parametrize(
    "text",
    [
        f"https://discord.com/api/v10/webhooks/123/{TOKEN}/messages/4?wait=true",
        f"Cannot connect to redis://:{TOKEN}@127.0.0.1:6379/0",
        f"postgres://aldeia:{TOKEN}@127.0.0.1/aldeia",
    ],
)
def test_webhook_tokens_and_url_passwords_are_redacted(text):
    assert remove_secrets(text) == text.replace(TOKEN, "[redacted]")


def test_an_api_token_is_redacted(db):
    token = tokens.issue_token(get_or_create_user("gm"), "Bot")
    assert remove_secrets(f"Bearer {token}") == "Bearer aldeia_[redacted]"


@pytest.mark.parametrize(
    "text", ["/c/demo/tasks/", "http://127.0.0.1:8000/about/", "/srv/aldeia_data/static"]
)
def test_other_text_is_unchanged(text):
    assert remove_secrets(text) == text


def test_a_failed_request_names_its_campaign_and_the_next_does_not(campaign_fixture, gm, log, monkeypatch):
    gm.raise_request_exception = False
    monkeypatch.setattr(
        "django.template.base.Template.render", Mock(side_effect=[KeyError, "", KeyError, ""])
    )
    for path, campaign in (("/c/test/", "campaign=test"), ("/about/", "campaign=-")):
        log.clear()
        assert gm.get(path).status_code == 500
        assert parse_first_line(log.text)[:3] == ("ERROR", "django.request", campaign)


def test_a_traceback_is_redacted_and_a_caller_can_name_the_campaign(log):
    logging.getLogger("campaigns").error(
        "Failed", exc_info=KeyError(f"/join/{TOKEN}/"), extra={"campaign": 7}
    )
    assert parse_first_line(log.text) == ("ERROR", "campaigns", "campaign=7", "Failed")
    assert "KeyError: '/join/[redacted]/'" in log.text


def test_httpx_request_lines_are_redacted(log):
    log.set_level(logging.INFO, "httpx")
    with httpx.Client(transport=httpx.MockTransport(lambda request: httpx.Response(200))) as client:
        client.get(f"http://127.0.0.1/s/{TOKEN}/")
        client.post(f"http://127.0.0.1/webhooks/123/{TOKEN}")
    assert "/s/[redacted]/" in log.text
    assert TOKEN not in log.text


def test_uvicorn_logs_through_the_root_handler(log):
    build_config()
    logging.getLogger("uvicorn.error").error("Invalid request for /s/%s/", TOKEN)
    assert parse_first_line(log.text)[1:] == (
        "uvicorn.error",
        "campaign=-",
        "Invalid request for /s/[redacted]/",
    )


@pytest.mark.parametrize("signal", [after_setup_logger, after_setup_task_logger], ids=["root", "task"])
def test_a_standalone_celery_process_uses_the_sites_formatter(signal):
    logger = logging.Logger("worker")
    logger.addHandler(handler := logging.NullHandler())
    signal.send(sender=None, logger=logger)
    assert isinstance(handler.formatter, LogFormatter)


def test_a_celery_task_names_the_campaign_that_it_loads_and_the_next_does_not(campaign_fixture, log):
    @app.task(shared=False)
    def fail_task(should_load_game):
        if should_load_game:
            campaign_fixture.load_game()
        raise KeyError(f"/webhooks/123/{TOKEN}")

    for should_load_game, campaign in ((True, "campaign=test"), (False, "campaign=-")):
        log.clear()
        fail_task.apply([should_load_game])
        assert parse_first_line(log.text)[:3] == ("ERROR", "celery.app.trace", campaign)
        assert TOKEN not in log.text


def test_a_real_server_logs_a_failed_sign_in_link_without_its_token(demo_copy):
    with ServerProcess(demo_copy, "--demo") as site:
        path, startup_output = urlsplit(site.get_printed_link("GM")).path, site.output
        with closing(sqlite3.connect(demo_copy / "aldeia.sqlite3", timeout=30, autocommit=True)) as database:
            database.execute("DROP TABLE accounts_link")
        assert ServerClient(site.build_url()).get(path).status_code == 500
        output = site.output.removeprefix(startup_output)
    assert re.search(
        r"^\S+\+00:00 ERROR django.request campaign=- .*/link/\[redacted\]/$", output, re.MULTILINE
    )
    assert path.split("/")[-2] not in output
