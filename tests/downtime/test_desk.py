"""What the desk and the preview tell a GM. The town is rank 2, so thirst ends it in 24 days."""

import pytest

from campaigns.models import ChronicleEntry
from characters.models import Ability
from communities.models import Modifier, Structure
from communities.rules.structures import Condition, Kind
from downtime.models import Event, Halt
from downtime.rules import house_rules
from downtime.task_queue import queue_commands
from morale import RULE_SET as MORALE
from morale.models import Circumstance, Group
from tests.downtime.driver import get_page_text
from tests.fixtures import submit_form


@pytest.fixture
def read_desk(campaign_fixture, gm):
    return lambda: get_page_text(gm.get(campaign_fixture.build_url("campaigns:home")))


@pytest.fixture
def read_preview(campaign_fixture, gm):
    return lambda days: get_page_text(
        gm.get(campaign_fixture.build_url("downtime:advance"), {"amount": days, "unit": "day"})
    )


@pytest.mark.parametrize("remedy", ["resolved", "stores", "rank"])
def test_the_warning_of_an_end_lasts_only_as_long_as_the_danger(
    downtime_driver, campaign_fixture, gm, read_desk, remedy
):
    drought = downtime_driver.open_event("water_depletion")
    downtime_driver.advance_time()
    assert "Tomorrow, unless something is done: Thawl withers." in read_desk()
    if remedy == "resolved":
        downtime_driver.resolve_event(drought, "Water flows again")
    else:
        downtime_driver.update_row(
            downtime_driver.town, **{"water_days": 3} if remedy == "stores" else {"base_rank": 3}
        )
    assert "danger has passed. Run the remaining 8 days" in read_desk()
    assert "Tomorrow, unless" not in read_desk()
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert "Tomorrow, unless something is done: Thawl withers." in read_desk()


def get_advance_panel_html(campaign_fixture, gm):
    return (
        gm.get(campaign_fixture.build_url("campaigns:home"))
        .text.split('id="advance"')[1]
        .split("</section>")[0]
    )


@pytest.mark.parametrize(
    ("kind", "cause", "way"),
    [("water_depletion", 0, "Water flows again"), ("falling_star", 1, "Its path is turned")],
)
def test_the_stopped_clock_names_its_cause_and_leads_with_the_way_out(
    downtime_driver, campaign_fixture, gm, kind, cause, way
):
    bystanders = [downtime_driver.open_event("vermin"), downtime_driver.open_event("sterility")]
    event = downtime_driver.open_event(kind, cause)
    downtime_driver.advance_time()
    text = get_advance_panel_html(campaign_fixture, gm)
    assert f'<a href="#event-{event.pk}">{event} in Thawl</a>' in text
    assert not any(other.name in text for other in bystanders)
    assert text.count("primary") == 1
    assert way in text.split("primary")[1].split("</button>")[0]
    assert ("Add water to the stores" in text) == (kind == "water_depletion")
    gm.post(campaign_fixture.build_url("downtime:resolve", event), {"way": way})
    assert (
        "Advance a month" in get_advance_panel_html(campaign_fixture, gm).split("primary")[1].split("</a>")[0]
    )


def test_an_end_with_no_event_behind_it_leads_to_the_community(downtime_driver, campaign_fixture, gm):
    campaign_fixture.add(
        Modifier(community=downtime_driver.town, label="Aid", stat="rank", amount=1, expires=5)
    )
    downtime_driver.update_row(downtime_driver.town, base_rank=0)
    downtime_driver.advance_time()
    assert (
        f'{campaign_fixture.build_url("communities:detail", downtime_driver.town)}">See to Thawl'
        in get_advance_panel_html(campaign_fixture, gm)
    )


def test_a_group_that_would_dissolve_is_linked(downtime_driver, campaign_fixture, gm):
    downtime_driver.run_service(lambda game: game.world.rule_sets.append(MORALE))
    group = campaign_fixture.add(Group(name="The camp", cohort=20, failures=2))
    campaign_fixture.add(Circumstance(group_id=group.pk, label="Plague", amount=-30, lasting=True))
    downtime_driver.faces = [1, 2] * 100
    assert "The camp dissolves" in downtime_driver.advance_time().halt
    assert f'{campaign_fixture.build_url("morale:group", group)}">See to The camp' in get_advance_panel_html(
        campaign_fixture, gm
    )


