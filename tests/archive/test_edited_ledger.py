"""Edited ledger entries that pass import validation, but whose undo would violate a database constraint."""

import json

import pytest

from archive.campaign_file.exporting import export_campaign
from archive.campaign_file.importing import import_campaign
from communities.models import Structure
from conflicts.models import Combatant, Conflict
from settlements.models import Settlement
from tests.fixtures import CampaignFixture, create_client, get_or_create_user

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def campaign_fixture():
    return CampaignFixture(rule_sets=["destiny", "settlements"])


def export_with_last_entry(campaign_fixture):
    document = json.loads(export_campaign(campaign_fixture.campaign))
    return document, document["ledger"][-1]


def build_duplicate_settlement_document(campaign_fixture):
    campaign_fixture.add(Settlement(name="Twin"))
    campaign_fixture.add(Settlement(name="Thawl", community=campaign_fixture.create_community()))
    document, entry = export_with_last_entry(campaign_fixture)
    second_settlement, first = document["rows"]["settlements.settlement"]
    sides = {"before": {"community_id": first["community_id"]}, "after": {"community_id": None}}
    entry["changes"] = [{"model": "settlements.settlement", "id": second_settlement["id"], **sides}]
    return document


def build_empty_combatant_document(campaign_fixture):
    campaign_fixture.add(
        Combatant(
            conflict=campaign_fixture.add(Conflict(name="Raid")),
            community=campaign_fixture.create_community(),
        )
    )
    document, entry = export_with_last_entry(campaign_fixture)
    [force] = document["rows"]["conflicts.combatant"]
    sides = {"before": {"community_id": None}, "after": {"community_id": force["community_id"]}}
    entry["changes"] = [{"model": "conflicts.combatant", "id": force["id"], **sides}]
    return document


def import_document(document):
    copy = CampaignFixture.__new__(CampaignFixture)
    copy.gm = import_campaign(json.dumps(document).encode(), get_or_create_user("heir")).member
    return copy, create_client(get_or_create_user("heir"))


def post_rejected_revert(copy, gm, route, number):
    """Post to `route`, assert that no row or ledger state changed, and return the page's HTML."""
    before, states = copy.read_rows(), list(copy.campaign.ledger.values_list("state"))
    page = gm.post(copy.build_url(route, number), follow=True)
    assert (page.status_code, copy.read_rows()) == (200, before)
    assert list(copy.campaign.ledger.values_list("state")) == states
    return page.text


def test_an_undo_that_would_break_a_constraint_is_refused(campaign_fixture):
    copy, gm = import_document(build_empty_combatant_document(campaign_fixture))
    assert "combatant_is_one_thing" in post_rejected_revert(
        copy, gm, "campaigns:undo", copy.campaign.revision
    )


def test_an_undo_that_would_share_a_one_to_one_row_is_refused(campaign_fixture):
    copy, gm = import_document(build_duplicate_settlement_document(campaign_fixture))
    assert "another settlement has taken its place" in post_rejected_revert(
        copy, gm, "campaigns:undo", copy.campaign.revision
    )


def test_an_undo_that_would_leave_a_loose_reference_is_refused(campaign_fixture):
    hall = campaign_fixture.add(Structure(community=campaign_fixture.create_community(), name="Hall"))
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.get(Structure, hall.pk))
    document, removal = export_with_last_entry(campaign_fixture)
    removal["changes"][0]["before"]["community_id"] = "99999999-9999-4999-8999-999999999999"
    copy, gm = import_document(document)
    assert "community that one structure needs is gone" in post_rejected_revert(
        copy, gm, "campaigns:undo", removal["number"]
    )
