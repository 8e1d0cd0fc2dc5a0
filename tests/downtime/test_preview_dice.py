"""Dice typed into a preview. Two PCs each roll a d6 for stores, which shows 6 if it is left alone."""

import pytest

from downtime.models import Task
from downtime.task_queue import queue_commands
from tests.downtime.driver import get_page_text
from tests.fixtures import parse_form_data


@pytest.fixture
def form(downtime_driver, campaign_fixture, gm):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", supply="food")
    downtime_driver.enqueue_task(downtime_driver.create_pc("Brack"), "stores", supply="water")
    return parse_form_data(
        gm.get(campaign_fixture.build_url("downtime:advance"), {"amount": 1, "unit": "month"})
    )


@pytest.fixture
def submit_dice(campaign_fixture, gm, form):
    def post_form(name, *faces, **extra_fields):
        face_fields = {f"die{n}-face": face for n, face in enumerate(faces, 1)}
        return gm.post(
            campaign_fixture.build_url(f"downtime:{name}"), form | face_fields | extra_fields, follow=True
        )

    return post_form


def get_roll_faces(response):
    return [roll.face for roll in response.context["passage"].rolls]


@pytest.mark.parametrize("button", ["set_dice", "confirm"])
def test_every_changed_die_leads_to_a_new_preview_that_uses_it(
    downtime_driver, campaign_fixture, gm, submit_dice, button
):
    again = submit_dice(button, 2, 3)
    assert (get_roll_faces(again), campaign_fixture.load_game().today) == ([2, 3], 0)
    assert ("Nothing is confirmed yet" in again.text) == (button == "confirm")
    assert campaign_fixture.campaign.ledger.latest("number").summary == (
        "Typed in 2 for Ketta: Build Up Stores. Typed in 3 for Brack: Build Up Stores"
    )
    gm.post(campaign_fixture.build_url("downtime:confirm"), parse_form_data(again))
    town = campaign_fixture.reload_row(downtime_driver.town)
    assert (town.food_days, town.water_days, campaign_fixture.load_game().today) == (2, 3, 31)


def test_a_reroll_keeps_what_was_typed_in_another_row(campaign_fixture, form, submit_dice):
    assert get_roll_faces(submit_dice("set_dice", 2, 1, reroll=form["die2-key"])) == [2, 6]
    assert campaign_fixture.campaign.ledger.latest("number").summary.endswith(
        "Rerolled Brack: Build Up Stores: 6 for 6"
    )


@pytest.mark.parametrize(("bad", "reason"), [(7, "d6 cannot show 7"), ("", "type the"), ("x", "type the")])
def test_a_bad_die_confirms_nothing_and_costs_no_other(campaign_fixture, submit_dice, bad, reason):
    again = submit_dice("confirm", bad, 3)
    assert (get_roll_faces(again), campaign_fixture.load_game().today) == ([6, 3], 0)
    assert reason in get_page_text(again)


def test_untouched_dice_do_not_overwrite_what_another_tab_typed(campaign_fixture, submit_dice):
    submit_dice("set_dice", 2)
    revision = campaign_fixture.campaign.revision
    assert get_roll_faces(submit_dice("set_dice")) == [2, 6]
    assert "This is the new one" in submit_dice("confirm").text
    assert (campaign_fixture.campaign.revision, campaign_fixture.load_game().today) == (revision, 0)


def test_a_die_that_is_no_longer_rolled_is_reported(downtime_driver, submit_dice):
    downtime_driver.run_service(queue_commands.cancel_task, downtime_driver.list_rows(Task)[0].pk)
    again = submit_dice("confirm", 2, 3)
    assert ("no longer rolled" in again.text, get_roll_faces(again)) == (True, [3])


def test_dice_for_a_month_that_has_passed_are_refused(campaign_fixture, submit_dice):
    submit_dice("confirm")
    revision = campaign_fixture.campaign.revision
    assert "has moved already" in submit_dice("confirm", 2).text
    assert campaign_fixture.campaign.revision == revision


def test_a_capped_iotum_roll_is_a_d100_that_is_rolled_again_above_the_cap(
    downtime_driver, campaign_fixture, gm
):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "prospect")
    downtime_driver.faces = [66, 65, 1, 1, 1]
    preview = gm.get(campaign_fixture.build_url("downtime:advance"), {"amount": 1, "unit": "month"})
    assert [roll.sides for roll in preview.context["passage"].rolls] == [100] * 5
    assert "1 quantium, 3 io" in get_page_text(preview)
