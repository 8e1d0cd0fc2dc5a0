"""Helpers, allies and rolls at the table do what the project's page shows."""

import pytest

from characters.models import Character
from crafting.models import Project
from downtime.models import Task
from tests.crafting.driver import TWO_DAY_OPTIONS
from tests.crafting.test_as_task import advance_days, enqueue_task, list_running_kinds
from tests.fixtures import parse_form_data, submit_form


@pytest.fixture
def dorrun(campaign_fixture):
    return campaign_fixture.create_character("Dorrun")


def set_present(campaign_fixture, character, present):
    with campaign_fixture.edit_and_commit() as game:
        game.get(Character, character.pk).present = present


def test_away_helper_is_refused_and_eases_no_estimate(crafting_driver, campaign_fixture, player, dorrun):
    set_present(campaign_fixture, dorrun, False)
    assert (
        crafting_driver.request_estimate(helper=dorrun.pk).context["project_state"].assessment.difficulty == 5
    )
    response = submit_form(player, crafting_driver.get_planner_url(), helper=dorrun.pk)
    assert response.context["form"].has_error("helper", "helper_absent")
    response = submit_form(
        player,
        campaign_fixture.build_url("crafting:terms", crafting_driver.start_project()),
        helper=dorrun.pk,
    )
    assert response.context["form"].has_error("helper", "helper_absent")


@pytest.mark.parametrize(("key", "difficulty"), [("lightning-turret", 5), ("rejuvenator", 2)])
def test_helper_who_goes_away_stops_easing(crafting_driver, campaign_fixture, dorrun, key, difficulty):
    project = crafting_driver.start_project(key, helper=dorrun.pk)
    assert crafting_driver.get_state(project).job.difficulty == difficulty - 1
    set_present(campaign_fixture, dorrun, False)
    assert crafting_driver.get_state(project).job.difficulty == difficulty


def test_helper_of_a_stand_in_eases_again_on_returning(crafting_driver, campaign_fixture, gm, dorrun):
    project = crafting_driver.start_project(helper=dorrun.pk)
    submit_form(gm, campaign_fixture.build_url("crafting:terms", project), ally="Sefa")
    for character in (crafting_driver.ketta, dorrun):
        set_present(campaign_fixture, character, False)
    assert crafting_driver.get_state(project).job.difficulty == 5
    set_present(campaign_fixture, dorrun, True)
    assert crafting_driver.get_state(project).job.difficulty == 4


def test_pc_ally_spends_a_slot_without_easing(crafting_driver, campaign_fixture, gm, dorrun):
    project = crafting_driver.start_project(**TWO_DAY_OPTIONS)
    submit_form(gm, campaign_fixture.build_url("crafting:terms", project), ally="dorrun")
    set_present(campaign_fixture, crafting_driver.ketta, False)
    assert (
        list_running_kinds(campaign_fixture, dorrun),
        crafting_driver.get_state(project).job.difficulty,
    ) == (["help"], 2)
    with campaign_fixture.edit_and_commit() as game:
        game.get(Character, dorrun.pk).name = "Dorrun the Tall"
    crafting_driver.load_dice(20, 20)
    assert advance_days(campaign_fixture, 2)[-1].startswith("Dorrun the Tall finishes Lightning turret")
    assert campaign_fixture.load_game().all(Task) == []


def test_busy_pc_ally_is_refused(crafting_driver, campaign_fixture, gm, dorrun):
    for kind in ("maintenance", "experience"):
        enqueue_task(campaign_fixture, dorrun, kind)
    terms_url = campaign_fixture.build_url("crafting:terms", crafting_driver.start_project())
    assert "Dorrun has 2 tasks for 2" in submit_form(gm, terms_url, ally="Dorrun").text
    response = submit_form(gm, terms_url, ally="Ketta")
    assert response.context["form"].has_error("ally", "ally_has_role")


def test_work_waits_for_a_pc_ally_who_leaves_or_cancels(
    crafting_driver, campaign_fixture, gm, player, dorrun
):
    project = crafting_driver.start_project(**TWO_DAY_OPTIONS)
    submit_form(gm, campaign_fixture.build_url("crafting:terms", project), ally="Dorrun")
    set_present(campaign_fixture, dorrun, False)
    assert crafting_driver.get_state(project).delay == "Dorrun is away"
    set_present(campaign_fixture, dorrun, True)
    assert (crafting_driver.get_state(project).delay, list_running_kinds(campaign_fixture, dorrun)) == (
        "",
        ["help"],
    )
    player.post(
        campaign_fixture.build_url("downtime:cancel", campaign_fixture.load_game().first(Task, kind="help"))
    )
    advance_days(campaign_fixture, 3)
    assert crafting_driver.get_state(project).done == 0


def test_pausing_frees_the_pc_ally(crafting_driver, campaign_fixture, gm, player, dorrun):
    project = crafting_driver.start_project()
    submit_form(gm, campaign_fixture.build_url("crafting:terms", project), ally="Dorrun")
    for action in ("pause", "resume"):
        player.post(campaign_fixture.build_url(f"crafting:{action}", project))
    assert (
        list_running_kinds(campaign_fixture, dorrun),
        crafting_driver.get_state(project).job.difficulty,
    ) == ([], 5)


@pytest.mark.parametrize(("effort", "passed", "spent"), [(None, 2, 3), ("", 2, 3), (0, 1, 0)])
def test_standing_order_applies_at_the_table(
    crafting_driver, campaign_fixture, player, effort, passed, spent
):
    project = crafting_driver.start_project("rejuvenator", level=3, effort=1, effort_from=2)
    page_url, roll_url = (
        campaign_fixture.build_url("crafting:project", project),
        campaign_fixture.build_url("crafting:roll", project),
    )
    player.post(roll_url, {**parse_form_data(player.get(page_url)), "face": 3})
    page = player.get(page_url)
    # Subtask 2 with one level of Effort needs 3 or more.
    assert page.context["forecast"].subtasks[1].chance == pytest.approx(0.9)
    player.post(
        roll_url, {**parse_form_data(page), "face": 3} | ({} if effort is None else {"effort": effort})
    )
    assert (
        campaign_fixture.reload_row(project).passed,
        campaign_fixture.reload_row(crafting_driver.ketta).intellect_spent,
    ) == (passed, spent)


def test_current_subtask_shows_the_chance_with_the_pool_that_is_left(
    crafting_driver, campaign_fixture, player
):
    project = crafting_driver.start_project("rejuvenator", effort=1)
    with campaign_fixture.edit_and_commit() as game:
        crafter = game.get(Character, crafting_driver.ketta.pk)
        crafter.intellect_spent = crafter.intellect - 1
    forecast = player.get(campaign_fixture.build_url("crafting:project", project)).context["forecast"]
    assert forecast.subtasks[0].chance == pytest.approx(0.9)


def test_paused_job_cannot_be_rolled(crafting_driver, campaign_fixture, player):
    project = crafting_driver.start_project("rejuvenator")
    player.post(campaign_fixture.build_url("crafting:pause", project))
    roll_url, rows = campaign_fixture.build_url("crafting:roll", project), campaign_fixture.read_rows()
    assert roll_url not in player.get(campaign_fixture.build_url("crafting:project", project)).text
    assert "cannot be rolled. Paused" in player.post(roll_url, {"turn": 0, "face": 20}, follow=True).text
    assert campaign_fixture.read_rows() == rows
    assert campaign_fixture.load_game().first(Project).passed == 0
