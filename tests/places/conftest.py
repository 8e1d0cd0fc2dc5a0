from typing import NamedTuple

import pytest

from communities.models import Community
from morale.models import Group
from settlements.models import Settlement
from tests.fixtures import CampaignFixture, submit_form

ALL_RULE_SETS = ["destiny", "settlements", "morale"]
DETAIL_ROUTES = ("communities:detail", "settlements:detail", "morale:group")
EDIT_ROUTES = ("communities:edit", "settlements:edit", "morale:edit_group")


class Place(NamedTuple):
    community: Community
    settlement: Settlement
    group: Group


@pytest.fixture
def campaign_fixture(db):
    return CampaignFixture(rule_sets=ALL_RULE_SETS)


@pytest.fixture
def place(campaign_fixture, gm):
    """Thawl, with 100 people, in all three rule sets."""
    community = campaign_fixture.create_community(population=100, base_rank=2)
    gm.post(campaign_fixture.build_url("settlements:describe", community))
    submit_form(gm, campaign_fixture.build_url("morale:add_group"), community=community.pk)
    game = campaign_fixture.load_game()
    return Place(community, game.first(Settlement), game.first(Group))


def get_pages(campaign_fixture, client, place):
    return [
        client.get(campaign_fixture.build_url(route, row)).text
        for route, row in zip(DETAIL_ROUTES, place, strict=True)
    ]


def get_edit_url(campaign_fixture, place, index):
    return campaign_fixture.build_url(EDIT_ROUTES[index], place[index])


def set_rule_sets(campaign_fixture, *rule_sets):
    with campaign_fixture.edit_and_commit() as game:
        game.world.rule_sets = list(rule_sets)
