"""A MinimalD6 PC has no Pools, so a relationship's point is health."""

import pytest

from downtime.models import Bond
from minimal_d6.models import MINIMAL_D6
from tests.downtime.driver import confirm_removal, get_page_text
from tests.fixtures import CampaignFixture, submit_form
from tests.minimal_d6.conftest import create_sheet  # noqa: F401

# ruff: noqa: F811 (the imported fixture is a parameter)


@pytest.fixture
def campaign_fixture(db):
    return CampaignFixture(rule_sets=["destiny", MINIMAL_D6])


def test_a_relationship_is_offered_gained_and_lost_as_health(
    downtime_driver, campaign_fixture, player, gm, create_sheet
):
    url = campaign_fixture.build_url("downtime:queue", create_sheet().character_id, "relationship")
    form_text = get_page_text(player.get(url))
    assert ("+1 health, at most" in form_text, "Pool" in form_text) == (True, False)
    submit_form(player, url, name="Ansa")
    downtime_driver.advance_time()
    assert "+1 health from a bond with Ansa" in downtime_driver.get_chronicle_text()
    confirm_removal(gm, campaign_fixture.build_url("downtime:lose_bond", downtime_driver.list_rows(Bond)[0]))
    assert "Wren loses Ansa: −2 health, 1 of it for 3 months." in downtime_driver.get_chronicle_text()
