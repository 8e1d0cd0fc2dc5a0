from datetime import timedelta

import pytest
from django.core.exceptions import NON_FIELD_ERRORS
from django.test import Client
from django.utils import timezone

from accounts.models import User
from campaigns.models import Campaign, Invite, Membership, Role
from campaigns.services import memberships
from tests.fixtures import CampaignFixture, create_client, get_or_create_user

SIGNUP_DATA = {"username": "ana", "password": "amber-and-teal"}


def get_roles_by_username(campaign_fixture):
    return dict(campaign_fixture.campaign.memberships.values_list("user__username", "role"))


def create_invite_url(campaign_fixture, **options):
    return memberships.create_invite(campaign_fixture.load_game(), **options).get_absolute_url()


@pytest.fixture
def co_gm(campaign_fixture):
    return create_client(
        campaign_fixture.campaign.memberships.create(user=get_or_create_user("co"), role=Role.CO_GM).user
    )


def test_whoever_starts_a_campaign_is_its_gm(outsider):
    response = outsider.post("/", {"name": "K'thal & Sons", "rule_sets": "destiny"})
    assert response.url == "/c/kthal-sons/"
    assert Membership.objects.get().role == Role.GM
    assert outsider.get(response.url).status_code == 200


def test_slugs_are_free_and_never_the_demos(db):
    names = ["Reach", "Reach", "Demo", "🐙"]
    slugs = [memberships.create_campaign(name, get_or_create_user("gm")).campaign.slug for name in names]
    assert slugs == ["reach", "reach-2", "demo-2", "campaign"]


def test_a_whole_group_joins_by_one_link(campaign_fixture, gm, outsider):
    gm.post(campaign_fixture.build_url("campaigns:invite"), {"role": "player", "days": 7})
    invite_url = Invite.objects.get().get_absolute_url()
    assert invite_url in gm.get(campaign_fixture.build_url("campaigns:people")).text
    assert outsider.get(invite_url).status_code == 200
    assert "outsider" not in get_roles_by_username(campaign_fixture)
    outsider.post(invite_url)
    assert Client().post(invite_url, SIGNUP_DATA, follow=True).status_code == 200
    assert get_roles_by_username(campaign_fixture) == {
        "gm": "gm",
        "player": "player",
        "outsider": "player",
        "ana": "player",
    }


def test_players_do_not_see_invites(campaign_fixture, player):
    assert (
        create_invite_url(campaign_fixture, role=Role.CO_GM)
        not in player.get(campaign_fixture.build_url("campaigns:people")).text
    )


def test_a_co_gm_invite_works_once_and_a_curious_gm_does_not_spend_it(campaign_fixture, gm, player, outsider):
    invite_url = create_invite_url(campaign_fixture, role=Role.CO_GM)
    gm.post(invite_url)
    player.post(invite_url)
    assert outsider.post(invite_url).status_code == 404
    assert get_roles_by_username(campaign_fixture) == {"gm": "gm", "player": "co_gm"}


def test_an_invite_can_hand_over_a_character(campaign_fixture, outsider):
    pc = campaign_fixture.create_character(player_id=None)
    outsider.post(create_invite_url(campaign_fixture, character_id=pc.pk))
    assert campaign_fixture.reload_row(pc).player_id == Membership.objects.get(user__username="outsider").pk
    assert not Invite.objects.exists()


@pytest.mark.parametrize("cause", ["expired", "revoked", "campaign deleted"])
def test_a_dead_invite_makes_no_account(campaign_fixture, gm, client, cause):
    invite_url = create_invite_url(campaign_fixture)
    if cause == "expired":
        Invite.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif cause == "revoked":
        gm.post(campaign_fixture.build_url("campaigns:revoke_invite", Invite.objects.get()))
    else:
        Campaign.objects.update(deleted_at=timezone.now())
    assert client.post(invite_url, SIGNUP_DATA).status_code == 404
    assert not User.objects.filter(username="ana").exists()


