"""Advice on needs, warnings before queueing, and blocked messages. The town is rank 2."""

import pytest

from downtime.models import Task
from downtime.task_queue import queue_commands
from tests.downtime.driver import get_page_text
from tests.fixtures import parse_form_data, submit_form


@pytest.fixture
def read_home_page(campaign_fixture, player):
    return lambda: get_page_text(player.get(campaign_fixture.build_url("campaigns:home")))


@pytest.fixture
def read_task_form(campaign_fixture, player):
    return lambda pc, kind: get_page_text(player.get(campaign_fixture.build_url("downtime:queue", pc, kind)))


def test_a_need_without_a_task_is_said_to_be_settled_in_play(downtime_driver, read_home_page):
    downtime_driver.create_pc()
    downtime_driver.open_event("resources")
    assert "settled in play" not in read_home_page()
    downtime_driver.open_event("vermin")
    assert "This is settled in play, not by a task: tell your GM what you do." in read_home_page()


def test_a_shortage_offers_stores_only_if_they_would_come_in_time(
    downtime_driver, campaign_fixture, player, read_home_page
):
    pc = downtime_driver.create_pc()
    downtime_driver.open_event("water_depletion")
    assert (
        "too late: in 31 days at the soonest. As things stand, Thawl withers in 24 days." in read_home_page()
    )
    assert "Store up water" not in read_home_page()
    # Work pays out before the day's countdowns, so the last day is in time.
    downtime_driver.update_row(downtime_driver.town, water_days=7)
    assert "Each day of water in store buys a day. Store up water" in read_home_page()
    url = campaign_fixture.build_url("downtime:queue", pc, "stores")
    assert parse_form_data(player.get(url))["supply"] == ["water"]
    submit_form(player, url)
    assert "Store up water" not in read_home_page()
    assert not downtime_driver.advance_time().halt


def test_work_for_a_town_that_would_be_gone_is_warned_of(downtime_driver, read_task_form):
    pc = downtime_driver.create_pc()
    downtime_driver.open_event("falling_star", cause=1)
    assert "As things stand, Thawl is razed in 18 days." in read_task_form(pc, "happiness")
    assert "too late" not in read_task_form(pc, "experience")


def test_two_shortages_add_up(downtime_driver, read_task_form):
    pc = downtime_driver.create_pc(type="glaive")
    downtime_driver.update_row(downtime_driver.town, base_rank=5)
    downtime_driver.open_event("water_depletion")
    downtime_driver.open_event("food_depletion")
    # Thirst strikes on days 18, 24, 30 and 36, and hunger on day 31.
    assert "in 62 days at the soonest. As things stand, Thawl withers in 36 days." in read_task_form(
        pc, "defenders"
    )
    assert downtime_driver.advance_time(2).until + 1 == 36


def test_the_wait_for_a_slot_counts_towards_being_late(downtime_driver, read_task_form):
    pc = downtime_driver.create_pc()
    downtime_driver.open_event("food_depletion")
    assert "too late" not in read_task_form(pc, "stores")
    downtime_driver.enqueue_task(pc, "happiness")
    downtime_driver.enqueue_task(pc, "maintenance")
    assert "in 62 days at the soonest. As things stand, Thawl withers in 37 days." in read_task_form(
        pc, "stores"
    )


def test_relief_work_that_would_be_overtaken_is_warned_of(downtime_driver, read_task_form):
    pc = downtime_driver.create_pc()
    downtime_driver.resolve_event(downtime_driver.open_event("quake"), "Braced in time")
    downtime_driver.advance_time(5)
    assert "too late" not in read_task_form(pc, "relief")
    downtime_driver.advance_time(1, "day")
    assert "As things stand, Quake is over in 30 days." in read_task_form(pc, "relief")


