"""Event cards, the task picker and the outlook page. The town is rank 2."""

from html import unescape
from urllib.parse import urlencode

import pytest

from characters.models import Follower
from communities.models import Modifier, Structure
from communities.rules import growth
from downtime.catalogue import get_task_kinds
from downtime.models import Bond, CustomTask, Event, Task
from downtime.presenters import events
from downtime.presenters.outlook import build_outlook
from downtime.task_queue import queue_commands
from tests.downtime.driver import get_page_text
from tests.fixtures import parse_form_data, submit_form


def create_draft(campaign_fixture, gm, kind):
    submit_form(gm, campaign_fixture.build_url("downtime:new_event"), kind=kind)


def test_a_draft_shows_what_accepting_it_would_do(downtime_driver, campaign_fixture, gm):
    create_draft(campaign_fixture, gm, "water_depletion")
    text = gm.get(campaign_fixture.build_url("campaigns:home")).text
    assert "Rank falls after 3 weeks, then every week" in text
    assert "How it can go: Water flows again" in text
    downtime_driver.update_row(downtime_driver.town, base_rank=1, water_days=5)
    assert (
        "Thawl withers after 3 weeks. Stores add 5 days"
        in gm.get(campaign_fixture.build_url("campaigns:home")).text
    )


def test_the_last_countdown_says_that_it_is_the_last(downtime_driver, campaign_fixture, player):
    downtime_driver.open_event("banditry")
    downtime_driver.open_event("water_depletion")
    text = get_page_text(player.get(campaign_fixture.build_url("campaigns:table")))
    assert "It strikes in 18 days, but rank stays at 1 Thawl withers in 24 days" in text
    downtime_driver.advance_time(18, "day")
    assert "Thawl withers in 6 days" in player.get(campaign_fixture.build_url("campaigns:table")).text


def test_the_most_pressing_need_comes_first(downtime_driver, campaign_fixture):
    for kind in ("visitor", "vermin", "food_depletion", "water_depletion"):
        downtime_driver.open_event(kind)
    game = campaign_fixture.load_game()
    order = [shown.event.kind for shown in events.build_cards_by_urgency(game, game.all(Event))]
    assert order == ["water_depletion", "food_depletion", "vermin", "visitor"]


def test_dismissing_all_drafts_leaves_open_events(downtime_driver, campaign_fixture, gm):
    downtime_driver.open_event("vermin")
    create_draft(campaign_fixture, gm, "theft")
    create_draft(campaign_fixture, gm, "coup")
    listed = gm.get(campaign_fixture.build_url("downtime:events")).context["events"]
    assert [shown.event.kind for shown in listed] == ["vermin", "coup", "theft"]
    gm.post(campaign_fixture.build_url("downtime:dismiss_drafts"))
    assert [event.kind for event in downtime_driver.list_rows(Event)] == ["vermin"]


def get_resolution_form_url(campaign_fixture, gm, event, resolution_label):
    url = (
        f"{campaign_fixture.build_url('downtime:resolve_with', event)}?{urlencode({'way': resolution_label})}"
    )
    assert url.replace("+", "%20") in gm.get(campaign_fixture.build_url("campaigns:home")).text
    return url


def test_trade_asks_which_neighbour_shares_it(downtime_driver, campaign_fixture, gm):
    ford = campaign_fixture.create_community("Ford", standing="neighbour")
    submit_form(
        gm, get_resolution_form_url(campaign_fixture, gm, downtime_driver.open_event("trade"), "Trade flows")
    )
    assert (downtime_driver.get_stat_values(), downtime_driver.get_stat_values(ford)) == (
        (2, 8, 8, 2),
        (1, 5, 5, 1),
    )
    assert {modifier.label for modifier in downtime_driver.list_rows(Modifier)} == {
        "Trade Disruption: Trade flows"
    }


