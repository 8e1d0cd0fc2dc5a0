"""A project's site. The turret is difficulty 5 for Ketta, and its field reaches 40 feet."""

import math
import re

import pytest

from campaigns.registry import reconcile_state
from characters.models import Character
from communities.models import Structure
from crafting.models import Project
from maps.models import Exemption, Layout, Placement
from maps.services import sites
from tests.crafting.driver import TURRET_COST
from tests.fixtures import parse_form_data, submit_form


@pytest.fixture
def add_installation(crafting_driver, campaign_fixture):
    """A level 5 installation, whose field reaches 50 feet."""

    def add_placed_installation(x=0, name="Fabricator", **fields):
        with campaign_fixture.edit_and_commit() as game:
            structure = Structure(
                community_id=crafting_driver.thawl.pk, name=name, kind="installation", level=5, **fields
            )
            return sites.place_structure(game, game.add(structure), x, 0).structure

    return add_placed_installation


@pytest.mark.parametrize(("east", "difficulty"), [(20, 7), (60, 6), (90, 5), ("", 5)])
def test_a_moved_project_is_hindered_by_its_new_neighbours_alone(
    crafting_driver, campaign_fixture, player, add_installation, east, difficulty
):
    add_installation()
    project = crafting_driver.start_project(x=70, y=0)
    submit_form(player, campaign_fixture.build_url("crafting:site", project), x=east, y=east and 0)
    moved = crafting_driver.get_state(project)
    assert (moved.project.x, moved.assessment.difficulty) == (east or None, difficulty)


def test_a_move_keeps_the_subtasks_passed_and_the_share_of_an_interval(
    crafting_driver, campaign_fixture, player, add_installation
):
    add_installation()
    project = crafting_driver.start_project(x=70, y=0)
    crafting_driver.load_dice(20)
    crafting_driver.work_days(8)
    submit_form(player, campaign_fixture.build_url("crafting:site", project), x=200)
    assert crafting_driver.get_state(project).done == pytest.approx(6 * 8 / 31, abs=0.001)


def test_a_project_moves_to_the_nearest_safe_site_once(
    crafting_driver, campaign_fixture, player, add_installation
):
    add_installation()
    project = crafting_driver.start_project(x=20, y=0)
    safe = campaign_fixture.build_url("crafting:safe_site", project)
    assert safe in player.get(campaign_fixture.build_url("crafting:site", project)).text
    player.post(safe)
    moved = crafting_driver.get_state(project)
    assert moved.assessment.difficulty == 5
    assert 90 <= math.hypot(*moved.project.position) <= 91
    assert "clear of every field" in player.post(safe, follow=True).text


@pytest.mark.parametrize(
    ("site", "reason"),
    [
        ({"x": 0}, "The difficulty is 11"),
        ({"y": ""}, "both east and south"),
        ({"x": 10**6}, "less than or equal"),
    ],
)
def test_a_bad_move_changes_nothing(
    crafting_driver, campaign_fixture, player, add_installation, site, reason
):
    for _ in range(3):
        add_installation()
    project = crafting_driver.start_project(x=500, y=0)
    rows = campaign_fixture.read_rows()
    assert reason in submit_form(player, campaign_fixture.build_url("crafting:site", project), **site).text
    assert campaign_fixture.read_rows() == rows


def test_a_secret_field_hinders_a_moved_project_unnamed(
    crafting_driver, campaign_fixture, player, add_installation
):
    add_installation(name="Vexmarrow", secret=True)
    project = crafting_driver.start_project(x=500, y=0)
    submit_form(player, campaign_fixture.build_url("crafting:site", project), x=60)
    assert (
        campaign_fixture.reload_row(project).interference,
        campaign_fixture.reload_row(project).hidden,
    ) == (0, 1)
    for page in ("project", "site"):
        assert "Vexmarrow" not in player.get(campaign_fixture.build_url(f"crafting:{page}", project)).text


def test_a_site_is_typed_in_the_maps_unit(crafting_driver, campaign_fixture, player):
    campaign_fixture.add(Layout(community_id=crafting_driver.thawl.pk, units="metres"))
    url = campaign_fixture.build_url("crafting:site", project := crafting_driver.start_project(x=30, y=0))
    assert float(parse_form_data(player.get(url))["x"][0]) == 30
    submit_form(player, url, y=-3)
    assert campaign_fixture.reload_row(project).position == (100, -10, 0)


@pytest.mark.parametrize("layout", [{"style": "abstract"}, {"secret": True}])
def test_with_no_map_to_see_a_player_cannot_move_a_site(crafting_driver, campaign_fixture, player, layout):
    project = crafting_driver.start_project(x=0, y=0)
    campaign_fixture.add(Layout(community_id=crafting_driver.thawl.pk, **layout))
    assert player.get(campaign_fixture.build_url("crafting:site", project)).status_code == 404
    assert (
        "no reactive field on the map"
        in player.post(campaign_fixture.build_url("crafting:safe_site", project), follow=True).text
    )


