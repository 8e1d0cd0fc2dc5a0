from collections import Counter

import pytest

from campaigns.persistence import undo
from campaigns.registry import HOUSE_RULES, MENU, RULE_SETS
from campaigns.rules.house_rules import FEW, get_default_rule_value
from tests.fixtures import CampaignFixture, create_client, submit_form

RULES = [rule for group in HOUSE_RULES for rule in group.rules]
ALL_RULE_SETS = [rule_set.key for rule_set in RULE_SETS]


def test_a_house_rule_shows_its_origin_takes_effect_and_can_be_undone(campaign_fixture, gm):
    url = campaign_fixture.build_url("campaigns:house_rules", "vague")
    assert '“A few” <span class="badge house">' in gm.get(url).text
    submit_form(gm, url, few=4)
    assert campaign_fixture.load_game().world.house_rules == {"few": 4}
    assert (
        campaign_fixture.load_game().get_rule_value(FEW),
        CampaignFixture("Other").load_game().get_rule_value(FEW),
    ) == (4, 3)
    undo.undo_entry(campaign_fixture.load_game(), campaign_fixture.campaign.revision)
    assert campaign_fixture.load_game().get_rule_value(FEW) == 3


@pytest.mark.parametrize("value", [0, 101, "", "many"])
def test_a_figure_out_of_range_is_a_field_error(campaign_fixture, gm, value):
    response = submit_form(gm, campaign_fixture.build_url("campaigns:house_rules", "vague"), few=value)
    assert list(response.context["form"].errors) == ["few"]
    assert campaign_fixture.load_game().world.house_rules == {}


def test_no_two_house_rules_share_a_key():
    assert [key for key, count in Counter(rule.key for rule in RULES).items() if count > 1] == []


@pytest.mark.parametrize("group", list(HOUSE_RULES), ids=lambda group: group.key)
def test_the_defaults_are_accepted_and_not_stored(db, group):
    campaign_fixture = CampaignFixture(rule_sets=ALL_RULE_SETS)
    assert (
        submit_form(
            create_client(campaign_fixture.gm.user),
            campaign_fixture.build_url("campaigns:house_rules", group.key),
        ).status_code
        == 302
    )
    assert all(
        campaign_fixture.load_game().get_rule_value(rule) == get_default_rule_value(rule)
        for rule in group.rules
    )
    assert campaign_fixture.load_game().world.house_rules == {}


def test_a_campaign_needs_a_rule_set(campaign_fixture, gm):
    response = submit_form(gm, campaign_fixture.build_url("campaigns:settings"), rule_sets=[])
    assert response.context["form"].has_error("rule_sets", "required")


@pytest.mark.parametrize("rule_set", ALL_RULE_SETS)
def test_a_new_campaign_with_any_one_rule_set_has_a_working_menu(db, rule_set):
    campaign_fixture = CampaignFixture(rule_sets=[rule_set])
    for membership in (campaign_fixture.gm, campaign_fixture.player):
        client = create_client(membership.user)
        items = [
            item
            for item in MENU.list_enabled(campaign_fixture.load_game())
            if membership.is_gm or not item.gm_only
        ]
        assert {
            client.get(campaign_fixture.build_url(item.url_name), follow=True).status_code for item in items
        } == {200}
