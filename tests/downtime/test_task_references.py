"""A task follows the rows that it refers to through a rename, and no rule reads display text."""

import pytest

from campaigns.models import ChronicleEntry
from characters.models import Ability, KnownPlan, Skill
from characters.services import stock
from communities.models import Structure
from conflicts.models import Threat
from crafting.models import Plan
from crafting.rules.starter import STARTER_PLANS
from downtime.models import Bond, Scene, Task, Treaty
from downtime.presenters.chronicle import build_news
from downtime.task_queue import scheduler
from tests.downtime.driver import get_page_text
from tests.fixtures import submit_form


@pytest.fixture(params=["starter", "own"])
def plan(request, campaign_fixture):
    row = Plan.from_starter(STARTER_PLANS["dart-turret"])
    if request.param == "own":
        row.replaces, row.name = "", "Spike thrower"
    return campaign_fixture.add(row)


@pytest.mark.parametrize("rename", [str.upper, lambda name: "Needler"], ids=["case", "name"])
def test_research_follows_its_plan_through_a_rename(downtime_driver, plan, rename):
    downtime_driver.enqueue_task(downtime_driver.create_pc(type="wright"), "find_plan", name=plan.key)
    downtime_driver.advance_time(20, "day")
    downtime_driver.update_row(plan, name=rename(plan.name))
    downtime_driver.advance_time(11, "day")
    assert [row.name for row in downtime_driver.list_rows(KnownPlan, plan_key=plan.key)] == [
        rename(plan.name)
    ]


def test_research_into_a_plan_made_secret_waits_and_names_nothing(
    downtime_driver, campaign_fixture, player, plan
):
    task = downtime_driver.enqueue_task(downtime_driver.create_pc(type="wright"), "find_plan", name=plan.key)
    downtime_driver.advance_time(20, "day")
    downtime_driver.update_row(plan, name="Doom engine", secret=True)
    downtime_driver.advance_time()
    for page in ("campaigns:home", "downtime:tasks", "downtime:chronicle", "downtime:outlook"):
        text = get_page_text(player.get(campaign_fixture.build_url(page)))
        assert ("Doom engine" in text, "drops" in text) == (False, False)
    assert (campaign_fixture.reload_row(task).state, campaign_fixture.reload_row(task).progress) == (
        "queued",
        20,
    )
    downtime_driver.update_row(plan, secret=False)
    downtime_driver.advance_time(11, "day")
    assert len(downtime_driver.list_rows(KnownPlan, plan_key=plan.key)) == 1


def test_the_form_accepts_a_plans_name_and_stores_its_key(downtime_driver, campaign_fixture, player):
    submit_form(
        player,
        campaign_fixture.build_url("downtime:queue", downtime_driver.create_pc(type="wright"), "find_plan"),
        name="dart TURRET",
    )
    assert downtime_driver.list_rows(Task)[0].choices == {"name": "dart-turret"}


@pytest.mark.parametrize("model", [Skill, Ability])
def test_a_renamed_skill_or_trained_ability_still_eases_the_roll(downtime_driver, campaign_fixture, model):
    pc = downtime_driver.create_pc()
    training = {"level": 1} if model is Skill else {"trained": True}
    row = campaign_fixture.add(model(character_id=pc.pk, name="Tracking", **training))
    downtime_driver.enqueue_task(pc, "discover", skill=row)
    downtime_driver.update_row(row, name="Pathfinding")
    downtime_driver.faces = [12]  # Difficulty 5, eased to 4.
    downtime_driver.advance_time()
    assert "Ketta finishes Discover New Area" in downtime_driver.get_chronicle_text()


def test_the_need_for_leave_is_read_from_its_code(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "happiness")
    task = downtime_driver.enqueue_task(pc, "scavenge")
    task.blocked_message = "Any other wording"
    assert scheduler.needs_concurrency_permission(task)


