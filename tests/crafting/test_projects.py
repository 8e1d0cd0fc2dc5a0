import pytest
from django.core.exceptions import NON_FIELD_ERRORS

from characters.models import Follower, Item
from communities.models import Structure
from communities.services.stats import compute_stat_block
from crafting.models import Automaton, Project, Vehicle
from crafting.services import progress
from crafting.services.project_state import ProjectState
from downtime.time import simulation
from maps.models import Placement
from tests.crafting.driver import TURRET_COST, TWO_DAY_OPTIONS
from tests.fixtures import parse_form_data, submit_form


def get_blocked_reason(campaign_fixture, project):
    game = campaign_fixture.load_game()
    return ProjectState(game, game.get(Project, project.pk)).blocked_reason


def test_a_finished_turret_joins_the_stat_block_and_the_map(crafting_driver, campaign_fixture):
    crafting_driver.start_project(x=40, y=-10, name="Old Sparky")
    assert crafting_driver.get_stock(crafting_driver.ketta) == {}
    crafting_driver.load_dice(3, 6, 9, 12, 15)
    crafting_driver.work_days(11)
    assert campaign_fixture.load_game().all(Structure) == []
    crafting_driver.work_days(1)
    game = campaign_fixture.load_game()
    [turret], [placement] = game.all(Structure), game.all(Placement)
    assert (turret.name, turret.design, turret.level, placement.position) == (
        "Old Sparky",
        "Lightning turret",
        4,
        (40, -10, 0),
    )
    assert compute_stat_block(game, turret.community).damage.value == 2
    assert game.all(Project) == []


def test_a_failure_costs_one_interval(crafting_driver, campaign_fixture):
    project = crafting_driver.start_project(**TWO_DAY_OPTIONS)
    crafting_driver.load_dice(2, 3, 5, 6)
    crafting_driver.work_days(3)
    assert campaign_fixture.reload_row(project).passed == 1
    crafting_driver.work_days(1)
    assert campaign_fixture.reload_row(project) is None
    assert not any("mishap" in line for line in crafting_driver.get_log_lines())


def test_a_mishap_stops_the_work_until_the_iotum_is_replaced(crafting_driver, campaign_fixture):
    project = crafting_driver.start_project(**TWO_DAY_OPTIONS)
    crafting_driver.load_dice(2, 2, 20, 20)
    crafting_driver.work_days(30)
    assert get_blocked_reason(campaign_fixture, project) == "Waiting for 1 pliable metal"
    assert campaign_fixture.reload_row(project).passed == 0
    crafting_driver.give_stock(crafting_driver.thawl, pliable_metal=1)
    crafting_driver.work_days(2)
    assert campaign_fixture.reload_row(project) is None
    assert crafting_driver.get_stock(crafting_driver.thawl) == {}


def test_a_spare_is_fitted_at_once(crafting_driver, campaign_fixture):
    crafting_driver.give_stock(crafting_driver.ketta, pliable_metal=2)
    project = crafting_driver.start_project(**TWO_DAY_OPTIONS)
    crafting_driver.load_dice(2, 2, 20, 20)
    crafting_driver.work_days(4)
    assert campaign_fixture.reload_row(project) is None
    assert crafting_driver.get_stock(crafting_driver.ketta) == {"pliable_metal": 1}


def test_subtask_seven_waits_without_burning_iotum_until_the_gm_eases_it(
    crafting_driver, campaign_fixture, gm, player
):
    crafting_driver.give_stock(crafting_driver.ketta, pliable_metal=3)
    project = crafting_driver.start_project(level=6)
    crafting_driver.load_dice(*[20] * 7)
    crafting_driver.work_days(400)
    assert get_blocked_reason(campaign_fixture, project) == "Subtask 7 needs easing"
    assert crafting_driver.get_stock(crafting_driver.ketta) == {"pliable_metal": 3}
    assert "Subtask 7 needs easing" in gm.get(campaign_fixture.build_url("campaigns:home")).text
    submit_form(player, campaign_fixture.build_url("crafting:terms", project), granted=1)
    assert campaign_fixture.reload_row(project).granted == 0
    submit_form(gm, campaign_fixture.build_url("crafting:terms", project), granted=1)
    crafting_driver.work_days(14)
    assert campaign_fixture.reload_row(project) is None


@pytest.mark.parametrize(("easing", "spent"), [(TWO_DAY_OPTIONS, 3), ({"assets": 2}, 0)])
def test_a_standing_order_applies_only_to_intervals_of_a_day_or_less(
    crafting_driver, campaign_fixture, easing, spent
):
    crafting_driver.start_project(**easing, effort=1, effort_from=2)
    crafting_driver.load_dice(19, 19)
    crafting_driver.work_days(3)
    assert campaign_fixture.reload_row(crafting_driver.ketta).intellect_spent == spent