def test_with_no_map_the_gm_judges_the_steps_again(crafting_driver, campaign_fixture, gm):
    campaign_fixture.add(Layout(community_id=crafting_driver.thawl.pk, style="abstract"))
    project = crafting_driver.start_project(interference=2)
    submit_form(gm, campaign_fixture.build_url("crafting:site", project), interference=1)
    assert crafting_driver.get_state(project).assessment.difficulty == 6


def test_a_player_moves_only_their_own_project(crafting_driver, campaign_fixture, player):
    project = crafting_driver.start_project(x=0, y=0)
    with campaign_fixture.edit_and_commit() as game:
        game.get(Character, crafting_driver.ketta.pk).player_id = None
    for page in ("site", "safe_site"):
        assert (
            player.post(campaign_fixture.build_url(f"crafting:{page}", project), {"x": 9, "y": 9}).status_code
            == 403
        )


def test_the_gm_exempts_an_installation_from_all_others_of_its_plan(
    crafting_driver, campaign_fixture, gm, player, add_installation
):
    twins = [
        add_installation(0, "Lightning turret"),
        add_installation(10, "Old Sparky", design="Lightning turret"),
    ]
    add_installation(80)
    project = crafting_driver.start_project(x=5, y=0, assets=2, ability=3)
    assert campaign_fixture.reload_row(project).interference == 2 + 2 + 1
    url = campaign_fixture.build_url("crafting:site", project)
    submit_form(player, url, ignores_kin="on")
    assert campaign_fixture.reload_row(project).interference == 5
    submit_form(gm, url, ignores_kin="on")
    assert campaign_fixture.reload_row(project).interference == 1
    crafting_driver.load_dice(20)
    crafting_driver.work_days(1)
    assert [row.second for row in campaign_fixture.load_game().all(Exemption)] == twins


def test_a_rod_shrinks_the_field_of_what_is_put_on_the_map_later(crafting_driver, campaign_fixture, gm):
    crafting_driver.give_stock(crafting_driver.ketta, scalar_boson_rod=1)
    assert crafting_driver.start_project(rod="on", assets=2, ability=3).held == TURRET_COST | {
        "scalar_boson_rod": 1
    }
    crafting_driver.work_days(1)
    gm.post(
        campaign_fixture.build_url("maps:move", campaign_fixture.load_game().first(Structure)),
        {"x": 0, "y": 0},
    )
    game = campaign_fixture.load_game()
    assert sites.get_field_source(game, game.first(Structure), game.first(Placement)).radius == 40 / 4


def test_interference_follows_a_neighbour_that_is_built_moved_and_lost(
    crafting_driver, campaign_fixture, gm, add_installation
):
    project = crafting_driver.start_project(x=0, y=0)
    crafting_driver.work_days(1)
    neighbour = add_installation(60)
    assert (
        crafting_driver.get_log_lines()[-1]
        == "Reactive fields change the difficulty of Lightning turret from 5 to 6"
    )
    # Five subtasks in 12 days, so one day was 5/12 of an interval.
    assert crafting_driver.get_state(project).done == pytest.approx(5 / 12, abs=0.001)
    gm.post(campaign_fixture.build_url("maps:move", neighbour), {"x": 20, "y": 0})
    assert crafting_driver.get_state(project).assessment.difficulty == 7
    with campaign_fixture.edit_and_commit() as game:
        game.get(Structure, neighbour.pk).condition = "destroyed"
    assert crafting_driver.get_state(project).assessment.difficulty == 5


def test_secret_neighbour_hinders_unnamed_in_a_players_forecast_too(
    crafting_driver, campaign_fixture, add_installation
):
    project = crafting_driver.start_project(x=0, y=0)
    add_installation(60, name="Vexmarrow", secret=True)
    assert (
        crafting_driver.get_log_lines()[-1]
        == "Something changes the difficulty of Lightning turret from 5 to 6"
    )
    forecast = campaign_fixture.load_game(campaign_fixture.player).create_forecast_copy()
    reconcile_state(forecast)
    assert forecast.get(Project, project.pk).hidden == 1


def test_map_shows_an_overlap_with_work_under_way(crafting_driver, campaign_fixture, gm, add_installation):
    project, neighbour = crafting_driver.start_project(x=0, y=0), add_installation(10)
    map_url = f"{campaign_fixture.build_url('maps:map', crafting_driver.thawl)}?selected={neighbour.pk}"
    text = gm.get(map_url).text
    assert re.search(r"Lightning turret \(being built\)\s*<small>\s*10 ft away; needs 90 ft", text)
    assert "Clear of every field" not in text
    assert "1 overlap" in gm.get(campaign_fixture.build_url("maps:map", crafting_driver.thawl)).text
    submit_form(gm, campaign_fixture.build_url("crafting:site", project), exempt=neighbour.pk)
    assert "Clear of every field" in gm.get(map_url).text


def test_two_projects_hinder_each_other(crafting_driver, campaign_fixture, gm):
    crafting_driver.give_stock(crafting_driver.ketta, **TURRET_COST)
    projects = [crafting_driver.start_project(x=x, y=0) for x in (0, 70)]
    assert [crafting_driver.get_state(project).assessment.difficulty for project in projects] == [6, 6]
    assert (
        "70 ft apart; they need 80 ft"
        in gm.get(campaign_fixture.build_url("maps:map", crafting_driver.thawl)).text
    )