def test_the_gm_and_the_players_read_the_same_deadline(downtime_driver, campaign_fixture, player, read_desk):
    downtime_driver.open_event("water_depletion")
    for text in (read_desk(), get_page_text(player.get(campaign_fixture.build_url("campaigns:table")))):
        assert "Rank falls in 18 days Thawl withers in 24 days" in text
    # Hunger takes a rank on day 31, and thirst on days 18, 24, 30 and 36.
    downtime_driver.update_row(downtime_driver.town, base_rank=4)
    downtime_driver.open_event("food_depletion", secret=True)
    assert read_desk().count("Thawl withers in 31 days") == 2
    assert "Thawl withers in 36 days" in get_page_text(
        player.get(campaign_fixture.build_url("campaigns:table"))
    )


def test_a_stop_for_a_conflict_is_not_reported_once_that_is_over(
    downtime_driver, campaign_fixture, read_desk
):
    campaign_fixture.add(Halt(reason="The raid is still being fought.", target=31))
    assert "The clock can go on. Nothing holds it now. Run the remaining 31 days" in read_desk()
    assert "raid" not in read_desk()


def test_the_preview_that_ends_a_town_says_so_first(downtime_driver, campaign_fixture, read_preview):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "happiness")
    downtime_driver.open_event("water_depletion")
    assert "if you confirm" not in read_preview(31)
    downtime_driver.advance_time()
    assert "Thawl withers. That is on Month 1, day 25, year 1, if you confirm. Go back" in read_preview(8)
    chronicle_text = [line.text for line in downtime_driver.advance_time(8, "day").chronicle_entries]
    assert chronicle_text == [
        "Water Depletion in Thawl goes on. −1 rank.",
        "Thawl withers.",
        "Water Depletion ends with Thawl.",
        "Ketta's Enhance Community Happiness waits. Thawl has fallen.",
    ]
    assert [
        line.text for line in campaign_fixture.load_game().query_history(ChronicleEntry)[:4]
    ] == chronicle_text[::-1]


def test_the_preview_names_what_is_unattended(downtime_driver, campaign_fixture, gm, read_preview):
    busy = downtime_driver.create_pc("Brack")
    downtime_driver.enqueue_task(busy, "prospect")
    downtime_driver.open_event("visitor")
    assert (
        'id="unattended"'
        not in gm.get(campaign_fixture.build_url("downtime:advance"), {"amount": 1, "unit": "day"}).text
    )
    downtime_driver.create_pc("Tavi")
    downtime_driver.open_event("great_fire")
    downtime_driver.enqueue_task(busy, "stores")
    submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind="theft")
    assert (
        "Unresolved: Great Fire in Thawl.Population does not grow in Thawl while a need is open."
        "Not accepted, so without effect: Theft."
        "Waiting for you: 1 request.Nothing running for Tavi."
    ) in read_preview(31)


def test_an_open_event_says_how_its_ways_out_differ(downtime_driver, read_desk):
    downtime_driver.update_row(downtime_driver.town, base_rank=3)
    downtime_driver.open_event("water_depletion")
    downtime_driver.open_event("lethal_accident")
    downtime_driver.open_event("great_fire")
    downtime_driver.advance_time(18, "day")
    text = read_desk()
    assert "Water flows again: ends the event, cancels its −1 rank and stops the countdown." in text
    assert text.count("What the countdown does to the stats is undone when the event ends.") == 1
    assert "The site is made safe: the event goes on. The danger is over." in text
    assert "Put out quickly: ends the event. Result: −4 infrastructure for 3 months." in text
    assert "End it: ends the event. The chronicle says only that it is over." in text