def test_cancelling_returns_what_is_unused_to_where_it_came_from(crafting_driver, campaign_fixture, player):
    crafting_driver.give_stock(crafting_driver.ketta, io=-3)
    crafting_driver.give_stock(crafting_driver.thawl, io=5)
    project = crafting_driver.start_project(**TWO_DAY_OPTIONS)
    crafting_driver.load_dice(20, 2, 2)
    crafting_driver.work_days(3)
    player.post(campaign_fixture.build_url("crafting:cancel", project))
    assert crafting_driver.get_stock(crafting_driver.ketta) == {
        "io": 1,
        "responsive_synth": 3,
        "pliable_metal": 1,
        "parts": 15,
    }
    assert crafting_driver.get_stock(crafting_driver.thawl) == {"io": 5}
    again = player.post(campaign_fixture.build_url("crafting:cancel", project), follow=True)
    assert "over already" in again.text
    assert (
        "gives up Lightning turret"
        in player.get(campaign_fixture.build_url("crafting:project", project)).text
    )


def test_cancelling_at_once_loses_nothing(crafting_driver, campaign_fixture, player):
    player.post(campaign_fixture.build_url("crafting:cancel", crafting_driver.start_project()))
    assert crafting_driver.get_stock(crafting_driver.ketta) == TURRET_COST


def test_time_away_does_not_count_unless_a_trained_follower_takes_over(
    crafting_driver, campaign_fixture, gm, player
):
    project = crafting_driver.start_project(**TWO_DAY_OPTIONS)
    cook = campaign_fixture.add(
        Follower(character=crafting_driver.ketta, name="Tam", modifications="Cooking")
    )
    wick = campaign_fixture.add(
        Follower(character=crafting_driver.ketta, name="Wick", modifications="Crafting numenera")
    )
    player.post(campaign_fixture.build_url("crafting:pause", project))
    crafting_driver.load_dice(20, 20)
    crafting_driver.work_days(9)
    assert campaign_fixture.reload_row(project).passed == 0
    terms = campaign_fixture.build_url("crafting:terms", project)
    assert "Tam has no modification in crafting numenera" in submit_form(gm, terms, follower=cook.pk).text
    submit_form(gm, terms, follower=wick.pk)
    crafting_driver.work_days(2)
    assert crafting_driver.get_log_lines()[-1].startswith("Wick finishes Lightning turret")


def test_a_helper_who_leaves_makes_the_rest_harder(crafting_driver, campaign_fixture, player):
    project = crafting_driver.start_project(helper=campaign_fixture.create_character("Dorrun").pk)
    page = campaign_fixture.build_url("crafting:project", project)
    assert player.get(page).context["project_state"].job.difficulty == 4
    submit_form(player, campaign_fixture.build_url("crafting:terms", project), helper="")
    assert player.get(page).context["project_state"].job.difficulty == 5


def test_a_job_of_hours_is_rolled_at_the_table_once_for_each_tap(crafting_driver, campaign_fixture, player):
    project = crafting_driver.start_project("rejuvenator")
    page, roll = (
        campaign_fixture.build_url("crafting:project", project),
        campaign_fixture.build_url("crafting:roll", project),
    )
    first = {**parse_form_data(player.get(page)), "face": 3}
    player.post(roll, first)
    assert "made already" in player.post(roll, first, follow=True).text
    player.post(roll, {**parse_form_data(player.get(page)), "face": 3, "effort": 1})
    game = campaign_fixture.load_game()
    [item] = game.all(Item)
    assert (item.name, item.kind, item.level, game.today) == ("Rejuvenator", "cypher", 2, 0)
    assert campaign_fixture.reload_row(crafting_driver.ketta).intellect_spent == 3
    assert "3 against 3 (typed in), using 1 level of Effort" in crafting_driver.get_log_lines()[-2]


def test_a_long_job_is_not_rolled_at_the_table(crafting_driver, campaign_fixture, player):
    response = player.post(
        campaign_fixture.build_url("crafting:roll", crafting_driver.start_project()), {"turn": 0}, follow=True
    )
    assert "rolled as time advances" in response.text


def test_routine_work_needs_no_roll_but_takes_its_time(crafting_driver, campaign_fixture):
    crafting_driver.start_project("lamp-moth", assets=2)
    crafting_driver.work_days(1)
    assert campaign_fixture.load_game().all(Automaton) == []
    crafting_driver.work_days(1)
    assert crafting_driver.get_log_lines() == [
        "Ketta starts work on Lamp moth",
        "Ketta finishes Lamp moth (level 1)",
    ]
    assert [row.name for row in campaign_fixture.load_game().all(Automaton)] == ["Lamp moth"]


