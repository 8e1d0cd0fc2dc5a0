import gzip

import pytest

from campaigns.realtime import board_cache
from campaigns.services import memberships


@pytest.fixture
def run_commit_hooks(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def test_it_costs_no_query_and_sets_no_cookie_while_nothing_changes(
    campaign_fixture, client, django_assert_num_queries
):
    url = campaign_fixture.campaign.shared_path
    client.get(url)
    with django_assert_num_queries(0):
        response = client.get(url)
    assert "Test" in response.text
    assert not response.cookies


def test_it_is_compressed_for_a_browser_that_asks(campaign_fixture, client):
    plain = client.get(campaign_fixture.campaign.shared_path).content
    compressed = client.get(campaign_fixture.campaign.shared_path, headers={"Accept-Encoding": "gzip, br"})
    assert (compressed["Content-Encoding"], gzip.decompress(compressed.content)) == ("gzip", plain)


def test_a_gm_who_opens_it_first_leaves_no_secret_in_it(campaign_fixture, gm, client):
    campaign_fixture.create_community("Hidden Vale", secret=True)
    gm.get(campaign_fixture.build_url("campaigns:table"))
    for visitor in (gm, client):
        assert "Hidden Vale" not in visitor.get(campaign_fixture.campaign.shared_path).text


def test_a_change_shows_at_once(campaign_fixture, client, run_commit_hooks):
    client.get(campaign_fixture.campaign.shared_path)
    with run_commit_hooks():
        campaign_fixture.create_community("Thawl")
    assert "Thawl" in client.get(campaign_fixture.campaign.shared_path).text


@pytest.mark.parametrize("action", ["campaigns:share", "campaigns:unshare"])
def test_an_old_link_stops_at_once(campaign_fixture, gm, client, run_commit_hooks, action):
    old_path = campaign_fixture.campaign.shared_path
    assert client.get(old_path).status_code == 200
    with run_commit_hooks():
        gm.post(campaign_fixture.build_url(action))
    if new_path := campaign_fixture.campaign.shared_path:
        assert client.get(new_path).status_code == 200
    assert client.get(old_path).status_code == 404
    assert client.get(f"{old_path}stream/").status_code == 404


def test_a_link_revoked_while_the_page_is_rendered_is_not_kept(
    campaign_fixture, client, run_commit_hooks, monkeypatch
):
    old_path, render = campaign_fixture.campaign.shared_path, board_cache.render_board

    def revoke_meanwhile(campaign):
        with run_commit_hooks():
            memberships.set_share_token(campaign_fixture.load_game(), None)
        return render(campaign)

    monkeypatch.setattr(board_cache, "render_board", revoke_meanwhile)
    assert client.get(old_path).status_code == 200
    assert client.get(old_path).status_code == 404
