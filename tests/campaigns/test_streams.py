"""Live streams, on the real server."""

import re

import httpx
import pytest

from tests.http_client import ServerClient
from tests.server import ServerProcess
from tests.services import run_services
from tests.skip_markers import skip_if_program_missing

pytestmark = pytest.mark.slow

ENDED = [("ended", "")]


@pytest.fixture
def site(demo_copy):
    with ServerProcess(demo_copy, "--demo") as site:
        yield site


def rename_campaign(gm, name):
    assert gm.post("/c/demo/settings/", data={"name": name, "rule_sets": "destiny"}).status_code == 302


def read_next_update(events):
    """Return the next event, and assert that it is not a heartbeat ping."""
    name, data = next(events)
    assert name != "ping"
    return name, data


def test_a_stream_opens_with_the_present_state_and_follows_every_change(site):
    gm, player = ServerClient.sign_in(site, "GM"), ServerClient.sign_in(site, "Player")
    with (
        ServerClient(site.get_printed_link("Shared page")).open_event_stream("stream/") as board,
        player.open_event_stream("/c/demo/stream/") as revisions,
    ):
        assert "The Glass Reach" in next(board)[1]
        _, revision = next(revisions)
        rename_campaign(gm, "<b>markup</b>")
        assert "&lt;b&gt;markup" in read_next_update(board)[1]
        name, later = read_next_update(revisions)
        assert name == "changed"
        assert int(later) > int(revision)


def test_a_page_is_sent_the_board_only_if_it_is_behind(site):
    phone = ServerClient(site.get_printed_link("Shared page"))
    stream_url = site.build_url(re.search(r'data-stream="(.*?)"', phone.get("").text)[1])
    with phone.open_event_stream(stream_url) as board:
        assert next(board)[0] == "ping"
        rename_campaign(ServerClient.sign_in(site, "GM"), "The Amber Shore")
        assert "The Amber Shore" in read_next_update(board)[1]
    with phone.open_event_stream(stream_url) as board:
        assert "The Amber Shore" in next(board)[1]


def test_losing_access_ends_a_stream_and_no_other(site):
    gm, player = ServerClient.sign_in(site, "GM"), ServerClient.sign_in(site, "Player")
    phone = ServerClient(site.get_printed_link("Shared page"))
    member_url = re.findall(r"/c/demo/people/[0-9a-f-]{36}/", gm.get("/c/demo/people/").text)[-1]
    with (
        phone.open_event_stream("stream/") as board,
        player.open_event_stream("/c/demo/stream/") as players,
        gm.open_event_stream("/c/demo/stream/") as gms,
    ):
        for stream in (board, players, gms):
            next(stream)
        gm.post(member_url, data={"remove": ""})
        assert list(players) == ENDED
        assert read_next_update(board)[0] == "message"
        assert read_next_update(gms)[0] == "changed"
        assert phone.get("").status_code == 200
        gm.post("/c/demo/share/renew/")
        assert list(board) == ENDED
        assert read_next_update(gms)[0] == "changed"
    assert phone.get("").status_code == 404
    assert phone.get("stream/").status_code == 404
    assert player.get("/c/demo/stream/").status_code == 404


def test_stopping_the_server_ends_its_streams_cleanly(site):
    with ServerClient(site.get_printed_link("Shared page")).open_event_stream("stream/") as board:
        next(board)
        site.stop()
        assert list(board) == []
    assert "Traceback" not in site.output


def test_a_request_cannot_grant_itself_a_stream(site):
    forged = {"x-aldeia-stream": "00000000-0000-0000-0000-000000000000 x 1 0"}
    response = httpx.get(site.build_url("/c/demo/stream/"), headers=forged, trust_env=False)
    assert response.status_code == 302


@pytest.mark.services
def test_two_web_processes_share_news_and_outlive_a_restart_of_redis(tmp_path):
    with (
        skip_if_program_missing(),
        run_services() as services,
        ServerProcess(tmp_path, "--demo", **services.variables) as first,
        ServerProcess(tmp_path, **services.variables) as second,
    ):
        gm = ServerClient.sign_in(first, "GM")
        phone = ServerClient(
            first.get_printed_link("Shared page").replace(first.build_url(), second.build_url())
        )
        with phone.open_event_stream("stream/") as board:
            next(board)
            rename_campaign(gm, "Before")
            assert "Before" in read_next_update(board)[1]
            services.redis.kill()
            rename_campaign(gm, "During")
            services.redis.start()
            assert "During" in next(data for name, data in board if name != "ping")
            assert "During" in phone.get("").text
            gm.post("/c/demo/share/stop/")
            assert [event for event in board if event[0] != "ping"] == ENDED
        assert phone.get("").status_code == 404