def build_hover_disc(crafting_driver, **site):
    crafting_driver.give_stock(crafting_driver.ketta, responsive_synth=1, apt_clay=3)
    crafting_driver.start_project("hover-disc", assets=2, ability=3, **site)
    crafting_driver.work_days(3)
    return crafting_driver.campaign_fixture.load_game()


def test_a_vehicle_with_no_site_is_gear(crafting_driver):
    game = build_hover_disc(crafting_driver)
    assert ([item.name for item in game.all(Item)], game.all(Structure)) == (["Hover disc"], [])


def test_a_parked_vehicle_is_one_thing_on_the_map_and_on_its_makers_sheet(
    crafting_driver, campaign_fixture, player
):
    game, sheet = (
        build_hover_disc(crafting_driver, x=0, y=0),
        campaign_fixture.build_url("characters:sheet", crafting_driver.ketta),
    )
    [disc] = [row.structure for row in game.all(Placement)]
    assert (disc.kind, game.all(Item)) == ("vehicle", [])
    assert "Level 3 vehicle · parked in Thawl" in player.get(sheet).text
    submit_form(player, campaign_fixture.build_url("crafting:condition"), condition="major")
    assert campaign_fixture.reload_row(disc).condition == "major"
    assert campaign_fixture.build_url("crafting:repair", disc) in player.get(sheet).text
    assert player.get(campaign_fixture.build_url("crafting:workshop")).context["damaged"] == [disc]
    with campaign_fixture.edit_and_commit() as game:
        game.get(Structure, disc.pk).secret = True
    assert "Level 3 vehicle" not in player.get(sheet).text
    assert "Ketta: Hover disc" not in player.get(campaign_fixture.build_url("crafting:condition")).text
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.get(Structure, disc.pk))
    assert campaign_fixture.load_game().all(Vehicle) == []


def test_an_ally_works_on_while_the_crafter_is_away(crafting_driver, campaign_fixture, gm, player):
    project = crafting_driver.start_project(**TWO_DAY_OPTIONS)
    wick = campaign_fixture.add(
        Follower(character=crafting_driver.ketta, name="Wick", modifications="Crafting numenera")
    )
    terms = campaign_fixture.build_url("crafting:terms", project)
    submit_form(player, terms, ally="Sefa")
    player.post(campaign_fixture.build_url("characters:away", crafting_driver.ketta))
    assert "Ketta is away" in player.get(campaign_fixture.build_url("crafting:project", project)).text
    assert "not to both" in submit_form(gm, terms, ally="Sefa", follower=wick.pk).text
    submit_form(gm, terms, ally="Sefa")
    submit_form(player, terms)
    crafting_driver.load_dice(20, 20)
    with campaign_fixture.edit_and_commit() as game:
        simulation.advance_time(game, game.today + 2)
    assert crafting_driver.get_log_lines()[-1].startswith("Sefa finishes Lightning turret")


def test_only_the_gm_allows_more_projects_than_the_tier(crafting_driver, campaign_fixture, gm, player):
    crafting_driver.give_stock(crafting_driver.ketta, materials=3)
    for _ in range(2):
        crafting_driver.start_project("rope-ladder")
    planner = crafting_driver.get_planner_url("rope-ladder")
    response = submit_form(player, planner, over_limit="on")
    assert response.context["form"].has_error(NON_FIELD_ERRORS, "project_limit")
    response = submit_form(gm, planner)
    assert response.context["form"].has_error(NON_FIELD_ERRORS, "project_limit")
    submit_form(gm, planner, over_limit="on")
    assert len(campaign_fixture.load_game().all(Project)) == 3


def test_looking_ahead_shows_the_finish_with_no_failure_and_no_roll(crafting_driver, campaign_fixture):
    project = crafting_driver.start_project()
    crafting_driver.load_dice(*[1] * 5)
    future = campaign_fixture.load_game(campaign_fixture.player).create_forecast_copy()
    for _ in range(12):
        progress.advance_project_one_day(future, future.get(Project, project.pk))
    assert [line.text for line in future.new_chronicle_entries] == [
        "Ketta finishes Lightning turret (level 4) in Thawl: +1 damage inflicted."
    ]
    assert future.rolls == []


def test_a_project_in_a_community_that_turns_secret_is_hidden(crafting_driver, campaign_fixture, player):
    project = crafting_driver.start_project()
    with campaign_fixture.edit_and_commit() as game:
        game.get(Project, project.pk).community.secret = True
    assert player.get(campaign_fixture.build_url("crafting:project", project)).status_code == 404
    assert "Thawl" not in player.get(campaign_fixture.build_url("crafting:stock")).text
