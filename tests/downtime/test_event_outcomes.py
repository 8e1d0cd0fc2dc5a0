"""Withering, the rank floor and measured reports. The town is rank 2: health 6, infrastructure 6."""

import pytest

from campaigns.models import ChronicleEntry
from characters.models import Character, StockEntry
from communities.models import Community, Modifier, Structure
from communities.rules.stats import Scope
from communities.services import places
from downtime.models import CustomEvent, Event, Expedition
from downtime.presenters import events
from downtime.rules import house_rules
from downtime.rules.events import build_event_kinds as build_catalogue
from downtime.task_queue.handlers import satellites
from tests.conflicts.test_downtime import play_and_close_conflict
from tests.downtime.driver import get_page_text
from tests.fixtures import submit_form


def get_last_line(campaign_fixture):
    return campaign_fixture.load_game().query_history(ChronicleEntry).first()


def advance_until_withered(downtime_driver):
    downtime_driver.open_event("water_depletion")
    downtime_driver.advance_time(23, "day")
    downtime_driver.advance_time(1, "day")
    downtime_driver.advance_time(1, "day")


def found_satellite(downtime_driver):
    def create_satellite(game):
        town = game.get(Community, downtime_driver.town.pk)
        expedition = game.add(Expedition(community=town, progress=satellites.get_search_days(game)))
        return satellites.found_satellite(game, expedition, "Outpost", "Ansa")

    return downtime_driver.run_service(create_satellite)


def test_withering_closes_every_event_and_is_final(downtime_driver, campaign_fixture, gm):
    hunger = downtime_driver.open_event("food_depletion")
    submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind="theft")
    advance_until_withered(downtime_driver)
    assert (
        downtime_driver.list_rows(Event),
        downtime_driver.list_rows(Modifier),
        campaign_fixture.reload_row(downtime_driver.town).fate,
    ) == ([], [], "withered")
    gm.post(campaign_fixture.build_url("downtime:dismiss", hunger))
    downtime_driver.update_row(downtime_driver.town, base_rank=5)
    campaign_fixture.add(Modifier(community_id=downtime_driver.town.pk, label="Aid", stat="rank", amount=2))
    downtime_driver.advance_time()
    assert (
        downtime_driver.get_stat_values()[0],
        downtime_driver.get_chronicle_text().count("Thawl withers."),
    ) == (0, 1)


def test_only_a_revival_brings_a_withered_town_back(downtime_driver):
    advance_until_withered(downtime_driver)
    downtime_driver.run_service(lambda game: places.revive_place(game, game.first(Community)))
    assert downtime_driver.get_stat_values() == (2, 6, 6, 2)


def test_undoing_the_advance_that_withered_a_town_reopens_its_shortage(downtime_driver, campaign_fixture, gm):
    downtime_driver.open_event("water_depletion")
    downtime_driver.advance_time(24, "day")
    downtime_driver.advance_time(1, "day")
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert (
        campaign_fixture.reload_row(downtime_driver.town).fate,
        downtime_driver.get_stat_values()[0],
        len(downtime_driver.list_rows(Event)),
    ) == ("", 1, 1)


def test_the_gm_can_wither_a_town_between_advances(downtime_driver, campaign_fixture):
    campaign_fixture.add(
        Modifier(community_id=downtime_driver.town.pk, label="Doom", stat="rank", amount=-2, can_wither=True)
    )
    assert (campaign_fixture.reload_row(downtime_driver.town).fate, get_last_line(campaign_fixture).text) == (
        "withered",
        "Thawl withers.",
    )


def test_each_of_two_towns_with_one_name_stops_the_clock(downtime_driver, campaign_fixture):
    campaign_fixture.create_community(standing="neighbour", base_rank=0)
    downtime_driver.open_event("water_depletion")
    assert downtime_driver.advance_time().until == 23


@pytest.mark.parametrize(("base_rank", "comparison_rank"), [(1, 0), (2, 1)])
def test_an_absorbed_loss_offsets_no_later_gain(downtime_driver, base_rank, comparison_rank):
    downtime_driver.update_row(downtime_driver.town, base_rank=base_rank)
    downtime_driver.resolve_event(downtime_driver.open_event("quake"), "The shock is severe")
    found_satellite(downtime_driver)
    block = downtime_driver.get_stat_block()
    assert (block.rank.value, block.compute_scoped_rank(Scope.DEFENCE).value) == (2, comparison_rank)
    assert sum(line.amount for line in block.rank.lines) == 2
    assert "+1 rank for Thawl" in downtime_driver.get_chronicle_text()


