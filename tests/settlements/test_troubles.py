import pytest

from campaigns.models import ChronicleEntry
from campaigns.rules.calendar import Unit
from downtime.time import simulation
from settlements.models import Location, Settlement, Trouble
from tests.fixtures import submit_form


def advance_months(campaign_fixture, months):
    with campaign_fixture.edit_and_commit() as game:
        return simulation.advance_time(game, game.calendar.add_duration(game.today, months, Unit.MONTH))


def test_a_trouble_gains_one_mark_a_month(campaign_fixture, trouble):
    advance_months(campaign_fixture, 3)
    assert campaign_fixture.reload_row(trouble).marks == 3


def test_left_alone_a_village_goes_unstable_loses_its_tiers_and_is_abandoned(
    campaign_fixture, village, trouble
):
    seen = []
    for _ in range(5 + 5 + 4 + 4 + 2):
        advance_months(campaign_fixture, 1)
        place = campaign_fixture.reload_row(village)
        seen.append((place.tier, place.unstable))
    assert seen == [(2, False)] * 4 + [(2, True)] * 5 + [(1, True)] * 4 + [(0, True)] * 4 + [(-1, True)] * 3
    assert (place.size, place.population, place.is_haven) == ("village", 300, False)


def test_help_cancels_a_month_and_impeding_adds_a_mark(campaign_fixture, gm, trouble):
    gm.post(campaign_fixture.build_url("settlements:help", trouble))
    gm.post(campaign_fixture.build_url("settlements:impede", trouble))
    advance_months(campaign_fixture, 1)
    assert (campaign_fixture.reload_row(trouble).marks, campaign_fixture.reload_row(trouble).helped) == (1, 0)


def test_help_stops_at_a_whole_track(campaign_fixture, gm, trouble):
    for _ in range(6):
        response = gm.post(campaign_fixture.build_url("settlements:help", trouble), follow=True)
    assert "cancelled the next 5 marks" in response.text
    assert campaign_fixture.reload_row(trouble).helped == 5


def test_abandoning_a_trouble_restores_stability_but_not_a_lost_tier(campaign_fixture, gm, village, trouble):
    for _ in range(10):
        gm.post(campaign_fixture.build_url("settlements:impede", trouble))
    gm.post(campaign_fixture.build_url("settlements:abandon", trouble))
    place = campaign_fixture.reload_row(village)
    assert (place.tier, place.unstable, campaign_fixture.load_game().all(Trouble)) == (1, False, [])


def test_players_learn_what_a_secret_trouble_did_and_not_what_it_was(campaign_fixture, village):
    campaign_fixture.add(Trouble(settlement_id=village.pk, text="Vexmarrow", marks=3, secret=True))
    advance_months(campaign_fixture, 2)
    chronicle_texts = [
        line.text
        for line in campaign_fixture.load_game(campaign_fixture.player).query_history(ChronicleEntry)
    ]
    assert chronicle_texts == ["Quillford becomes unstable."]


def test_the_house_rules_set_the_track_and_its_pace(campaign_fixture, village, trouble):
    with campaign_fixture.edit_and_commit() as game:
        game.world.house_rules = {"trouble_marks_2": 2, "trouble_monthly_marks": 2}
    advance_months(campaign_fixture, 1)
    assert campaign_fixture.reload_row(village).unstable


def test_the_page_says_when_the_track_fills(campaign_fixture, player, village, trouble):
    advance_months(campaign_fixture, 2)
    assert (
        "Within 3 months, Quillford becomes unstable"
        in player.get(campaign_fixture.build_url("settlements:detail", village)).text
    )


def test_marks_past_the_track_are_refused(campaign_fixture, gm, trouble):
    assert (
        "The track fills at 5"
        in submit_form(gm, campaign_fixture.build_url("settlements:edit_trouble", trouble), marks=5).text
    )


def test_a_trouble_found_at_a_location_is_tracked_once(campaign_fixture, gm, village):
    location = campaign_fixture.add(
        Location(settlement_id=village.pk, text="Laaks", kind="danger", table="trouble")
    )
    for _ in range(2):
        response = gm.post(campaign_fixture.build_url("settlements:track_trouble", location), follow=True)
    assert "has that trouble already" in response.text
    assert [trouble.text for trouble in campaign_fixture.load_game().all(Trouble)] == ["Laaks"]


@pytest.mark.parametrize("fields", [{"tier": -1}, {"draft": True}])
def test_nothing_troubles_a_ruin_or_a_draft(campaign_fixture, gm, fields):
    place = campaign_fixture.add(Settlement(name="Noth", **fields))
    assert (
        "nothing can trouble it"
        in gm.post(campaign_fixture.build_url("settlements:roll_trouble", place), follow=True).text
    )


def test_an_advance_stops_before_a_neighbour_is_abandoned(
    campaign_fixture, gm, with_destiny, village, trouble
):
    submit_form(gm, campaign_fixture.build_url("settlements:edit", village), tier=0, unstable="on")
    gm.post(campaign_fixture.build_url("settlements:make_neighbour", village))
    advance_result = advance_months(campaign_fixture, 6)
    assert "Quillford becomes a ghost town" in advance_result.halt
    assert (advance_result.until, campaign_fixture.reload_row(village).tier) == (4 * 31 - 1, 0)