def test_drafts_are_dated_and_lead_to_the_pace(downtime_driver, campaign_fixture, gm, player, read_desk):
    downtime_driver.set_house_rule(house_rules.CADENCE, int(house_rules.Cadence.MONTHLY))
    downtime_driver.advance_time(2)
    assert all(f"drawn on Month {month}, day 1, year 1" in read_desk() for month in (2, 3))
    assert "Events are rolled every month. The book suggests a roll every few months." in read_desk()
    assert (
        campaign_fixture.build_url("campaigns:house_rules", "events")
        in gm.get(campaign_fixture.build_url("campaigns:home")).text
    )
    assert "are rolled" not in player.get(campaign_fixture.build_url("downtime:events")).text


@pytest.mark.parametrize(
    ("face", "name"), [(41, "Malfunction"), (89, "Nontypical Leak"), (97, "Reactive Rip")]
)
def test_an_event_that_needs_an_installation_waits_for_the_gm_without_one(
    downtime_driver, campaign_fixture, read_desk, face, name
):
    downtime_driver.set_house_rule(house_rules.CADENCE, int(house_rules.Cadence.MONTHLY))
    downtime_driver.set_house_rule(house_rules.AUTO_ACCEPT, 1)
    pump = Structure(
        community=downtime_driver.town, name="Pump", kind=Kind.INSTALLATION, condition=Condition.DESTROYED
    )
    campaign_fixture.add(pump)
    downtime_driver.faces = [face]
    downtime_driver.advance_time()
    assert [(event.name, event.draft) for event in downtime_driver.list_rows(Event)] == [(name, True)]
    assert "Thawl has none listed. Reroll" in read_desk()
    campaign_fixture.add(
        Structure(community=downtime_driver.town, name="Mast", kind=Kind.INSTALLATION, level=3)
    )
    assert "Thawl has none listed. Reroll" not in read_desk()
    downtime_driver.faces = [face]
    downtime_driver.advance_time(1)
    assert [event.draft for event in downtime_driver.list_rows(Event)] == [True, False]


def test_the_desk_explains_the_calendar(downtime_driver, read_desk):
    assert "a week is 6 days, a month 31 days, and a year 10 months and 3 year-end days." in read_desk()
    downtime_driver.run_service(
        lambda game: game.world.calendar.update(week=7, month=30, months=12, year_end=0)
    )
    assert "a week is 7 days, a month 30 days, and a year 12 months." in read_desk()


def test_a_timed_modifier_says_what_comes_back_or_goes(downtime_driver):
    downtime_driver.resolve_event(downtime_driver.open_event("great_fire"), "Put out quickly")
    downtime_driver.resolve_event(downtime_driver.open_event("festival"), "It is a success")
    assert [line.text for line in downtime_driver.advance_time(3).chronicle_entries] == [
        "Thawl's bonus of +3 health runs out (Festival).",
        "Thawl regains 4 infrastructure (Great Fire: Put out quickly).",
    ]


def test_playing_a_session_says_what_it_changed(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc()
    assert downtime_driver.run_service(queue_commands.mark_session_played).startswith(
        "Played a session: nothing changes"
    )
    downtime_driver.enqueue_task(
        pc, "focus", ability=campaign_fixture.add(Ability(character_id=pc.pk, name="Trained Interlocutor"))
    )
    downtime_driver.advance_time()
    downtime_driver.run_service(
        queue_commands.interrupt_task, downtime_driver.enqueue_task(pc, "prospect").pk
    )
    assert downtime_driver.run_service(queue_commands.mark_session_played) == (
        "Played a session: Ketta can Focus on an Ability again; 1 scene left the desk; "
        "Ketta's Prospect for Iotum can go on"
    )


def test_the_preview_shows_stores_that_are_eaten_or_gained(downtime_driver, read_preview):
    assert "Days of" not in read_preview(31)
    downtime_driver.update_row(downtime_driver.town, food_days=9)
    downtime_driver.open_event("food_depletion")
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", supply="food")
    # The 9 are eaten, 6 come on the last day, and that day eats 1 of them.
    assert "Days of food 9 to 5" in read_preview(31)
    assert "Days of water" not in read_preview(31)


def test_the_preview_shows_the_stores_of_a_base(downtime_driver):
    downtime_driver.update_row(downtime_driver.town, is_base=True)
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", supply="water")
    assert [shift.numbers for shift in downtime_driver.advance_time().shifts] == [[("Days of water", 0, 6)]]
