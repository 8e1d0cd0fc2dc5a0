"""Reported amounts, dice and warnings equal what happens."""

import pytest

from campaigns.models import ChronicleEntry
from characters.rules import iotum
from communities.models import Community
from crafting.rules.material_costs import format_materials
from downtime.catalogue import get_event_kinds
from downtime.events import lifecycle
from tests.fixtures import ScriptedDice, submit_form


def test_finish_reports_the_real_change_of_stats(crafting_driver, campaign_fixture):
    crafting_driver.give_stock(crafting_driver.ketta, materials=200)
    for _ in range(2):
        crafting_driver.start_project("city-hall", assets=2, ability=3)
        crafting_driver.work_days(1)
    lines = campaign_fixture.load_game().query_history(ChronicleEntry).filter(text__contains="finishes")
    # Only one city hall counts.
    assert [line.text for line in lines][::-1] == [
        "Ketta finishes City hall (level 5) in Thawl: +5 infrastructure.",
        "Ketta finishes City hall (level 5) in Thawl.",
    ]


def test_project_that_would_outlast_its_town_is_warned(crafting_driver, campaign_fixture, player):
    assert "too late" not in crafting_driver.request_estimate(level=6).text
    with campaign_fixture.edit_and_commit() as game:
        kind = get_event_kinds(game)["water_depletion"]
        lifecycle.accept_draft(
            game, lifecycle.create_draft(game, game.get(Community, crafting_driver.thawl.pk), kind)
        )
    assert "Thawl withers" in crafting_driver.request_estimate(level=6).text
    assert "too late" not in crafting_driver.request_estimate(assets=2, ability=3).text
    assert "too late" not in crafting_driver.request_estimate("salvagers-lens", level=6).text
    assert (
        "Thawl withers"
        in player.get(
            campaign_fixture.build_url("crafting:project", crafting_driver.start_project(level=6))
        ).text
    )


def test_capped_iotum_roll_rerolls_a_d100_above_the_cap():
    assert iotum.roll_iotum(ScriptedDice(66, 100, 60), cap=5).name == "Mimetic gel"


@pytest.mark.parametrize("cap", range(1, 11))
def test_capped_iotum_roll_uses_only_a_d100(campaign_fixture, cap):
    game = campaign_fixture.load_game()
    levels = [iotum.roll_iotum(game.get_dice("Salvage", index), cap).level for index in range(30)]
    assert max(levels) <= cap
    assert {roll.sides for roll in game.rolls} <= {100}


def test_material_names_agree_in_number():
    assert (
        format_materials({"parts": 1, "plan_seed": 2, "apt_clay": 3}) == "1 part, 2 plan seeds and 3 apt clay"
    )


def test_plan_can_list_more_iotum_than_the_form_first_shows(campaign_fixture, gm):
    keys = list(iotum.IOTUM_NAMES)[:8]
    fields = [(f"iotum_{index}", key) for index, key in enumerate(keys)]
    submit_form(gm, campaign_fixture.build_url("crafting:new_plan"), name="Engine", **dict(fields[:5]))
    key = campaign_fixture.read_rows()["crafting.Plan"][0]["id"]
    submit_form(gm, campaign_fixture.build_url("crafting:edit_plan", str(key)), **dict(fields))
    assert campaign_fixture.read_rows()["crafting.Plan"][0]["iotum"] == dict.fromkeys(keys, 1)
