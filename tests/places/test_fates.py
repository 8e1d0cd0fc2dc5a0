"""One fate in all three rule sets."""

import pytest

from campaigns.persistence import undo
from communities.models import Modifier
from morale.models import Person
from settlements.models import Trouble
from tests.fixtures import submit_form
from tests.morale.helpers import (
    advance_days,
    follow_redirect,
    get_chronicle_text,
    get_group_size,
    list_departures,
    roll_morale_check,
    submit_offer,
    update_row,
)
from tests.places.conftest import get_edit_url, get_pages, set_rule_sets


def abandon_settlement(campaign_fixture, gm, place):
    submit_form(gm, get_edit_url(campaign_fixture, place, 1), tier=-1)


def abandon_by_trouble(campaign_fixture, gm, place):
    update_row(campaign_fixture, place.settlement, tier=0, unstable=True)
    trouble = campaign_fixture.add(Trouble(settlement_id=place.settlement.pk, text="Rot", marks=3))
    gm.post(campaign_fixture.build_url("settlements:impede", trouble))


def set_rank_to_zero(campaign_fixture, gm, place):
    submit_form(gm, get_edit_url(campaign_fixture, place, 0), base_rank=0)


def fail_three_checks(campaign_fixture, gm, place):
    for _ in range(3):
        roll_morale_check(campaign_fixture, gm, place.group, "1 1")


def dissolve_group(campaign_fixture, gm, place):
    fail_three_checks(campaign_fixture, gm, place)
    gm.post(campaign_fixture.build_url("morale:accept", *list_departures(campaign_fixture)))


ENDINGS = [
    (abandon_settlement, "Ghost town", "nce home to 100 people"),
    (abandon_by_trouble, "Ghost town", "nce home to 100 people"),
    (set_rank_to_zero, "Withered", "nce home to 100 people"),
    (dissolve_group, "Dissolved", "0 people"),
]


@pytest.mark.parametrize(("end_place", "label", "population"), ENDINGS)
def test_every_page_shows_the_fate_until_a_revival(
    campaign_fixture, gm, player, place, end_place, label, population
):
    end_place(campaign_fixture, gm, place)
    check_count = campaign_fixture.reload_row(place.group).checks_made
    advance_days(campaign_fixture, 31)
    for page in get_pages(campaign_fixture, player, place):
        assert f"<strong>{label}</strong>" in page
        assert population in page
        assert "Next Morale Check" not in page
    assert campaign_fixture.reload_row(place.group).checks_made == check_count
    assert not campaign_fixture.reload_row(place.settlement).is_haven

    assert player.post(campaign_fixture.build_url("communities:revive", place.community)).status_code == 403
    gm.post(campaign_fixture.build_url("communities:revive", place.community))
    assert not any("data-fate" in page for page in get_pages(campaign_fixture, player, place))
    assert campaign_fixture.reload_row(place.settlement).is_haven
    assert "Thawl is revived" in get_chronicle_text(campaign_fixture)


def test_undoing_a_dissolution_restores_the_people_and_the_place(campaign_fixture, gm, place):
    dissolve_group(campaign_fixture, gm, place)
    with campaign_fixture.edit_and_commit() as game:
        undo.undo_entry(game, campaign_fixture.campaign.revision)
    community = campaign_fixture.reload_row(place.community)
    assert (community.fate, community.population, get_group_size(campaign_fixture, place.group)) == (
        "",
        100,
        100,
    )
    assert all("<strong>Dissolving</strong>" in page for page in get_pages(campaign_fixture, gm, place))


def test_a_remnant_keeps_the_place_alive(campaign_fixture, gm, place):
    campaign_fixture.create_character()
    fail_three_checks(campaign_fixture, gm, place)
    submit_form(gm, campaign_fixture.build_url("morale:rally", place.group), faces="6 6")
    gm.post(campaign_fixture.build_url("morale:accept", *list_departures(campaign_fixture)))
    community = campaign_fixture.reload_row(place.community)
    assert (community.fate, community.population) == ("", 101 * 75 // 100)


def test_a_higher_base_rank_does_not_revive_a_withered_place(campaign_fixture, gm, place):
    set_rank_to_zero(campaign_fixture, gm, place)
    submit_form(gm, get_edit_url(campaign_fixture, place, 0), base_rank=3)
    submit_form(gm, get_edit_url(campaign_fixture, place, 1), notes="Dust")
    assert "Revive it first" in follow_redirect(
        gm, gm.post(campaign_fixture.build_url("communities:heal", place.community, "health"))
    )
    assert campaign_fixture.reload_row(place.community).fate == "withered"


def test_a_revival_that_modifiers_prevent_names_them(campaign_fixture, gm, place):
    campaign_fixture.add(
        Modifier(community_id=place.community.pk, label="Curse", stat="rank", amount=-10, can_wither=True)
    )
    assert "Remove “Curse” first" in follow_redirect(
        gm, gm.post(campaign_fixture.build_url("communities:revive", place.community))
    )
    assert (
        campaign_fixture.reload_row(place.community).fate,
        campaign_fixture.reload_row(place.community).base_rank,
    ) == ("withered", 2)


def test_a_place_can_be_revived_with_destiny_off(campaign_fixture, gm, place):
    set_rule_sets(campaign_fixture, "settlements", "morale")
    abandon_settlement(campaign_fixture, gm, place)
    gm.post(campaign_fixture.build_url("communities:revive", place.community))
    assert (
        campaign_fixture.reload_row(place.settlement).standing.tier,
        campaign_fixture.reload_row(place.group).is_community,
    ) == (1, True)


def test_healing_a_ghost_town_resettles_it_in_every_rule_set(campaign_fixture, gm, place):
    abandon_settlement(campaign_fixture, gm, place)
    gm.post(campaign_fixture.build_url("communities:heal", place.community, "health"))
    assert not any("Abandoned" in page for page in get_pages(campaign_fixture, gm, place))


def test_an_abandoned_place_has_no_departures_and_takes_no_recruits(campaign_fixture, gm, place):
    campaign_fixture.create_character()
    roll_morale_check(campaign_fixture, gm, place.group, "1 1")
    abandon_settlement(campaign_fixture, gm, place)
    assert (
        list_departures(campaign_fixture),
        "Thawl is abandoned." in get_chronicle_text(campaign_fixture),
    ) == ([], True)
    assert (
        "can take nobody in"
        in submit_offer(campaign_fixture, gm, campaign_fixture.add(Person(name="Oss")), faces="6 6").text
    )


def test_a_displaced_place_shows_no_date_for_a_check_that_will_not_happen(campaign_fixture, gm, place):
    gm.post(campaign_fixture.build_url("communities:harm", place.community, "infrastructure"), {"amount": 50})
    assert campaign_fixture.campaign.ledger.latest("number").summary == "Thawl: −6 infrastructure"
    for page in get_pages(campaign_fixture, gm, place):
        assert "<strong>Displaced</strong>" in page
        assert "Next Morale Check" not in page