def test_care_keeps_only_the_bond_that_was_picked(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc()
    first, _ = (
        campaign_fixture.add(Bond(character_id=pc.pk, name="Ansa", pool="might", due=40)) for _ in range(2)
    )
    downtime_driver.enqueue_task(pc, "keep_bond", bond=first)
    downtime_driver.advance_time()
    assert [bond.due for bond in downtime_driver.list_rows(Bond)] == [31 + 93, 40]


def test_a_bond_cannot_take_the_name_of_another(downtime_driver, campaign_fixture, gm):
    pc = downtime_driver.create_pc()
    _, bree = (
        campaign_fixture.add(Bond(character_id=pc.pk, name=name, pool="might")) for name in ("Ansa", "Bree")
    )
    assert (
        "another loved one of that name"
        in submit_form(gm, campaign_fixture.build_url("downtime:bond", bree), name="ANSA").text
    )


def test_own_results_follow_the_character_and_not_the_name(downtime_driver, campaign_fixture):
    other, own = downtime_driver.create_pc("Brack", player_id=None), downtime_driver.create_pc()
    downtime_driver.enqueue_task(other, "happiness")
    downtime_driver.enqueue_task(own, "experience")
    downtime_driver.advance_time()
    downtime_driver.update_row(own, name="Ysolde")
    downtime_driver.update_row(other, name="Ketta")
    assert (
        build_news(campaign_fixture.load_game(campaign_fixture.player)).headlines[0].text
        == "Ketta finishes Gain Experience: +1 XP."
    )


def test_lines_on_a_treaty_are_hidden_with_its_neighbour(downtime_driver, campaign_fixture, gm):
    ford, pc = campaign_fixture.create_community("Ford", standing="neighbour"), downtime_driver.create_pc()
    for kind in ("stores", "relax"):
        downtime_driver.enqueue_task(pc, kind, repeat=True)
    submit_form(
        gm, campaign_fixture.build_url("downtime:new_treaty"), terms="iotum", iotum="quantium", keeper=pc.pk
    )
    downtime_driver.advance_time()
    lines = [
        line for line in campaign_fixture.load_game().query_history(ChronicleEntry) if "Ford" in line.text
    ]
    assert [
        line.is_about(ford) and line.is_about(downtime_driver.list_rows(Treaty)[0]) for line in lines
    ] == [True] * 3
    downtime_driver.update_row(ford, secret=True)
    assert [
        line
        for line in campaign_fixture.load_game(campaign_fixture.player).query_history(ChronicleEntry)
        if "Ford" in line.text
    ] == []


def test_talks_with_a_neighbour_made_secret_wait_until_it_is_revealed(downtime_driver, campaign_fixture):
    ford = campaign_fixture.create_community("Ford", standing="neighbour")
    task = downtime_driver.enqueue_task(downtime_driver.create_pc(), "treat", neighbour=ford)
    downtime_driver.advance_time(20, "day")
    downtime_driver.update_row(ford, secret=True)
    downtime_driver.advance_time()
    task = campaign_fixture.reload_row(task)
    assert (task.blocked_reason, task.progress) == (Task.BlockedReason.SECRET_TARGET, 20)
    assert downtime_driver.list_rows(Scene) == []
    downtime_driver.update_row(ford, secret=False)
    downtime_driver.advance_time(11, "day")
    assert [scene.neighbour_id for scene in downtime_driver.list_rows(Scene)] == [ford.pk]


def test_training_a_horde_made_secret_waits(downtime_driver, campaign_fixture):
    horde = campaign_fixture.add(Threat(name="Riders", allied=True))
    task = downtime_driver.enqueue_task(downtime_driver.create_pc(type="glaive"), "defenders", horde=horde)
    downtime_driver.update_row(horde, secret=True)
    assert campaign_fixture.reload_row(task).blocked_reason == Task.BlockedReason.SECRET_TARGET


def test_only_a_gm_sees_which_secret_structure_is_being_repaired(
    downtime_driver, campaign_fixture, gm, player
):
    pc = downtime_driver.create_pc(type="wright", tier=2)
    for material in ("io", "responsive_synth", "pliable_metal", "parts"):
        with campaign_fixture.edit_and_commit() as game:
            stock.add_stock(game, game.get(type(pc), pc.pk), material, 30, "Test")
    fields = {"name": "Vexmarrow", "design": "Lightning turret", "kind": "installation", "condition": "major"}
    structure = campaign_fixture.add(Structure(community_id=downtime_driver.town.pk, level=4, **fields))
    player.get(submit_form(player, campaign_fixture.build_url("crafting:repair", structure)).url)
    downtime_driver.update_row(structure, secret=True)
    assert [task.is_running for task in downtime_driver.list_rows(Task)] == [True]
    assert "Repair of Vexmarrow (secret)" in gm.get(campaign_fixture.build_url("downtime:tasks")).text
    for page in ("downtime:tasks", "campaigns:home"):
        assert "Vexmarrow" not in player.get(campaign_fixture.build_url(page)).text
    assert "Vexmarrow" not in gm.get(campaign_fixture.build_url("campaigns:table")).text
