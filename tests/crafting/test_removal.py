"""Removing a row updates the projects that depend on it. The turret is difficulty 5 for Ketta."""

import pytest

from campaigns.models import ChronicleEntry
from campaigns.persistence import removal, undo
from campaigns.presenters import removal_preview
from characters.models import Follower, Item
from communities.models import Structure
from crafting.models import DamagedItem, Project, Vehicle
from downtime.models import Task
from maps.models import District, Placement
from tests.crafting.driver import TURRET_COST, confirm_removal
from tests.fixtures import submit_form


def preview_and_remove(campaign_fixture, row):
    """Remove `row`, and return the sentences of its preview."""
    with campaign_fixture.edit_and_commit() as game:
        row = game.get(type(row), row.pk)
        preview = removal_preview.preview_removal(game, row)
        removal.remove_row(game, row)
    return preview.side_effects + preview.removed + preview.detached


@pytest.fixture
def borrowing_project(crafting_driver):
    crafting_driver.give_stock(crafting_driver.ketta, io=-3, parts=-30)
    crafting_driver.give_stock(crafting_driver.thawl, io=3, parts=30)
    return crafting_driver.start_project()


def test_removing_the_crafter_repays_the_town(crafting_driver, campaign_fixture, gm, borrowing_project):
    crafting_driver.load_dice(20)
    crafting_driver.work_days(3)
    preview = confirm_removal(gm, campaign_fixture.build_url("characters:edit", crafting_driver.ketta))
    # One subtask of five has used 6 of the 30 parts.
    assert "Thawl gets back 3 io and 24 parts" in preview
    game = campaign_fixture.load_game()
    assert (crafting_driver.get_stock(crafting_driver.thawl), game.all(Project), game.all(Task)) == (
        {"io": 3, "parts": 24},
        [],
        [],
    )


def test_undoing_the_removal_restores_the_project_and_the_debt(
    crafting_driver, campaign_fixture, borrowing_project
):
    preview_and_remove(campaign_fixture, crafting_driver.ketta)
    with campaign_fixture.edit_and_commit() as game:
        undo.undo_entry(game, game.campaign.revision)
    assert (
        crafting_driver.get_stock(crafting_driver.thawl),
        campaign_fixture.reload_row(borrowing_project).borrowed,
    ) == ({}, {"io": 3, "parts": 30})


def test_removing_the_community_ends_its_installation(crafting_driver, campaign_fixture, borrowing_project):
    assert any(
        "Ketta gets back 4 io" in line for line in preview_and_remove(campaign_fixture, crafting_driver.thawl)
    )
    assert (campaign_fixture.load_game().all(Project), crafting_driver.get_stock(crafting_driver.ketta)) == (
        [],
        TURRET_COST,
    )


def test_portable_work_outlives_the_community(crafting_driver, campaign_fixture):
    project = crafting_driver.start_project("salvagers-lens")
    assert "Ketta goes on with Salvager’s lens, without Thawl’s stock." in preview_and_remove(
        campaign_fixture, crafting_driver.thawl
    )
    assert campaign_fixture.reload_row(project).community is None


def test_parked_vehicle_outlives_the_community_as_gear(crafting_driver, campaign_fixture):
    fields = {"name": "Skiff", "kind": "vehicle", "level": 3, "condition": "minor"}
    skiff = campaign_fixture.add(Structure(community_id=crafting_driver.thawl.pk, **fields))
    campaign_fixture.add(Vehicle(character_id=crafting_driver.ketta.pk, structure_id=skiff.pk))
    assert "Ketta keeps Skiff as gear." in preview_and_remove(campaign_fixture, crafting_driver.thawl)
    assert [
        (row.name, row.level, row.condition) for row in campaign_fixture.load_game().all(DamagedItem)
    ] == [("Skiff", 3, "minor")]


def test_removing_a_secret_structure_ends_its_repair_in_secret(crafting_driver, campaign_fixture, player):
    fields = {"name": "Vexmarrow", "design": "Lightning turret", "kind": "installation", "condition": "major"}
    structure = campaign_fixture.add(Structure(community_id=crafting_driver.thawl.pk, level=4, **fields))
    player.get(submit_form(player, campaign_fixture.build_url("crafting:repair", structure)).url)
    with campaign_fixture.edit_and_commit() as game:
        game.get(Structure, structure.pk).secret = True
    preview_and_remove(campaign_fixture, structure)
    assert crafting_driver.get_stock(crafting_driver.ketta) == TURRET_COST
    for page in ("crafting:stock", "crafting:workshop", "downtime:chronicle"):
        assert "Vexmarrow" not in player.get(campaign_fixture.build_url(page)).text


def test_removing_an_item_ends_its_repair(crafting_driver, campaign_fixture, player):
    item = campaign_fixture.add(
        Item(character_id=crafting_driver.ketta.pk, name="Salvager’s lens", kind="artifact", level=2)
    )
    submit_form(
        player,
        campaign_fixture.build_url(
            "crafting:repair", campaign_fixture.add(DamagedItem(item_id=item.pk, condition="major"))
        ),
    )
    assert any(
        "Ketta gets back 2 io and 2 responsive synth" in line
        for line in preview_and_remove(campaign_fixture, item)
    )
    assert crafting_driver.get_stock(crafting_driver.ketta) == TURRET_COST


def test_removing_the_helper_keeps_the_share_of_time(crafting_driver, campaign_fixture):
    helper = campaign_fixture.create_character("Dorrun")
    project = crafting_driver.start_project(helper=helper.pk)
    crafting_driver.work_days(1)
    assert "Lightning turret has no helper now: difficulty 5." in preview_and_remove(campaign_fixture, helper)
    # Four subtasks in six days, so one day was two thirds of an interval.
    assert crafting_driver.get_state(project).done == pytest.approx(2 / 3)


def test_removing_the_follower_returns_the_work(crafting_driver, campaign_fixture, gm):
    project = crafting_driver.start_project()
    follower = campaign_fixture.add(
        Follower(character_id=crafting_driver.ketta.pk, name="Wick", modifications="Crafting numenera")
    )
    submit_form(gm, campaign_fixture.build_url("crafting:terms", project), follower=follower.pk)
    assert preview_and_remove(campaign_fixture, follower) == ["Ketta takes Lightning turret back."]


def test_removing_a_district_names_its_structures(crafting_driver, campaign_fixture, gm):
    district = campaign_fixture.add(District(community_id=crafting_driver.thawl.pk, name="Docks"))
    mill = campaign_fixture.add(Structure(community_id=crafting_driver.thawl.pk, name="Mill"))
    campaign_fixture.add(Placement(structure_id=mill.pk, district_id=district.pk))
    assert "No district will hold Mill." in confirm_removal(
        gm, campaign_fixture.build_url("maps:district", district)
    )
    assert campaign_fixture.load_game().first(Placement).district is None


def test_hiding_a_crafted_structure_hides_its_whole_history(crafting_driver, campaign_fixture, player):
    player.get(
        campaign_fixture.build_url(
            "crafting:project", crafting_driver.start_project(name="Vexmarrow", assets=2, ability=3)
        )
    )
    crafting_driver.work_days(1)
    with campaign_fixture.edit_and_commit() as game:
        game.first(Structure).secret = True
    assert (
        campaign_fixture.load_game().query_history(ChronicleEntry).filter(text__contains="Vexmarrow").count()
        == 2
    )
    for page in ("crafting:stock", "crafting:workshop", "downtime:chronicle"):
        assert "Vexmarrow" not in player.get(campaign_fixture.build_url(page)).text
