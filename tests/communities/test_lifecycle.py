"""Founding, growth, damage and the pages."""

import pytest

from communities.models import Community, Feud, Modifier, Resident, Standing, Structure
from communities.services import founding
from tests.downtime.driver import DowntimeDriver
from tests.fixtures import CampaignFixture, submit_form
from tests.morale.helpers import advance_days, get_chronicle_text, set_house_rules


@pytest.fixture
def downtime_driver(campaign_fixture):
    return DowntimeDriver(campaign_fixture)


def test_an_adopted_town_takes_its_rank_from_its_population(campaign_fixture, gm):
    submit_form(gm, campaign_fixture.build_url("communities:new"), name="Ford", population=4_000)
    assert campaign_fixture.load_game().first(Community).base_rank == 3


def test_a_base_emerges_three_months_after_nothing_holds_it_back(downtime_driver, campaign_fixture, gm):
    downtime_driver.update_row(downtime_driver.town, is_base=True, base_rank=4)
    feud = campaign_fixture.add(Feud(community=downtime_driver.town, name="The millers"))
    for key in ("sustenance", "materials", "housing"):
        gm.post(campaign_fixture.build_url("communities:tick", downtime_driver.town, key), {"met": "yes"})
    downtime_driver.advance_time(4)
    downtime_driver.update_row(feud, mended=True)
    downtime_driver.advance_time(92, "day")
    assert campaign_fixture.reload_row(downtime_driver.town).is_base
    downtime_driver.advance_time(1, "day")
    assert (campaign_fixture.reload_row(downtime_driver.town).is_base, downtime_driver.get_stat_values()) == (
        False,
        (1, 3, 3, 1),
    )


def test_population_grows_a_percent_a_month_keeping_fractions_unless_a_need_is_open(
    downtime_driver, campaign_fixture
):
    downtime_driver.update_row(downtime_driver.town, population=50)
    downtime_driver.advance_time(10)
    assert campaign_fixture.reload_row(downtime_driver.town).population == int(50 * 1.01**10)
    downtime_driver.open_event("vermin")
    downtime_driver.advance_time(10)
    assert campaign_fixture.reload_row(downtime_driver.town).population == 55


def damage_pool(campaign_fixture, gm, town, pool, points):
    for _ in range(points):
        gm.post(campaign_fixture.build_url("communities:harm", town, pool))


def test_damage_recovers_one_a_day(downtime_driver, campaign_fixture, gm):
    damage_pool(campaign_fixture, gm, downtime_driver.town, "health", 4)
    downtime_driver.advance_time(3, "day")
    assert downtime_driver.get_stat_values()[1] == 5


def test_a_falling_maximum_cuts_damage_to_fit(downtime_driver, campaign_fixture, gm):
    damage_pool(campaign_fixture, gm, downtime_driver.town, "health", 4)
    downtime_driver.update_row(downtime_driver.town, base_rank=1)
    assert (
        downtime_driver.get_stat_values()[1],
        campaign_fixture.reload_row(downtime_driver.town).health_lost,
    ) == (1, 2)


def test_a_displaced_community_recovers_only_once_it_rebuilds(downtime_driver, campaign_fixture, gm):
    damage_pool(campaign_fixture, gm, downtime_driver.town, "infrastructure", 6)
    downtime_driver.advance_time(2, "day")
    assert (campaign_fixture.reload_row(downtime_driver.town).fate, downtime_driver.get_stat_values()[2]) == (
        "displaced",
        0,
    )
    gm.post(campaign_fixture.build_url("communities:rebuild", downtime_driver.town))
    downtime_driver.advance_time(2, "day")
    assert (campaign_fixture.reload_row(downtime_driver.town).fate, downtime_driver.get_stat_values()[2]) == (
        "",
        2,
    )


def test_a_ghost_town_does_not_recover(downtime_driver, campaign_fixture, gm):
    damage_pool(campaign_fixture, gm, downtime_driver.town, "health", 6)
    downtime_driver.update_row(downtime_driver.town, base_rank=3)
    downtime_driver.advance_time(5, "day")
    assert (campaign_fixture.reload_row(downtime_driver.town).fate, downtime_driver.get_stat_values()[1]) == (
        "ghost_town",
        0,
    )


@pytest.mark.parametrize(
    ("fields", "added"),
    [({}, 6), ({"condition": "minor"}, 5), ({"condition": "major"}, 0), ({"unfinished": True}, 0)],
)
def test_condition_changes_what_a_structure_adds(downtime_driver, campaign_fixture, fields, added):
    campaign_fixture.add(
        Structure(community=downtime_driver.town, name="Wall", kind="defensive", level=6, **fields)
    )
    assert downtime_driver.get_stat_values()[2] == 6 + added


