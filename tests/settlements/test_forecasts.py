"""A trouble's forecast equals what then happens, and a trouble refers to its location by key."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from settlements.models import Location, Settlement, Trouble
from settlements.presenters.troubles import build_trouble_view_models
from settlements.services import troubles
from tests.fixtures import submit_form

TRACKS = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3)), min_size=1, max_size=4)


@given(tier=st.integers(0, 3), unstable=st.booleans(), tracks=TRACKS, monthly_marks=st.integers(1, 3))
def test_each_forecast_is_what_happens(campaign_fixture, tier, unstable, tracks, monthly_marks):
    game = campaign_fixture.load_game()
    game.world.house_rules["trouble_monthly_marks"] = monthly_marks
    settlement = game.add(Settlement(name="Ford", tier=tier, unstable=unstable))
    for index, (marks, helped) in enumerate(tracks):
        game.add(Trouble(settlement=settlement, text=f"Trouble {index}", marks=marks, helped=helped))
    expected = {
        str(outlook.trouble.pk): (outlook.forecast.months, f"Ford {outlook.forecast.threat}.")
        for outlook in build_trouble_view_models(game)
        if outlook.forecast.threat
    }
    for month in range(1, 15):
        game.world.today = 31 * month + 3 * (month // 10)
        troubles.apply_monthly_marks(game)
    actual = {}
    for line, next_line in zip(game.new_chronicle_entries, game.new_chronicle_entries[1:], strict=False):
        if "comes to a head" in line.text:
            actual.setdefault(line.subjects[0], (line.day // 31, next_line.text))
    assert actual == expected


@pytest.fixture
def location(campaign_fixture, gm, village):
    location = campaign_fixture.add(
        Location(settlement_id=village.pk, text="Rot: It spreads.", table="trouble")
    )
    gm.post(campaign_fixture.build_url("settlements:track_trouble", location))
    return location


def test_a_reworded_trouble_is_still_its_locations(campaign_fixture, gm, village, location):
    submit_form(
        gm,
        campaign_fixture.build_url("settlements:edit_trouble", campaign_fixture.load_game().first(Trouble)),
        text="Mould",
    )
    assert "Track it" not in gm.get(campaign_fixture.build_url("settlements:detail", village)).text
    gm.post(campaign_fixture.build_url("settlements:track_trouble", location))
    assert len(campaign_fixture.load_game().all(Trouble)) == 1


@pytest.mark.parametrize(("route", "model"), [("edit_trouble", Trouble), ("edit_location", Location)])
def test_a_trouble_and_its_location_are_hidden_together(
    campaign_fixture, gm, player, village, location, route, model
):
    submit_form(
        gm,
        campaign_fixture.build_url(f"settlements:{route}", campaign_fixture.load_game().first(model)),
        secret="on",
    )
    assert "It spreads" not in player.get(campaign_fixture.build_url("settlements:detail", village)).text