def test_a_loss_that_meets_the_floor_when_a_bonus_ends_offsets_no_later_gain(
    downtime_driver, campaign_fixture
):
    downtime_driver.update_row(downtime_driver.town, base_rank=1)
    campaign_fixture.add(Modifier(community_id=downtime_driver.town.pk, label="Aid", stat="rank", expires=3))
    downtime_driver.open_event("banditry")
    downtime_driver.advance_time(3, "day")
    assert get_last_line(campaign_fixture).text == "Thawl's bonus runs out, with no change to its rank (Aid)."
    downtime_driver.update_row(downtime_driver.town, base_rank=2)
    assert downtime_driver.get_stat_values()[0] == 2


def test_an_absorbed_strike_counts_again_once_the_other_loss_ends(downtime_driver, campaign_fixture):
    bandits, _ = downtime_driver.open_event("banditry"), downtime_driver.open_event("water_depletion")
    downtime_driver.advance_time(18, "day")
    assert get_last_line(campaign_fixture).text == "Water Depletion in Thawl goes on. Rank stays at 1."
    downtime_driver.resolve_event(bandits, "The road is safe again")
    assert (downtime_driver.get_stat_values()[0], get_last_line(campaign_fixture).text) == (
        1,
        "Banditry in Thawl: The road is safe again.",
    )
    found_satellite(downtime_driver)
    assert downtime_driver.get_stat_values()[0] == 2
    downtime_driver.open_event("assassination")
    assert downtime_driver.get_stat_values()[0] == 1


def test_a_loss_that_replaces_an_events_own_reports_both(downtime_driver, campaign_fixture):
    downtime_driver.resolve_event(downtime_driver.open_event("flood"), "The rescue fails")
    assert get_last_line(campaign_fixture).text.endswith(
        "The rescue fails. +1 rank restored and −1 rank for 3 years."
    )


def test_a_leak_reports_no_more_than_the_pool_had(downtime_driver, campaign_fixture, player):
    downtime_driver.open_event("leak")
    downtime_driver.advance_time(20, "day")
    assert (downtime_driver.get_stat_values()[1], downtime_driver.get_chronicle_text().count("goes on")) == (
        1,
        5,
    )
    assert "−5 health It strikes in 1 day, but health stays at 1" in get_page_text(
        player.get(campaign_fixture.build_url("downtime:events"))
    )


def test_a_loss_from_a_damaged_pool_is_reported_as_one_of_its_maximum(downtime_driver, campaign_fixture):
    downtime_driver.update_row(downtime_driver.town, health_lost=5)
    downtime_driver.open_event("factionalization")
    assert (
        downtime_driver.get_stat_values()[1],
        get_last_line(campaign_fixture).text.endswith("−2 maximum health."),
    ) == (1, True)


def test_an_event_reports_what_it_took_from_each_pc(downtime_driver, campaign_fixture):
    rich, poor = downtime_driver.create_pc("Ketta"), downtime_driver.create_pc("Brack")
    downtime_driver.update_row(rich, shins=130)
    downtime_driver.update_row(poor, shins=7)
    downtime_driver.update_row(downtime_driver.town, population=1, food_days=2)
    own = campaign_fixture.add(
        CustomEvent(name="Levy", text="Pay.", effects=[["shins", -100], ["people", -5], ["food", -9]])
    )
    downtime_driver.open_event(own.key)
    line = get_last_line(campaign_fixture)
    assert (
        line.text
        == "Levy in Thawl: Pay. −100 shins for Ketta, −7 shins for Brack, −1 person and −2 days of food."
    )
    assert [pc.shins for pc in downtime_driver.list_rows(Character)] == [30, 0]
    assert all(map(line.is_about, (rich, poor, downtime_driver.town)))


def test_relabelling_a_modifier_does_not_change_whether_a_town_trades(downtime_driver, campaign_fixture, gm):
    def draft_trade():
        submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind="trade")
        return events.build_event_card(
            campaign_fixture.load_game(), downtime_driver.list_rows(Event)[-1]
        ).cause

    campaign_fixture.add(Modifier(community_id=downtime_driver.town.pk, label="Trade flows"))
    assert draft_trade() == "No trade yet: a first contact"
    downtime_driver.resolve_event(downtime_driver.open_event("trade"), "Trade flows")
    for modifier in downtime_driver.list_rows(Modifier):
        downtime_driver.update_row(modifier, label="The salt road")
    assert draft_trade() == "Grievances on both sides"


def test_a_second_pc_of_one_name_and_type_is_not_credited_with_the_bonus(
    downtime_driver, campaign_fixture, player
):
    first, second = downtime_driver.create_pc("Ash", "glaive"), downtime_driver.create_pc("Ash", "glaive")
    assert "Adds +1 damage inflicted" in get_page_text(
        player.get(campaign_fixture.build_url("characters:sheet", first))
    )
    assert "Another Glaive already gives" in get_page_text(
        player.get(campaign_fixture.build_url("characters:sheet", second))
    )


