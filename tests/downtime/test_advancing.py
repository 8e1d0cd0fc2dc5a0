import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from campaigns.models import ChronicleEntry
from communities.models import Area, Resident, Structure
from downtime import tasks
from downtime.models import Halt, Schedule, Task
from downtime.presenters.outlook import build_outlook
from downtime.rules import recurrence
from downtime.task_queue import queue_commands
from downtime.time import scheduled_advance
from tests.downtime.driver import DowntimeDriver
from tests.fixtures import count_uncached_queries, parse_form_data, submit_form

LISBON = ZoneInfo("Europe/Lisbon")


def get_preview(campaign_fixture, gm, amount=1, unit="month"):
    return gm.get(campaign_fixture.build_url("downtime:advance"), {"amount": amount, "unit": unit})


def test_a_second_tab_is_told_that_the_month_has_passed(downtime_driver, campaign_fixture, gm):
    first, second = (
        parse_form_data(get_preview(campaign_fixture, gm)),
        parse_form_data(get_preview(campaign_fixture, gm)),
    )
    gm.post(campaign_fixture.build_url("downtime:confirm"), first)
    assert (
        "has moved already"
        in gm.post(campaign_fixture.build_url("downtime:confirm"), second, follow=True).text
    )
    assert campaign_fixture.load_game().today == 31


def test_a_changed_result_gets_a_new_preview(downtime_driver, campaign_fixture, gm):
    form = parse_form_data(get_preview(campaign_fixture, gm))
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "happiness")
    text = gm.post(campaign_fixture.build_url("downtime:confirm"), form, follow=True).text
    assert ("This is the new one" in text, "+1 health" in text, campaign_fixture.load_game().today) == (
        True,
        True,
        0,
    )


def test_four_days_from_the_last_of_the_year_is_new_years_day(downtime_driver, campaign_fixture):
    downtime_driver.advance_time(309, "day")
    assert campaign_fixture.load_game().date == "Month 10, day 31, year 1"
    downtime_driver.advance_time(4, "day")
    assert campaign_fixture.load_game().date == "Month 1, day 1, year 2"


@pytest.mark.parametrize(("amount", "unit"), [(0, "month"), (11, "year"), ("x", "day"), (1, "age")])
def test_a_bad_span_is_refused(downtime_driver, campaign_fixture, gm, amount, unit):
    assert "Confirm" not in get_preview(campaign_fixture, gm, amount, unit).text


def test_requeueing_does_not_change_a_roll(campaign_fixture, gm):
    downtime_driver = DowntimeDriver(campaign_fixture)
    pc, rolls = downtime_driver.create_pc(), []
    for _ in range(2):
        task = downtime_driver.enqueue_task(pc, "stores", supply="food")
        rolls.append(get_preview(campaign_fixture, gm).context["passage"].rolls)
        downtime_driver.run_service(queue_commands.cancel_task, task.pk)
    assert rolls[0] == rolls[1] != []


@pytest.fixture
def overdue_run_time(downtime_driver, campaign_fixture, gm):
    """The time at which a weekly schedule fell due, three weeks ago."""
    submit_form(gm, campaign_fixture.build_url("downtime:schedule"), zone="Europe/Lisbon")
    Schedule.objects.update(next_run=timezone.now() - timedelta(weeks=3))
    return Schedule.objects.get().next_run


def test_after_an_outage_the_schedule_advances_once(campaign_fixture, overdue_run_time):
    for _ in range(2):
        scheduled_advance.run_due_advance(campaign_fixture.campaign.pk, overdue_run_time)
    local = Schedule.objects.get().next_run.astimezone(LISBON)
    assert (
        campaign_fixture.load_game().today,
        local.weekday(),
        local.hour,
        scheduled_advance.get_due_schedules().count(),
    ) == (31, 6, 18, 0)


def test_undoing_a_scheduled_month_pauses_and_a_redelivery_does_nothing(
    campaign_fixture, gm, overdue_run_time
):
    scheduled_advance.run_due_advance(campaign_fixture.campaign.pk, overdue_run_time)
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert Schedule.objects.get().paused
    gm.post(campaign_fixture.build_url("downtime:resume"))
    scheduled_advance.run_due_advance(campaign_fixture.campaign.pk, overdue_run_time)
    assert campaign_fixture.load_game().today == 0


