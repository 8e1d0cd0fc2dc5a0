"""Countdowns and shortages. The town is rank 2."""

import pytest

from communities.models import Modifier
from downtime.models import Event
from downtime.presenters.outlook import build_outlook
from downtime.rules import house_rules
from downtime.time import forecast, simulation
from tests.downtime.driver import get_page_text
from tests.fixtures import submit_form


@pytest.fixture
def read_cards(campaign_fixture, player):
    return lambda client=player: get_page_text(client.get(campaign_fixture.build_url("downtime:events")))


def test_two_stored_shortages_of_one_supply_share_the_stores(downtime_driver, campaign_fixture, gm, player):
    """An earlier release could open both. They use up 10 days of water in 5."""
    downtime_driver.update_row(downtime_driver.town, water_days=10)
    downtime_driver.open_event("water_depletion")
    campaign_fixture.add(
        Event(
            community_id=downtime_driver.town.pk, kind="water_depletion", name="Thirst", draft=False, due=18
        )
    )
    for client, name in ((gm, "campaigns:home"), (player, "campaigns:home"), (player, "campaigns:table")):
        assert (
            get_page_text(client.get(campaign_fixture.build_url(name))).count("Thawl withers in 23 days") == 2
        )
    assert downtime_driver.advance_time().until == 22


def test_food_and_water_shortages_add_up(downtime_driver, read_cards):
    # Thirst strikes on days 28, 34 and 40, and hunger on days 33 and 39.
    downtime_driver.update_row(downtime_driver.town, base_rank=4, water_days=10, food_days=2)
    downtime_driver.open_event("water_depletion")
    downtime_driver.open_event("food_depletion")
    assert "Rank falls in 28 days Thawl withers in 39 days" in read_cards()
    assert "Rank falls in 33 days Thawl withers in 39 days" in read_cards()
    assert downtime_driver.advance_time(2).until == 38


@pytest.mark.parametrize("accepts_drafts", [0, 1])
def test_a_second_roll_of_a_shortage_is_a_quiet_month(downtime_driver, accepts_drafts):
    downtime_driver.update_row(downtime_driver.town, water_days=500, food_days=500)
    downtime_driver.set_house_rule(house_rules.CADENCE, int(house_rules.Cadence.MONTHLY))
    downtime_driver.set_house_rule(house_rules.AUTO_ACCEPT, accepts_drafts)
    downtime_driver.faces = [1, 1, 2, 4, 1]
    downtime_driver.advance_time(3)
    assert [event.kind for event in downtime_driver.list_rows(Event)] == ["water_depletion", "food_depletion"]


def test_a_second_shortage_cannot_be_drafted_or_accepted(downtime_driver, campaign_fixture, gm, read_cards):
    submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind="water_depletion")
    downtime_driver.open_event("water_depletion")
    reason = "Thawl is short of water already"
    assert (
        reason
        in submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind="water_depletion").text
    )
    gm.post(campaign_fixture.build_url("downtime:accept", downtime_driver.list_rows(Event)[0]))
    assert [event.draft for event in downtime_driver.list_rows(Event)] == [True, False]
    assert f"{reason}, and has one such shortage at a time. Reroll" in read_cards(gm)


def test_a_countdown_counts_a_bonus_that_runs_out(downtime_driver, campaign_fixture, read_cards):
    campaign_fixture.add(
        Modifier(community_id=downtime_driver.town.pk, label="Aid", stat="rank", amount=3, expires=20)
    )
    downtime_driver.open_event("water_depletion")
    assert "Thawl withers in 24 days" in read_cards()


def test_a_countdown_gives_way_to_relief_work(downtime_driver, read_cards):
    quake = downtime_driver.open_event("quake")
    downtime_driver.resolve_event(quake, "Braced in time")
    assert "The townsfolk finish the repairs in 186 days" in read_cards()
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "relief", event=quake)
    assert "Relief Work is done in 31 days" in read_cards()


def test_a_countdown_gives_no_roll_for_stores_away(downtime_driver, read_cards):
    downtime_driver.update_row(downtime_driver.town, food_days=5)
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", supply="food")
    downtime_driver.open_event("food_depletion")
    # A month, 5 stored days and the lowest roll, although the real die shows 6.
    assert "Rank falls in 37 days at the soonest" in read_cards()


def test_a_players_forecast_counts_a_secret_bonus_but_not_its_expiry(
    downtime_driver, campaign_fixture, gm, read_cards
):
    campaign_fixture.add(
        Modifier(community_id=downtime_driver.town.pk, label="Pact", stat="rank", expires=9, secret=True)
    )
    downtime_driver.open_event("water_depletion")
    assert "Thawl withers in 24 days" in read_cards(gm)
    assert "Thawl withers in 30 days" in read_cards()
    seen = build_outlook(campaign_fixture.load_game(campaign_fixture.player))
    assert seen.warnings[0].day == 30
    assert not any("Pact" in line.text or "Other" in line.text for _, lines in seen.days for line in lines)


def test_a_draft_shows_what_it_would_really_take(downtime_driver, campaign_fixture, gm, read_cards):
    downtime_driver.update_row(downtime_driver.town, base_rank=1, population=40)
    submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind="lethal_accident")
    assert "−1 personRank stays at 1" in read_cards(gm)
    assert campaign_fixture.reload_row(downtime_driver.town).population == 40


def test_the_days_are_simulated_once_for_each_revision_and_audience(
    downtime_driver, campaign_fixture, monkeypatch
):
    downtime_driver.open_event("water_depletion")
    runs, iter_days = [], simulation.iter_days
    monkeypatch.setattr(simulation, "iter_days", lambda game: runs.append(game.is_gm) or iter_days(game))
    for _ in range(2):
        for member in (campaign_fixture.gm, campaign_fixture.player) * 2:
            forecast.get_forecast(campaign_fixture.load_game(member))
        downtime_driver.create_pc()
    assert runs == [True, False, True, False]


def test_a_timer_that_is_years_away_has_a_true_countdown(downtime_driver, read_cards):
    works = downtime_driver.open_event("resources")
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "relief", event=works)
    downtime_driver.advance_time(6)
    assert "They can expand in 939 days" in read_cards()
    downtime_driver.advance_time(938, "day")
    assert "They can expand in 1 day" in read_cards()
    downtime_driver.advance_time(1, "day")
    assert "The works could grow." in read_cards()
