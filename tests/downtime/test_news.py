"""The unread chronicle entries on a player's home page."""

from downtime.presenters.chronicle import build_news
from tests.downtime.driver import get_page_text


def test_news_leads_home_with_the_players_own_newest_results(downtime_driver, campaign_fixture, player):
    # One name inside another is still somebody else's.
    other = downtime_driver.create_pc("Kettanor", player_id=None)
    downtime_driver.enqueue_task(other, "happiness", repeat=True)
    downtime_driver.enqueue_task(other, "maintenance", repeat=True)
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", supply="food", repeat=True)
    downtime_driver.faces = [2, 5]
    downtime_driver.advance_time(2)
    unread = build_news(campaign_fixture.load_game(campaign_fixture.player))
    assert [(line.day, line.text) for line in unread.headlines] == [
        (62, "Ketta finishes Build Up Stores: 5 days of food."),
        (62, "Kettanor finishes Enhance Community Happiness: +1 health."),
        (62, "Kettanor finishes General Maintenance: +1 infrastructure."),
    ]
    assert [line.day for line in unread.rest] == [31, 31, 31]
    text = get_page_text(player.get(campaign_fixture.build_url("campaigns:home")))
    assert text.index("Month 3, day 1, year 1 Ketta finishes") < text.index("Ketta's tasks")


def test_an_end_is_never_folded_away(downtime_driver, campaign_fixture):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "prospect", repeat=True)
    downtime_driver.open_event("water_depletion")
    downtime_driver.advance_time()
    downtime_driver.advance_time(4)
    assert "Thawl withers." in [
        line.text for line in build_news(campaign_fixture.load_game(campaign_fixture.player)).headlines
    ]


def test_news_runs_newest_first_even_when_the_players_own_result_is_older(downtime_driver, campaign_fixture):
    other = downtime_driver.create_pc("Brack", player_id=None)
    downtime_driver.enqueue_task(other, "happiness", repeat=True)
    downtime_driver.enqueue_task(other, "maintenance", repeat=True)
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", supply="food")
    downtime_driver.advance_time(3)
    unread = build_news(campaign_fixture.load_game(campaign_fixture.player))
    assert [line.day for line in unread.headlines + unread.rest] == [93, 93, 62, 62, 31, 31, 31]
    assert unread.headlines[-1].text == "Ketta finishes Build Up Stores: 6 days of food."


def test_a_result_names_the_parts_that_come_with_iotum(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "prospect")
    # Two of io, at level 1, and two of apt clay, at level 3.
    downtime_driver.faces = [1, 25, 1, 25]
    [line] = downtime_driver.advance_time().chronicle_entries
    assert line.text == "Ketta finishes Prospect for Iotum: 2 io, 2 apt clay and 8 parts."
    assert downtime_driver.get_stock(pc) == {"io": 2, "apt_clay": 2, "parts": 8}