def test_hiring_asks_whom_the_wright_follows(downtime_driver, campaign_fixture, gm):
    _, lead = downtime_driver.create_pc(), downtime_driver.create_pc("Brack")
    submit_form(
        gm,
        get_resolution_form_url(
            campaign_fixture, gm, downtime_driver.open_event("enriched"), "Hire a wright"
        ),
        champion=lead.pk,
    )
    assert [follower.character.name for follower in downtime_driver.list_rows(Follower)] == ["Brack"]


def test_a_player_is_offered_relief_work_until_someone_takes_it(downtime_driver, campaign_fixture, player):
    pc, _, event = (
        downtime_driver.create_pc(),
        downtime_driver.open_event("resources"),
        downtime_driver.open_event("resources"),
    )
    url = f"{campaign_fixture.build_url('downtime:queue', pc, 'relief')}?pick={event.pk}"
    assert url in player.get(campaign_fixture.build_url("campaigns:home")).text
    submit_form(player, url)
    assert downtime_driver.list_rows(Task)[0].choices == {"event": str(event.pk)}
    assert url not in player.get(campaign_fixture.build_url("campaigns:home")).text


def test_a_warning_of_a_lapse_leads_to_its_upkeep(downtime_driver, campaign_fixture, player):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "relationship", name="Ansa", level=3, pool="might")
    downtime_driver.advance_time()
    downtime_driver.run_service(queue_commands.cancel_task, downtime_driver.list_rows(Task)[0].pk)
    downtime_driver.advance_time(2)
    bond = downtime_driver.list_rows(Bond)[0]
    url = f"{campaign_fixture.build_url('downtime:queue', pc, 'keep_bond')}?pick={bond.pk}"
    assert url in player.get(campaign_fixture.build_url("campaigns:home")).text
    submit_form(player, url)
    downtime_driver.advance_time(12)
    assert downtime_driver.get_pool_maximum(pc) == 11


def test_a_form_starts_at_an_option_that_can_be_queued(downtime_driver, campaign_fixture, player):
    other = downtime_driver.create_pc("Brack")
    downtime_driver.enqueue_task(other, "maintenance")
    worthwhile = downtime_driver.enqueue_task(other, "experience")
    form = parse_form_data(
        player.get(campaign_fixture.build_url("downtime:queue", downtime_driver.create_pc(), "help"))
    )
    assert form["task"] == [str(worthwhile.pk)]


def test_the_table_sees_what_an_idle_pc_is_waiting_for(downtime_driver, campaign_fixture, player):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "satellite")
    text = player.get(campaign_fixture.build_url("campaigns:table")).text
    assert "Establish Satellite Settlement waits. It takes 3 PCs at once, and has 1." in text


def test_the_chart_runs_up_to_today(downtime_driver, campaign_fixture, player):
    downtime_driver.advance_time(2)
    downtime_driver.update_row(downtime_driver.town, base_rank=3)
    text = get_page_text(player.get(campaign_fixture.build_url("downtime:chronicle")))
    assert "Rank 2 to 3" in text
    assert "Health 6 to 9" in text
    assert "Measured on the first day of each month, and today." in text


def test_the_picker_gives_each_reason_once(downtime_driver, campaign_fixture, player):
    text = unescape(
        player.get(campaign_fixture.build_url("downtime:picker", downtime_driver.create_pc())).text
    )
    assert "Train Defenders · Teach Martial Skills:</strong> This is for a Glaive." in text


def test_the_picker_sorts_every_open_task_under_one_heading(downtime_driver, campaign_fixture, player):
    downtime_driver.open_event("resources")
    campaign_fixture.add(CustomTask(name="Chart the caves"))
    response = player.get(campaign_fixture.build_url("downtime:picker", downtime_driver.create_pc()))
    groups = {heading: [offer.kind.name for offer in offers] for heading, offers in response.context["open"]}
    assert list(groups)[:2] == ["Called for now", "Only for a Delve"]
    assert groups["Called for now"] == ["Relief Work"]
    assert groups["Only for a Delve"] == ["Prospect for Iotum", "Find Specific Iotum"]
    assert groups["This campaign's own"] == ["Chart the caves"]
    closed = [name for _, names in response.context["closed"] for name in names]
    shown = [name for names in groups.values() for name in names] + closed
    assert sorted(shown) == sorted(
        kind.name for kind in get_task_kinds(campaign_fixture.load_game()).values()
    )