def test_a_username_taken_at_the_last_moment_keeps_the_invite(campaign_fixture, client, monkeypatch):
    monkeypatch.setattr("accounts.forms.NewAccountForm.clean_username", lambda form: "player")
    response = client.post(create_invite_url(campaign_fixture, role=Role.CO_GM), SIGNUP_DATA)
    assert response.context["form"].has_error("username", "username_taken")
    assert Invite.objects.exists()


def test_guessing_invites_is_rate_limited(db, client):
    assert [client.get(f"/join/guess{n}/").status_code for n in range(31)] == [404] * 30 + [429]


def test_a_removed_player_is_out_for_good_and_leaves_a_character(campaign_fixture, gm, player):
    pc, invite_url = campaign_fixture.create_character(), create_invite_url(campaign_fixture)
    gm.post(campaign_fixture.build_url("campaigns:member", campaign_fixture.player), {"remove": ""})
    assert player.get(campaign_fixture.build_url("campaigns:home")).status_code == 404
    assert player.post(invite_url).status_code == 404
    assert gm.get(campaign_fixture.build_url("characters:sheet", pc)).status_code == 200


def test_a_player_can_leave(campaign_fixture, player):
    player.get(campaign_fixture.build_url("campaigns:leave"))
    assert "player" in get_roles_by_username(campaign_fixture)
    assert player.post(campaign_fixture.build_url("campaigns:leave")).url == "/"
    assert get_roles_by_username(campaign_fixture) == {"gm": "gm"}


def test_a_campaign_always_has_a_gm(campaign_fixture, gm):
    assert "needs a GM" in gm.post(campaign_fixture.build_url("campaigns:leave"), follow=True).text
    response = gm.post(
        campaign_fixture.build_url("campaigns:member", campaign_fixture.gm), {"role": "player"}
    )
    assert response.context["form"].has_error(NON_FIELD_ERRORS, "last_gm")
    gm.post(campaign_fixture.build_url("campaigns:member", campaign_fixture.player), {"role": "gm"})
    gm.post(campaign_fixture.build_url("campaigns:leave"))
    assert get_roles_by_username(campaign_fixture) == {"player": "gm"}


def test_a_co_gm_cannot_take_the_campaign(campaign_fixture, co_gm):
    before = get_roles_by_username(campaign_fixture)
    co_gm.post(
        campaign_fixture.build_url("campaigns:member", Membership.objects.get(role="co_gm")), {"role": "gm"}
    )
    co_gm.post(campaign_fixture.build_url("campaigns:member", campaign_fixture.gm), {"remove": ""})
    co_gm.post(campaign_fixture.build_url("campaigns:invite"), {"role": "co_gm", "days": 7})
    assert get_roles_by_username(campaign_fixture) == before
    assert not Invite.objects.exists()


def test_a_demoted_co_gm_cannot_return_by_an_invite_that_they_saw(campaign_fixture, gm, co_gm):
    invite_url = create_invite_url(campaign_fixture, role=Role.CO_GM)
    gm.post(
        campaign_fixture.build_url("campaigns:member", Membership.objects.get(role="co_gm")),
        {"role": "player"},
    )
    assert co_gm.post(invite_url).status_code == 404


def test_another_campaigns_invite_cannot_be_revoked(campaign_fixture, gm):
    foreign_invite = memberships.create_invite(CampaignFixture("Other").load_game())
    assert gm.post(campaign_fixture.build_url("campaigns:revoke_invite", foreign_invite)).status_code == 404


def test_the_people_page_says_when_phones_cannot_reach_the_server(campaign_fixture, gm, settings):
    assert "--host 0.0.0.0" in gm.get(campaign_fixture.build_url("campaigns:people")).text
    settings.SITE_URL = "http://aldeia.example"
    assert "--host 0.0.0.0" not in gm.get(campaign_fixture.build_url("campaigns:people")).text