def test_the_gms_modifier_expires(downtime_driver, campaign_fixture, gm):
    submit_form(
        gm,
        campaign_fixture.build_url("communities:add", downtime_driver.town, "modifiers"),
        label="Ditch",
        stat="armor",
        amount=2,
        days=3,
    )
    downtime_driver.advance_time(2, "day")
    assert downtime_driver.get_stat_block().armor.value == 2
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.list_rows(Modifier) == []


def test_a_jack_chooses_a_pool(downtime_driver, campaign_fixture, player):
    submit_form(
        player,
        campaign_fixture.build_url("communities:allegiance", downtime_driver.create_pc(type="jack")),
        jack_choice="infrastructure",
    )
    assert downtime_driver.get_stat_values() == (2, 6, 9, 2)


def test_a_secret_npc_at_a_public_structure_is_only_a_number(downtime_driver, campaign_fixture, player):
    hall = campaign_fixture.add(Structure(community=downtime_driver.town, name="Hall"))
    campaign_fixture.add(
        Resident(community=downtime_driver.town, name="Spymaster", structure=hall, amount=2, secret=True)
    )
    text = player.get(campaign_fixture.build_url("communities:detail", downtime_driver.town)).text
    assert ("Spymaster" in text, "<dt>Other</dt> <dd>+2</dd>" in text) == (False, True)


def test_another_campaigns_structure_in_a_form_is_not_found(downtime_driver, campaign_fixture, gm):
    other = CampaignFixture("Other")
    foreign_structure = other.add(Structure(community=other.create_community(), name="Hall"))
    response = submit_form(
        gm,
        campaign_fixture.build_url("communities:add", downtime_driver.town, "residents"),
        name="A",
        structure=foreign_structure.pk,
    )
    assert (response.status_code, downtime_driver.list_rows(Resident)) == (404, [])


def test_a_satellite_adds_a_rank_until_it_withers(downtime_driver, campaign_fixture):
    downtime_driver.update_row(downtime_driver.town, base_rank=2)
    outpost = campaign_fixture.create_community(
        "Outpost", base_rank=1, standing=Standing.SATELLITE, parent_id=downtime_driver.town.pk
    )
    assert downtime_driver.get_stat_values()[0] == 3
    campaign_fixture.add(
        Modifier(community_id=outpost.pk, label="Famine", stat="rank", amount=-1, can_wither=True)
    )
    assert downtime_driver.get_stat_values()[0] == 2


def test_the_only_community_that_one_may_see_is_shown_without_a_list(campaign_fixture, gm, player):
    campaign_fixture.create_community("Thawl")
    campaign_fixture.create_community("Hidden", secret=True)
    url = campaign_fixture.build_url("communities:region")
    assert "Target number" in player.get(url).text
    assert "Target number" not in gm.get(url).text


def test_a_withered_community_shows_no_pools(campaign_fixture, player):
    town = campaign_fixture.create_community(base_rank=1)
    campaign_fixture.add(
        Modifier(community_id=town.pk, label="Thirst", stat="rank", amount=-1, can_wither=True)
    )
    html = player.get(campaign_fixture.build_url("communities:detail", town)).text
    assert ("Withered" in html, 'data-stat="health"' in html) == (True, False)


@pytest.fixture
def ready_base(campaign_fixture):
    for name in ("Ana", "Bo", "Cy"):
        campaign_fixture.create_character(name)
    return campaign_fixture.create_community(
        is_base=True, population=12, sustenance=True, materials=True, housing=True
    )


def test_the_gm_is_told_when_a_fourth_pc_resets_a_countdown(campaign_fixture, gm, ready_base):
    assert campaign_fixture.reload_row(ready_base).ready_since == 0
    campaign_fixture.create_character("Dorrun")
    assert "is reset: with 4 PCs it needs 16 settlers, and has 12." in get_chronicle_text(campaign_fixture)
    assert "Its countdown was reset" in gm.get(campaign_fixture.build_url("campaigns:home")).text
    submit_form(gm, campaign_fixture.build_url("communities:edit", ready_base), population=16)
    assert "Its countdown was reset" not in gm.get(campaign_fixture.build_url("campaigns:home")).text


def test_a_secret_feud_resets_a_countdown_in_secret(campaign_fixture, player, ready_base):
    campaign_fixture.add(Feud(community_id=ready_base.pk, name="The millers", secret=True))
    assert "a feud is open" in get_chronicle_text(campaign_fixture)
    assert "was reset" not in player.get(campaign_fixture.build_url("communities:detail", ready_base)).text
    assert "feud" not in get_chronicle_text(campaign_fixture, campaign_fixture.player)


def test_an_overdue_base_is_shown_to_emerge_on_the_day_that_it_does(campaign_fixture, ready_base):
    set_house_rules(campaign_fixture, emergence_months=0)
    assert (
        founding.get_emergence_day(campaign_fixture.load_game(), campaign_fixture.reload_row(ready_base)) == 1
    )
    advance_days(campaign_fixture, 1)
    assert not campaign_fixture.reload_row(ready_base).is_base
