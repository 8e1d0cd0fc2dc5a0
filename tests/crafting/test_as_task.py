"""Projects as long-term tasks, which progress as time advances."""

import pytest

from characters.models import Character, Follower, KnownPlan
from communities.models import Structure
from crafting.models import Project
from downtime.models import Task
from downtime.presenters import outlook
from downtime.task_queue import queue_commands
from downtime.time import simulation
from tests.crafting.driver import TURRET_COST, CraftingDriver
from tests.fixtures import CampaignFixture, create_client, parse_form_data, submit_form


def advance_days(campaign_fixture, days):
    with campaign_fixture.edit_and_commit() as game:
        return [line.text for line in simulation.advance_time(game, game.today + days).chronicle_entries]


def enqueue_task(campaign_fixture, character, kind, **choices):
    with campaign_fixture.edit_and_commit() as game:
        queue_commands.enqueue_task(game, character.pk, kind, choices, repeat=kind != "help")


def list_running_kinds(campaign_fixture, character):
    return sorted(
        task.kind for task in campaign_fixture.load_game().where(Task, character=character) if task.is_running
    )


def get_craft_task(campaign_fixture):
    return campaign_fixture.load_game().first(Task, kind="craft")


def test_a_project_takes_a_slot_and_ends_on_the_planned_date(crafting_driver, campaign_fixture):
    soonest = crafting_driver.request_estimate().context["forecast"].soonest.day
    crafting_driver.start_project()
    crafting_driver.load_dice(*[20] * 5)
    assert list_running_kinds(campaign_fixture, crafting_driver.ketta) == ["craft"]
    advance_days(campaign_fixture, soonest - 1)
    assert campaign_fixture.load_game().all(Structure) == []
    assert advance_days(campaign_fixture, 1) == [
        "Ketta finishes Lightning turret (level 4) in Thawl: +1 damage inflicted."
    ]
    assert campaign_fixture.load_game().all(Task) == []


def test_one_long_advance_equals_many_short_ones(db):
    logs = []
    for steps in ([28], [1] * 28):
        table = CampaignFixture()
        crafting_driver = CraftingDriver(table, create_client(table.player.user))
        crafting_driver.give_stock(crafting_driver.ketta, pliable_metal=1)
        crafting_driver.start_project()
        for days in steps:
            advance_days(table, days)
        logs.append(crafting_driver.get_log_lines())
    assert logs[0] == logs[1]
    assert len(logs[0]) > 3


def test_it_makes_room_and_says_so_beforehand(crafting_driver, campaign_fixture):
    enqueue_task(campaign_fixture, crafting_driver.ketta, "maintenance")
    enqueue_task(campaign_fixture, crafting_driver.ketta, "experience")
    assert "will set aside Gain Experience" in crafting_driver.request_estimate().text
    crafting_driver.start_project(assets=2, ability=3)
    assert list_running_kinds(campaign_fixture, crafting_driver.ketta) == ["craft", "maintenance"]
    advance_days(campaign_fixture, 1)
    assert list_running_kinds(campaign_fixture, crafting_driver.ketta) == ["experience", "maintenance"]


def test_waiting_for_iotum_frees_the_slot_until_it_arrives(crafting_driver, campaign_fixture):
    enqueue_task(campaign_fixture, crafting_driver.ketta, "scavenge")
    crafting_driver.start_project(assets=2, ability=1)
    assert list_running_kinds(campaign_fixture, crafting_driver.ketta) == ["craft"]
    crafting_driver.load_dice(1, 1)
    assert "Waiting for 1 pliable metal" in advance_days(campaign_fixture, 3)[-1]
    assert list_running_kinds(campaign_fixture, crafting_driver.ketta) == ["scavenge"]
    crafting_driver.give_stock(crafting_driver.ketta, pliable_metal=1)
    assert list_running_kinds(campaign_fixture, crafting_driver.ketta) == ["craft"]


