from characters.models import Character
from tests.api.test_endpoints import ApiClient


def set_shins(campaign_fixture, member, pc, shins):
    with campaign_fixture.edit_and_commit(member) as game:
        game.get(Character, pc.pk).shins = shins
    return campaign_fixture.campaign.revision


def test_dependents_have_to_be_acknowledged_and_one_redo_restores_them(campaign_fixture):
    pc, api = (
        campaign_fixture.create_character(),
        ApiClient(campaign_fixture.gm.user, campaign_fixture.campaign.slug),
    )
    payment_number, spending_number = (
        set_shins(campaign_fixture, campaign_fixture.gm, pc, 10),
        set_shins(campaign_fixture, campaign_fixture.player, pc, 2),
    )
    response = api.post(f"/ledger/{payment_number}/undo", {})
    assert (response.status_code, campaign_fixture.reload_row(pc).shins) == (409, 2)
    assert response.json()["detail"].endswith(f": {spending_number}.")
    undone = api.post(f"/ledger/{payment_number}/undo", {"dependents": [spending_number]}).json()
    assert [(entry["number"], entry["state"]) for entry in undone] == [
        (spending_number, "undone"),
        (payment_number, "undone"),
    ]
    api.post(f"/ledger/{payment_number}/redo", {})
    assert campaign_fixture.reload_row(pc).shins == 2


def test_a_player_reaches_only_their_own_entries(campaign_fixture):
    pc, api = (
        campaign_fixture.create_character(),
        ApiClient(campaign_fixture.player.user, campaign_fixture.campaign.slug),
    )
    payment_number, spending_number = (
        set_shins(campaign_fixture, campaign_fixture.gm, pc, 10),
        set_shins(campaign_fixture, campaign_fixture.player, pc, 2),
    )
    assert [entry["number"] for entry in api.get("/ledger").json()] == [spending_number]
    assert api.post(f"/ledger/{payment_number}/undo", {}).status_code == 403
    assert api.post(f"/ledger/{spending_number}/undo", {}).status_code == 200
    assert campaign_fixture.reload_row(pc).shins == 10
