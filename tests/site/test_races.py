"""Concurrent writers. Each race has a control case, which shows the result without the lock."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from threading import Barrier, BrokenBarrierError, Lock

import psycopg
import pytest
from django.db import connection
from django.utils import timezone

from campaigns.models import Campaign, Role
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from downtime.models import Recap, Schedule
from downtime.time import scheduled_advance, simulation
from tests.fixtures import CampaignFixture, create_client, get_or_create_user, parse_form_data
from tests.http_client import ServerClient
from tests.server import ServerProcess
from tests.services import run_services
from tests.skip_markers import skip_if_program_missing


@pytest.fixture
def campaign_fixture(transactional_db):
    return CampaignFixture()


@pytest.fixture(params=[True, False], ids=["locked", "control"])
def is_locked(request):
    return request.param


@pytest.fixture
def run_concurrently(is_locked, monkeypatch):
    """A function that runs writers in threads. Each waits for the others on reaching the `at` function."""

    @contextmanager
    def open_unlocked_game(campaign_id, member=None):
        yield Game(Campaign.objects.get(pk=campaign_id), member, is_gm=True, locked=True)

    def commit_serially(game, *arguments, **options):
        # Serialise commits, or the ledger's unique constraint would also stop the control case.
        with commit_lock:
            game.campaign.refresh_from_db()
            return commit(game, *arguments, **options)

    commit_lock, commit = Lock(), ledger.commit_changes

    def run_writers(*writers, at=(ledger, "commit_changes")):
        if not is_locked:
            monkeypatch.setattr(ledger, "lock_game", open_unlocked_game)
            monkeypatch.setattr(ledger, "commit_changes", commit_serially)
        barrier, original_function = Barrier(len(writers)), getattr(*at)

        def call_after_barrier(*arguments, **options):
            # With the lock, only one writer can reach the barrier, so it times out and continues.
            with suppress(BrokenBarrierError):
                barrier.wait(timeout=1 if is_locked else 60)
            return original_function(*arguments, **options)

        monkeypatch.setattr(*at, call_after_barrier)
        with ThreadPoolExecutor(len(writers)) as threads:
            list(threads.map(run_and_close_connection, writers))

    return run_writers


def run_and_close_connection(writer):
    try:
        writer()
    finally:
        connection.close()


def prepare_post(campaign_fixture, url, data=None):
    return partial(create_client(campaign_fixture.gm.user).post, url, data)


def test_three_taps_are_three_points(campaign_fixture, run_concurrently, is_locked):
    thawl = campaign_fixture.create_community(base_rank=3)
    run_concurrently(
        *(
            prepare_post(campaign_fixture, campaign_fixture.build_url("communities:harm", thawl, "health"))
            for _ in range(3)
        )
    )
    assert campaign_fixture.reload_row(thawl).health_lost == (3 if is_locked else 1)


def test_two_tabs_and_the_schedule_advance_one_month(campaign_fixture, run_concurrently, is_locked):
    campaign_fixture.create_community(base_rank=2)
    due = Schedule.objects.create(
        campaign=campaign_fixture.campaign, first=date(2020, 1, 5), next_run=timezone.now()
    )
    preview = create_client(campaign_fixture.gm.user).get(
        campaign_fixture.build_url("downtime:advance"), {"amount": 1, "unit": "month"}
    )
    posts = [
        prepare_post(
            campaign_fixture, campaign_fixture.build_url("downtime:confirm"), parse_form_data(preview)
        )
        for _ in range(2)
    ]
    run_concurrently(
        *posts,
        partial(scheduled_advance.run_due_advance, due.campaign_id, due.next_run),
        at=(simulation, "advance_time"),
    )
    assert campaign_fixture.load_game().date == "Month 2, day 1, year 1"
    assert Recap.objects.count() == (1 if is_locked else 3)


def test_two_gms_who_leave_together_leave_one_behind(campaign_fixture, run_concurrently, is_locked):
    other = campaign_fixture.campaign.memberships.create(user=get_or_create_user("other"), role=Role.GM)
    leaving = [
        partial(create_client(membership.user).post, campaign_fixture.build_url("campaigns:leave"))
        for membership in (campaign_fixture.gm, other)
    ]
    run_concurrently(*leaving, at=(type(other), "delete"))
    assert campaign_fixture.campaign.memberships.filter(role=Role.GM).count() == (1 if is_locked else 0)


@pytest.mark.services
def test_on_postgres_a_locked_campaign_holds_up_no_other(tmp_path):
    with (
        skip_if_program_missing(),
        run_services() as services,
        ServerProcess(tmp_path, "--demo", **services.variables) as site,
    ):
        gm = ServerClient.sign_in(site, "GM")
        other = gm.post("/", data={"name": "Other", "rule_sets": "destiny"}).headers["Location"]
        with (
            psycopg.connect(services.postgres.build_url()) as lock_connection,
            ThreadPoolExecutor() as threads,
        ):
            lock_connection.execute("SELECT 1 FROM campaigns_campaign WHERE slug = 'demo' FOR NO KEY UPDATE")
            blocked_request = threads.submit(gm.post, "/c/demo/share/renew/")
            try:
                assert gm.post(f"{other}share/renew/").is_redirect
                assert gm.get("/c/demo/").status_code == 200
                assert not blocked_request.done()
            finally:
                lock_connection.rollback()
            assert blocked_request.result().is_redirect
