"""Editing a GM's own event. The town is rank 2: health 6, infrastructure 6."""

import pytest

from downtime.models import CustomEvent, Event
from tests.fixtures import submit_form


@pytest.fixture
def blight(downtime_driver, campaign_fixture):
    effects = [["health", -1], ["people", -10]]
    own = campaign_fixture.add(CustomEvent(name="Blight", text="Grey.", effects=effects))
    downtime_driver.open_event(own.key)
    return own


@pytest.fixture
def edit_blight(campaign_fixture, gm, blight):
    return lambda **fields: submit_form(
        gm, campaign_fixture.build_url("downtime:custom_event", blight), **fields
    )


def test_an_edit_applies_to_the_name_effects_and_timer_of_an_open_event(
    downtime_driver, campaign_fixture, player, edit_blight
):
    escalation = {"every": 1, "escalation_0": "armor", "escalation_1": 1}
    edit_blight(name="Rot", effects_0="infrastructure", effects_1=-3, effects_3=-25, **escalation)
    assert (
        downtime_driver.get_stat_values(),
        campaign_fixture.reload_row(downtime_driver.town).population,
    ) == ((2, 6, 3, 2), 275)
    assert (
        "Rot in Thawl changes. +1 health, −3 infrastructure and −15 people."
        in downtime_driver.get_chronicle_text()
    )
    assert "<dt>Rot</dt>" in player.get(campaign_fixture.build_url("campaigns:table")).text
    downtime_driver.advance_time(6, "day")
    assert downtime_driver.get_stat_block().armor.value == 1


def test_an_edit_recounts_past_strikes_and_keeps_the_days_already_run(downtime_driver, edit_blight):
    edit_blight(every=1, escalation_0="infrastructure", escalation_1=-2)
    downtime_driver.advance_time(14, "day")
    assert downtime_driver.get_stat_values()[2] == 2
    edit_blight(every=2, escalation_1=-1)
    assert (downtime_driver.get_stat_values()[2], downtime_driver.list_rows(Event)[0].due) == (4, 24)
    edit_blight(every=0, escalation_0="", escalation_1="")
    assert (downtime_driver.get_stat_values()[2], downtime_driver.list_rows(Event)[0].due) == (6, None)


def test_an_edit_repeats_and_returns_nothing_that_was_taken_once(
    downtime_driver, campaign_fixture, edit_blight
):
    edit_blight(text="Greyer.")
    edit_blight(effects_3=-4)
    assert (
        campaign_fixture.reload_row(downtime_driver.town).population,
        "changes" in downtime_driver.get_chronicle_text(),
    ) == (290, False)


def test_an_escalation_with_no_interval_is_a_field_error(campaign_fixture, blight, edit_blight):
    response = edit_blight(name="Rot", every=0, escalation_0="health", escalation_1=-2)
    assert list(response.context["form"].errors) == ["every"]
    assert 'value="Rot"' in response.text
    assert (campaign_fixture.reload_row(blight).name, campaign_fixture.reload_row(blight).escalation) == (
        "Blight",
        [],
    )