def test_a_gm_who_gets_there_first_has_made_the_scheduled_run(campaign_fixture, gm, overdue_run_time):
    gm.post(
        campaign_fixture.build_url("downtime:confirm"), parse_form_data(get_preview(campaign_fixture, gm))
    )
    scheduled_advance.run_due_advance(campaign_fixture.campaign.pk, overdue_run_time)
    assert campaign_fixture.load_game().today == 31


def set_clock(monkeypatch, now):
    monkeypatch.setattr(timezone, "now", lambda: now)


@pytest.mark.parametrize("is_saved_while_ahead", [False, True])
def test_a_schedule_recovers_from_a_clock_that_was_a_year_ahead(
    campaign_fixture, overdue_run_time, monkeypatch, is_saved_while_ahead
):
    set_clock(monkeypatch, datetime(2041, 1, 9, tzinfo=UTC))
    scheduled_advance.run_due_advance(campaign_fixture.campaign.pk, overdue_run_time)
    if is_saved_while_ahead:
        scheduled_advance.start_schedule(Schedule.objects.get())
    set_clock(monkeypatch, datetime(2040, 1, 9, tzinfo=UTC))
    tasks.enqueue_due_advances()
    # 9 January 2040 is a Monday, and Lisbon is on UTC in winter.
    assert Schedule.objects.get().next_run == datetime(2040, 1, 15, 18, tzinfo=UTC)
    assert campaign_fixture.load_game().today == 31


@pytest.mark.parametrize("interval_days", [1, 7, 28])
def test_a_clock_that_goes_back_an_hour_does_not_repeat_a_run(
    downtime_driver, campaign_fixture, gm, monkeypatch, interval_days
):
    submit_form(gm, campaign_fixture.build_url("downtime:schedule"), every=interval_days)
    due_at = Schedule.objects.get().next_run
    set_clock(monkeypatch, due_at)
    scheduled_advance.run_due_advance(campaign_fixture.campaign.pk, due_at)
    set_clock(monkeypatch, due_at - timedelta(hours=1))
    tasks.enqueue_due_advances()
    assert Schedule.objects.get().next_run == due_at + timedelta(days=interval_days)


def test_the_next_run_is_shown_in_the_schedules_time_zone(downtime_driver, campaign_fixture, gm, monkeypatch):
    # It is Saturday 2 January, 22:00, in Los Angeles.
    set_clock(monkeypatch, datetime(2027, 1, 3, 6, tzinfo=UTC))
    submit_form(gm, campaign_fixture.build_url("downtime:schedule"), zone="America/Los_Angeles")
    desk = gm.get(campaign_fixture.build_url("campaigns:home")).text
    assert "The first run is on 3 January at 18:00, America/Los_Angeles." in desk
    assert "on 3 January, 18:00 PST." in desk


def test_the_schedule_pauses_before_an_end_and_the_desk_offers_the_rest(
    downtime_driver, campaign_fixture, gm, overdue_run_time
):
    downtime_driver.open_event("water_depletion")
    scheduled_advance.run_due_advance(campaign_fixture.campaign.pk, overdue_run_time)
    assert Schedule.objects.get().paused == "The clock stopped early on Month 1, day 24, year 1."
    desk = gm.get(campaign_fixture.build_url("campaigns:home")).text
    assert "unless something is done: Thawl withers" in desk
    assert "Run the remaining 8 days" in desk
    assert len(downtime_driver.list_rows(Halt)) == 1