def test_every_event_line_is_hidden_with_its_community(downtime_driver, campaign_fixture):
    campaign_fixture.add(Structure(community_id=downtime_driver.town.pk, name="Mast", kind="installation"))
    for key in ("reactive_rip", "festival", "great_fire"):
        event = downtime_driver.open_event(key, 2 if key == "reactive_rip" else 0)
        resolution = build_catalogue(house_rules.get_event_amounts())[key].stages[0].resolutions[0]
        downtime_driver.resolve_event(event, resolution.label)
    downtime_driver.advance_time(4)
    advance_until_withered(downtime_driver)
    assert all(
        line.is_about(downtime_driver.town)
        for line in campaign_fixture.load_game().query_history(ChronicleEntry)
    )
    downtime_driver.update_row(downtime_driver.town, secret=True)
    assert not campaign_fixture.load_game(campaign_fixture.player).query_history(ChronicleEntry).exists()


def test_what_an_open_event_has_left_behind_is_hidden_with_it(downtime_driver, campaign_fixture, gm, player):
    downtime_driver.update_row(downtime_driver.town, base_rank=4)
    quake = downtime_driver.open_event("quake")
    downtime_driver.resolve_event(quake, "The shock is severe")
    submit_form(gm, campaign_fixture.build_url("downtime:event", quake), secret="on")
    assert "Quake" not in player.get(campaign_fixture.build_url("campaigns:table")).text


def test_a_secret_towns_trade_is_secret_in_its_neighbours_stat_block(
    downtime_driver, campaign_fixture, player
):
    ford = campaign_fixture.create_community("Ford", standing="neighbour")
    downtime_driver.update_row(downtime_driver.town, secret=True)
    downtime_driver.resolve_event(downtime_driver.open_event("trade", neighbour_id=ford.pk), "Trade flows")
    assert "Trade" not in player.get(campaign_fixture.build_url("communities:detail", ford)).text


def test_a_secret_loss_that_the_floor_absorbs_leaves_no_trace(downtime_driver, campaign_fixture):
    downtime_driver.update_row(downtime_driver.town, base_rank=1)
    downtime_driver.open_event("banditry")
    before = downtime_driver.get_stat_block().rank.public_lines
    downtime_driver.open_event("assassination", secret=True)
    assert downtime_driver.get_stat_block().rank.public_lines == before


def test_a_card_words_a_fall_as_a_sentence(downtime_driver, campaign_fixture, gm):
    downtime_driver.open_event("quake")
    text = get_page_text(gm.get(campaign_fixture.build_url("downtime:events")))
    assert "Result: the community is displaced." in text


def test_an_open_event_cannot_be_given_a_cause_that_needs_another_stage(
    downtime_driver, campaign_fixture, gm
):
    leak = downtime_driver.open_event("leak", 0)
    response = submit_form(gm, campaign_fixture.build_url("downtime:event", leak), cause=2)
    assert list(response.context["form"].errors) == ["cause"]
    submit_form(gm, campaign_fixture.build_url("downtime:event", leak), cause=1)
    assert campaign_fixture.reload_row(leak).cause == 1


def test_a_shortage_resumes_when_a_displaced_town_is_rebuilt(downtime_driver, campaign_fixture, gm):
    downtime_driver.open_event("water_depletion")
    downtime_driver.resolve_event(downtime_driver.open_event("quake"), "The town is levelled")
    downtime_driver.advance_time()
    assert downtime_driver.get_stat_values()[0] == 2
    gm.post(campaign_fixture.build_url("communities:rebuild", downtime_driver.town))
    assert "Rank falls in 18 days" in get_page_text(gm.get(campaign_fixture.build_url("downtime:events")))
    downtime_driver.advance_time(18, "day")
    assert downtime_driver.get_stat_values()[0] == 1


def test_a_stock_entry_is_hidden_with_the_event_that_it_names(downtime_driver, campaign_fixture):
    downtime_driver.create_pc()
    own = campaign_fixture.add(CustomEvent(name="Windfall", text="Io falls.", effects=[["io", 3]]))
    event = downtime_driver.open_event(own.key)
    assert (
        campaign_fixture.load_game(campaign_fixture.player).query_history(StockEntry).get().reason
        == "Windfall"
    )
    downtime_driver.update_row(event, secret=True)
    assert (
        not campaign_fixture.load_game(campaign_fixture.player)
        .query_history(StockEntry)
        .filter(reason="Windfall")
        .exists()
    )


@pytest.mark.parametrize("kind", ["banditry", "coup", "mechs", "great_fire", "quake", "flood"])
def test_losing_its_fight_leaves_an_event_open(downtime_driver, campaign_fixture, gm, kind):
    event = downtime_driver.open_event(kind)
    submit_form(gm, campaign_fixture.build_url("downtime:fight", event), level=9)
    play_and_close_conflict(campaign_fixture)
    assert campaign_fixture.reload_row(downtime_driver.town).fate
    assert downtime_driver.list_rows(Event) == [event]
    assert (
        "The event stays open until you end it." in gm.get(campaign_fixture.build_url("downtime:events")).text
    )