def test_the_outlook_tells_a_repeating_line_once(downtime_driver, campaign_fixture):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", repeat=True)
    [(_, [line])] = build_outlook(campaign_fixture.load_game()).days
    assert line.text == (
        "Ketta finishes Build Up Stores: at least 1 day of food. "
        "Then 11 more times, up to Month 3, day 1, year 2."
    )


def test_the_outlook_warns_of_an_end_first_and_of_no_work_after_it(downtime_driver, campaign_fixture):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", repeat=True)
    downtime_driver.open_event("water_depletion")
    seen = build_outlook(campaign_fixture.load_game())
    assert [line.text for line in seen.warnings] == [
        "Thawl withers.",
        "Ketta's Build Up Stores waits. Thawl has fallen.",
    ]
    assert seen.days[-1][0] == 24


def test_the_picker_names_an_arkus_properly(downtime_driver, campaign_fixture, player):
    assert (
        "Only for an Arkus"
        in player.get(
            campaign_fixture.build_url("downtime:picker", downtime_driver.create_pc(type="arkus"))
        ).text
    )


@pytest.mark.parametrize(
    ("kind", "cause", "label", "text"),
    [
        ("theft", 1, "Stolen", "Building materials"),
        ("malfunction", 0, "Effect", "Eyes glow with strong feeling"),
        ("visitor", 0, "Visitor", "A noble"),
        ("water_depletion", 0, "Cause", "A drought"),
    ],
)
def test_an_events_detail_is_called_what_it_is(
    downtime_driver, campaign_fixture, gm, kind, cause, label, text
):
    event = downtime_driver.open_event(kind, cause)
    assert f"{label}: {text}." in get_page_text(gm.get(campaign_fixture.build_url("downtime:events")))
    assert gm.get(campaign_fixture.build_url("downtime:event", event)).context["form"]["cause"].label == label


@pytest.mark.parametrize(
    ("kind", "face", "cause"),
    [
        ("water_depletion", 3, "An installation that supplied it has failed"),
        ("sterility", 2, "A new installation"),
        ("lethal_accident", 1, "An installation blew up"),
        ("timeslips", 1, "Installations that interfere"),
    ],
)
def test_a_cause_is_drawn_only_where_the_town_has_what_it_blames(
    downtime_driver, campaign_fixture, gm, kind, face, cause
):
    def is_drawn():
        downtime_driver.faces = [face]
        create_draft(campaign_fixture, gm, kind)
        return (
            events.build_event_card(campaign_fixture.load_game(), downtime_driver.list_rows(Event)[-1]).cause
            == cause
        )

    campaign_fixture.add(
        Structure(community=downtime_driver.town, name="Purifier installation", kind="civic")
    )
    assert not is_drawn()
    campaign_fixture.add(Structure(community=downtime_driver.town, name="Mast", kind="installation"))
    assert is_drawn()


def test_a_stat_block_says_which_known_needs_stop_growth(downtime_driver, campaign_fixture, gm, player):
    def read_page(client, *url):
        return get_page_text(
            client.get(campaign_fixture.build_url(*url or ("communities:detail", downtime_driver.town)))
        )

    downtime_driver.open_event("visitor")
    create_draft(campaign_fixture, gm, "theft")
    assert "does not grow" not in read_page(gm)
    downtime_driver.open_event("sterility", secret=True)
    assert "Population does not grow while a need is open: Sterility." in read_page(gm)
    assert "does not grow" not in read_page(player) + read_page(player, "campaigns:table") + read_page(
        gm, "campaigns:table"
    )
    downtime_driver.open_event("vermin")
    assert "while a need is open: Vermin Infestation." in read_page(player)
    downtime_driver.set_house_rule(growth.GROWTH, 0)
    assert "does not grow" not in read_page(gm)