@pytest.mark.parametrize(
    ("now", "at", "expected"),
    [
        (datetime(2027, 3, 21, 18, tzinfo=UTC), time(18), datetime(2027, 3, 28, 17, tzinfo=UTC)),
        (datetime(2027, 3, 22, tzinfo=UTC), time(1, 30), datetime(2027, 3, 28, 1, 30, tzinfo=UTC)),
        (datetime(2027, 10, 31, 0, 30, tzinfo=UTC), time(1, 30), datetime(2027, 11, 7, 1, 30, tzinfo=UTC)),
    ],
    ids=["summer time", "a skipped hour", "a repeated hour"],
)
def test_the_schedule_follows_the_local_clock(now, at, expected):
    assert recurrence.compute_next_run(now, date(2027, 1, 3), 7, at, LISBON) == expected


def test_the_outlook_names_caps_lapses_and_ends_and_changes_nothing(downtime_driver, campaign_fixture):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "experience", repeat=True)
    downtime_driver.open_event("food_depletion")
    before, seen = campaign_fixture.read_rows(), build_outlook(campaign_fixture.load_game())
    assert [(line.day, line.icon) for line in seen.warnings] == [(37, "skull"), (62, "pause")]
    assert campaign_fixture.read_rows() == before


def test_the_outlook_gives_no_roll_and_no_secret_away(downtime_driver, campaign_fixture, player, gm):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "discover")
    downtime_driver.enqueue_task(downtime_driver.create_pc("Brack"), "stores", supply="food")
    downtime_driver.open_event("water_depletion", secret=True)
    downtime_driver.faces = [3]
    text = player.get(campaign_fixture.build_url("downtime:outlook")).text
    assert "30% chance" in text
    assert not any(word in text for word in ("days of food", "Water", "withers"))
    assert "Thawl withers" in gm.get(campaign_fixture.build_url("downtime:outlook")).text
    assert downtime_driver.faces == [3]


def test_the_chronicle_is_searchable_and_takes_the_gms_entries(downtime_driver, campaign_fixture, gm, player):
    submit_form(gm, campaign_fixture.build_url("downtime:new_entry"), text="The tower sang <b>")
    submit_form(gm, campaign_fixture.build_url("downtime:new_entry"), text="The tower lied", secret="on")
    downtime_driver.advance_time(2)
    text = player.get(campaign_fixture.build_url("downtime:chronicle"), {"q": "TOWER"}).text
    assert ("sang &lt;b&gt;" in text, "lied" in text) == (True, False)
    submit_form(
        gm, campaign_fixture.build_url("downtime:entry", ChronicleEntry.objects.get(secret=True)), secret=""
    )
    text = player.get(campaign_fixture.build_url("downtime:chronicle")).text
    assert ("lied" in text, re.search(r"Health\s+6\s*</span>", text) is not None) == (True, True)


def test_a_returning_player_sees_what_happened_until_they_have_read_it(
    downtime_driver, campaign_fixture, player
):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "happiness")
    downtime_driver.advance_time()
    assert "finishes Enhance" in player.get(campaign_fixture.build_url("campaigns:home")).text
    player.post(campaign_fixture.build_url("downtime:caught_up", campaign_fixture.campaign.revision))
    assert "finishes Enhance" not in player.get(campaign_fixture.build_url("campaigns:home")).text


def test_query_counts_do_not_grow_with_rows(downtime_driver, campaign_fixture, gm):
    def add_rows():
        for kind in ("scavenge", "discover"):
            downtime_driver.enqueue_task(downtime_driver.create_pc(), kind, repeat=True)
        for model in (Structure, Resident, Area):
            campaign_fixture.add(model(community=downtime_driver.town, name="More"))
        downtime_driver.open_event("visitor")
        downtime_driver.advance_time(2)
        downtime_driver.open_event("vermin")

    def count_queries():
        names = (
            "campaigns:home",
            "campaigns:table",
            "downtime:tasks",
            "downtime:events",
            "downtime:chronicle",
        )
        for url in (
            *map(campaign_fixture.build_url, names),
            campaign_fixture.build_url("communities:detail", downtime_driver.town),
        ):
            yield count_uncached_queries(gm, url)

    add_rows()
    baseline_counts = list(count_queries())
    for _ in range(2):
        add_rows()
    assert len(downtime_driver.list_rows(Task)) == 6
    assert all(now <= before for now, before in zip(count_queries(), baseline_counts, strict=True))