@pytest.mark.parametrize(("handed_over", "passed"), [(False, 0), (True, 1)])
def test_only_a_follower_works_while_the_crafter_is_away(
    crafting_driver, campaign_fixture, gm, handed_over, passed
):
    project = crafting_driver.start_project()
    crafting_driver.load_dice(20)
    wick = campaign_fixture.add(
        Follower(character=crafting_driver.ketta, name="Wick", modifications="Crafting numenera")
    )
    submit_form(
        gm, campaign_fixture.build_url("crafting:terms", project), follower=wick.pk if handed_over else ""
    )
    with campaign_fixture.edit_and_commit() as game:
        game.get(Character, crafting_driver.ketta.pk).present = False
    advance_days(campaign_fixture, 3)
    assert campaign_fixture.reload_row(project).passed == passed


def test_a_helper_gives_a_slot_and_may_take_it_back(crafting_driver, campaign_fixture, player):
    dorrun = campaign_fixture.create_character("Dorrun")
    project = crafting_driver.start_project(helper=dorrun.pk)
    advance_days(campaign_fixture, 1)
    assert (list_running_kinds(campaign_fixture, dorrun), campaign_fixture.reload_row(project).helper_id) == (
        ["help"],
        dorrun.pk,
    )
    player.post(
        campaign_fixture.build_url("downtime:cancel", campaign_fixture.load_game().first(Task, kind="help"))
    )
    assert crafting_driver.get_log_lines()[-1] == "Lightning turret has no helper now: difficulty 5"


def test_a_busy_helper_is_refused(crafting_driver, campaign_fixture, player):
    dorrun = campaign_fixture.create_character("Dorrun")
    enqueue_task(campaign_fixture, dorrun, "maintenance")
    enqueue_task(campaign_fixture, dorrun, "experience")
    assert (
        "Dorrun has 2 tasks for 2"
        in submit_form(player, crafting_driver.get_planner_url(), helper=dorrun.pk).text
    )


def test_only_one_pc_can_help(crafting_driver, campaign_fixture):
    crafting_driver.start_project()
    helpers = [campaign_fixture.create_character(name) for name in ("Dorrun", "Pell")]
    for helper in helpers:
        enqueue_task(campaign_fixture, helper, "help", task=str(get_craft_task(campaign_fixture).pk))
    assert [list_running_kinds(campaign_fixture, helper) for helper in helpers] == [["help"], []]
    assert crafting_driver.get_log_lines()[-1] == "Dorrun helps with Lightning turret: difficulty 4"


def test_cancelling_the_task_gives_up_the_project(crafting_driver, campaign_fixture, player):
    crafting_driver.start_project()
    player.post(campaign_fixture.build_url("downtime:cancel", get_craft_task(campaign_fixture)))
    assert (campaign_fixture.load_game().all(Project), crafting_driver.get_stock(crafting_driver.ketta)) == (
        [],
        TURRET_COST,
    )


def test_the_outlook_sees_the_finish(crafting_driver, campaign_fixture):
    crafting_driver.start_project()
    crafting_driver.load_dice(1, 1, 1)
    day, lines = outlook.build_outlook(campaign_fixture.load_game(campaign_fixture.player)).days[0]
    assert (day, lines[0].text.startswith("Ketta finishes Lightning turret")) == (12, True)


def test_the_picker_leads_to_the_planner(crafting_driver, campaign_fixture, player):
    page = player.get(
        campaign_fixture.build_url("downtime:queue", crafting_driver.ketta, "craft"), follow=True
    )
    assert crafting_driver.get_planner_url() in page.text


def test_finding_a_plan_offers_real_unknown_ones(crafting_driver, campaign_fixture, player, monkeypatch):
    url = campaign_fixture.build_url("downtime:queue", crafting_driver.ketta, "find_plan")
    page = player.get(url)
    assert ("Rain caller (level 5)" in page.text, "Lightning turret" in page.text) == (True, False)
    player.post(url, {**parse_form_data(page), "name": "Rain caller"})
    monkeypatch.setattr(
        "campaigns.persistence.recorded_dice.compute_keyed_roll", lambda secret, key, sides: sides
    )
    advance_days(campaign_fixture, 31)
    assert campaign_fixture.load_game().first(KnownPlan, name="Rain caller").level == 5