def test_a_loss_of_rank_says_when_it_stops_at_1(downtime_driver, campaign_fixture, gm, player):
    def count_floor_notes(client):
        return client.get(campaign_fixture.build_url("downtime:events")).text.count("Rank stops at 1")

    downtime_driver.open_event("lethal_accident")
    downtime_driver.open_event("vermin")
    assert (count_floor_notes(gm), downtime_driver.get_chronicle_text().count("Rank stops at 1")) == (0, 0)
    create_draft(campaign_fixture, gm, "lethal_accident")
    assert (count_floor_notes(gm), count_floor_notes(player)) == (1, 0)
    gm.post(campaign_fixture.build_url("downtime:accept", downtime_driver.list_rows(Event)[-1]))
    assert (
        count_floor_notes(player),
        downtime_driver.get_chronicle_text().count("Rank stops at 1"),
        downtime_driver.get_stat_values()[0],
    ) == (1, 1, 1)


def test_a_countdown_names_the_floor_unless_it_can_wither_the_town(downtime_driver, campaign_fixture):
    def get_floor_note(event):
        return events.build_event_card(
            campaign_fixture.load_game(), campaign_fixture.reload_row(event)
        ).rank_floor_note

    downtime_driver.open_event("banditry")
    quake, drought = downtime_driver.open_event("quake"), downtime_driver.open_event("water_depletion")
    assert (get_floor_note(quake).startswith("Rank stops at 1"), get_floor_note(drought)) == (True, "")
    chronicle_text = [line.text for line in downtime_driver.advance_time(18, "day").chronicle_entries]
    assert "Water Depletion in Thawl goes on. Rank stays at 1." in chronicle_text
    assert (downtime_driver.get_stat_values()[0], get_floor_note(drought)) == (1, "")


def test_the_floor_gives_no_secret_loss_away(downtime_driver, campaign_fixture, gm, player):
    campaign_fixture.add(
        Modifier(community=downtime_driver.town, label="A curse", stat="rank", amount=-1, secret=True)
    )
    downtime_driver.open_event("banditry")
    assert "Rank stops" in gm.get(campaign_fixture.build_url("downtime:events")).text
    assert (
        "Rank stops"
        not in player.get(campaign_fixture.build_url("downtime:events")).text
        + downtime_driver.get_chronicle_text()
    )


def test_a_loss_that_replaces_an_events_own_does_not_reach_the_floor(downtime_driver):
    downtime_driver.resolve_event(downtime_driver.open_event("flood"), "The rescue fails")
    assert (downtime_driver.get_stat_values()[0], "Rank stops" in downtime_driver.get_chronicle_text()) == (
        1,
        False,
    )


def test_twin_events_are_dated_and_those_of_one_day_numbered(downtime_driver, campaign_fixture, gm, player):
    def list_qualifiers():
        return [
            shown.qualifier
            for shown in player.get(campaign_fixture.build_url("downtime:events")).context["events"]
        ]

    downtime_driver.open_event("resources")
    downtime_driver.open_event("resources", secret=True)
    assert list_qualifiers() == [""]
    create_draft(campaign_fixture, gm, "resources")
    downtime_driver.advance_time(2, "day")
    gm.post(campaign_fixture.build_url("downtime:accept", downtime_driver.list_rows(Event)[-1]))
    downtime_driver.open_event("resources")
    first, third = "since Month 1, day 1, year 1", "since Month 1, day 3, year 1"
    assert list_qualifiers() == [first, f"2 of 3, {third}", f"3 of 3, {third}"]
    assert f"Thawl · {first}" in get_page_text(player.get(campaign_fixture.build_url("downtime:events")))
    assert (
        f"Resources Found ({first})"
        in player.get(
            campaign_fixture.build_url("downtime:queue", downtime_driver.create_pc(), "relief")
        ).text
    )