def test_a_secret_shortage_shows_in_no_warning(downtime_driver, campaign_fixture, player, read_task_form):
    pc = downtime_driver.create_pc()
    downtime_driver.open_event("water_depletion", secret=True)
    assert "too late" not in read_task_form(pc, "stores")
    assert parse_form_data(player.get(campaign_fixture.build_url("downtime:queue", pc, "stores")))[
        "supply"
    ] == ["food"]


def test_a_duplicate_is_warned_of_and_says_why_it_waits(downtime_driver, read_home_page, read_task_form):
    pc = downtime_driver.create_pc()
    first = downtime_driver.enqueue_task(pc, "stores", repeat=True)
    reason = "Ketta can run only one of these at a time. The other repeats, so this waits until it stops."
    assert reason in read_task_form(pc, "stores")
    downtime_driver.enqueue_task(pc, "stores")
    assert reason in read_home_page()
    downtime_driver.run_service(queue_commands.set_repeat, first.pk, repeat=False)
    assert "The other has to end first." in read_home_page()


def test_a_duplicate_of_a_waiting_task_is_warned_of(downtime_driver, read_task_form):
    pc = downtime_driver.create_pc()
    for kind in ("happiness", "maintenance", "stores"):
        downtime_driver.enqueue_task(pc, kind)
    assert "Ketta has this queued already" in read_task_form(pc, "stores")


def test_a_turn_that_would_never_come_is_warned_of(downtime_driver, read_home_page, read_task_form):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "happiness", repeat=True)
    stores = downtime_driver.enqueue_task(pc, "stores")
    assert "The slots are full, so this waits its turn." in read_task_form(pc, "experience")
    downtime_driver.run_service(queue_commands.set_repeat, stores.pk, repeat=True)
    assert "Every slot holds a task that repeats" in read_task_form(pc, "experience")
    downtime_driver.enqueue_task(pc, "experience")
    assert "Every slot holds a task that repeats" in read_home_page()


def test_a_pc_who_is_away_is_warned(downtime_driver, read_task_form):
    assert "Ketta is away from the community. This waits" in read_task_form(
        downtime_driver.create_pc(present=False), "stores"
    )


def test_leave_is_warned_of_and_can_be_refused(
    downtime_driver, campaign_fixture, gm, player, read_home_page, read_task_form
):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "prospect")
    reason = "This and Prospect for Iotum are done in different places, so both at once need the GM's leave."
    assert reason in read_task_form(pc, "stores")
    stores = downtime_driver.enqueue_task(pc, "stores", supply="food")
    assert "Ketta: Build Up Stores (Food)" in get_page_text(
        gm.get(campaign_fixture.build_url("campaigns:home"))
    )
    assert player.post(campaign_fixture.build_url("downtime:refuse_leave", stores)).status_code == 403
    gm.post(campaign_fixture.build_url("downtime:refuse_leave", stores))
    assert "Allow both" not in get_page_text(gm.get(campaign_fixture.build_url("campaigns:home")))
    assert (
        "The GM has refused both at once, so this waits until Prospect for Iotum stops." in read_home_page()
    )
    downtime_driver.advance_time()
    assert [
        (task.kind, task.state, task.concurrency_refused) for task in downtime_driver.list_rows(Task)
    ] == [("stores", "running", False)]
    assert (
        "no longer needs your leave"
        in gm.post(campaign_fixture.build_url("downtime:refuse_leave", stores), follow=True).text
    )


def test_the_leave_message_holds_when_the_running_task_is_the_one_at_home(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "stores", supply="food")
    message = downtime_driver.enqueue_task(pc, "prospect").blocked_message
    assert message.startswith("This and Build Up Stores are done in different places")


def test_leave_is_not_asked_for_a_task_that_could_not_run_anyway(downtime_driver, campaign_fixture, gm):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "prospect")
    downtime_driver.enqueue_task(pc, "stores")
    downtime_driver.update_row(pc, present=False)
    assert "Allow both" not in gm.get(campaign_fixture.build_url("campaigns:home")).text
