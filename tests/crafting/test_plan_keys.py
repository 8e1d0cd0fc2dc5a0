"""Rows refer to a plan by key, so renaming, hiding and removing a plan lose nothing."""

import pytest

from campaigns.persistence import undo
from characters.models import Ability, Item, KnownPlan, Skill
from communities.models import Structure
from communities.services.stats import compute_stat_block
from crafting.models import Plan, Project
from crafting.rules.starter import STARTER_PLANS
from crafting.services import plans, repairs
from tests.crafting.driver import TWO_DAY_OPTIONS, confirm_removal
from tests.fixtures import submit_form


@pytest.fixture
def own_plan(crafting_driver, campaign_fixture, gm):
    plan = campaign_fixture.add(Plan(name="Fog still", level=3, iotum={"quantium": 10}))
    submit_form(
        gm, campaign_fixture.build_url("crafting:learn", plan.key), character=crafting_driver.ketta.pk
    )
    return plan


@pytest.fixture
def broken_still(crafting_driver, campaign_fixture, own_plan):
    fields = {"name": "Old Drip", "design": "fog STILL", "kind": "installation", "condition": "major"}
    return campaign_fixture.add(Structure(community_id=crafting_driver.thawl.pk, level=3, **fields))


def get_repair_cost(campaign_fixture, structure):
    game = campaign_fixture.load_game(campaign_fixture.player)
    return repairs.build_repair_plan(game, game.get(Structure, structure.pk)).iotum


@pytest.mark.parametrize("name", ["FOG STILL", "Mist press"])
def test_renamed_plan_stays_known_under_its_new_name(
    crafting_driver, campaign_fixture, gm, own_plan, broken_still, name
):
    submit_form(gm, campaign_fixture.build_url("crafting:edit_plan", own_plan.key), name=name, level=4)
    [known] = campaign_fixture.load_game().where(KnownPlan, plan_key=own_plan.key)
    assert (known.name, known.level, campaign_fixture.reload_row(broken_still).design) == (name, 4, name)
    assert get_repair_cost(campaign_fixture, broken_still) == {"quantium": 5}


def test_plan_renamed_and_hidden_in_one_save_stays_known(
    crafting_driver, campaign_fixture, gm, player, own_plan, broken_still
):
    edit_url, sheet_url = (
        campaign_fixture.build_url("crafting:edit_plan", own_plan.key),
        campaign_fixture.build_url("characters:sheet", crafting_driver.ketta),
    )
    submit_form(gm, edit_url, name="Vexmarrow press", secret="on", units_0=40)
    assert "Fog still" in player.get(sheet_url).text
    for url in (
        sheet_url,
        campaign_fixture.build_url("crafting:workshop"),
        campaign_fixture.build_url("crafting:repair", broken_still),
    ):
        assert "Vexmarrow" not in player.get(url).text
    assert get_repair_cost(campaign_fixture, broken_still) == {"quantium": 5}
    submit_form(gm, edit_url, secret="")
    game = campaign_fixture.load_game()
    assert plans.can_use_plan(game, crafting_driver.ketta, plans.get_plan_or_404(game, own_plan.key))
    assert "Vexmarrow press" in player.get(sheet_url).text


def test_removing_a_plan_keeps_repair_costs(campaign_fixture, gm, own_plan, broken_still):
    preview = confirm_removal(gm, campaign_fixture.build_url("crafting:edit_plan", own_plan.key))
    assert "Ketta keeps Fog still on their sheet" in preview
    assert (campaign_fixture.load_game().all(Plan), get_repair_cost(campaign_fixture, broken_still)) == (
        [],
        {"quantium": 5},
    )


def test_project_outlives_its_plan(crafting_driver, campaign_fixture, gm, own_plan):
    crafting_driver.give_stock(crafting_driver.ketta, quantium=10)
    crafting_driver.start_project(own_plan.key, assets=2, ability=2)
    confirm_removal(gm, campaign_fixture.build_url("crafting:edit_plan", own_plan.key))
    crafting_driver.work_days(1)
    assert [(row.name, row.plan_key) for row in campaign_fixture.load_game().all(Structure)] == [
        ("Fog still", own_plan.key)
    ]


def test_undoing_a_rename_restores_displayed_names(campaign_fixture, gm, own_plan, broken_still):
    submit_form(gm, campaign_fixture.build_url("crafting:edit_plan", own_plan.key), name="Mist press")
    with campaign_fixture.edit_and_commit() as game:
        undo.undo_entry(game, game.campaign.revision)
    assert campaign_fixture.load_game().first(KnownPlan, plan_key=own_plan.key).name == "Fog still"
    assert campaign_fixture.reload_row(broken_still).design == "Fog still"


def test_plan_that_takes_a_former_name_is_a_different_plan(crafting_driver, campaign_fixture, gm):
    edit_url = campaign_fixture.build_url("crafting:edit_plan", "lightning-turret")
    submit_form(gm, edit_url, name="Spark post")
    submit_form(gm, campaign_fixture.build_url("crafting:new_plan"), name="Lightning Turret")
    game = campaign_fixture.load_game()
    assert not plans.can_use_plan(game, crafting_driver.ketta, game.all(Plan)[-1].blueprint)
    rows = campaign_fixture.read_rows()
    assert (
        "There is a plan called Lightning Turret already"
        in gm.post(edit_url, {"restore": ""}, follow=True).text
    )
    assert campaign_fixture.read_rows() == rows


def test_crafted_item_is_repaired_from_its_renamed_plan(crafting_driver, campaign_fixture, gm, player):
    crafting_driver.start_project("salvagers-lens", name="Peeper", assets=2, ability=2)
    crafting_driver.work_days(2)
    submit_form(gm, campaign_fixture.build_url("crafting:edit_plan", "salvagers-lens"), name="Loupe")
    submit_form(
        player,
        campaign_fixture.build_url("crafting:condition"),
        item=campaign_fixture.load_game().first(Item).pk,
        condition="major",
    )
    game = campaign_fixture.load_game()
    [damaged] = repairs.list_damaged_items(game)
    assert repairs.build_repair_plan(game, damaged).iotum == {"io": 2, "responsive_synth": 2}


def test_public_structure_never_shows_its_secret_plan(crafting_driver, campaign_fixture, gm, player, client):
    plan = campaign_fixture.add(
        Plan(name="Vexmarrow keep", kind="commonplace_structure", level=5, secret=True)
    )
    for name in ("North tower", "South tower"):
        campaign_fixture.add(
            Structure(community_id=crafting_driver.thawl.pk, name=name, design=plan.name, level=5)
        )
    # Two level 5 structures of one kind add 5 + 1 to the 3 of rank 1.
    assert compute_stat_block(campaign_fixture.load_game(), crafting_driver.thawl).infrastructure.value == 9
    text = player.get(campaign_fixture.build_url("communities:detail", crafting_driver.thawl)).text
    assert ("North tower" in text, "Vexmarrow" in text) == (True, False)
    assert "Vexmarrow" not in str(campaign_fixture.read_rows()["communities.Structure"])


def test_project_follows_its_renamed_plan(crafting_driver, campaign_fixture, gm):
    crafting_driver.start_project(**TWO_DAY_OPTIONS)
    submit_form(gm, campaign_fixture.build_url("crafting:edit_plan", "lightning-turret"), name="Spark post")
    crafting_driver.load_dice(20, 20)
    crafting_driver.work_days(2)
    game = campaign_fixture.load_game()
    assert (game.all(Project), game.first(Structure).design) == ([], "Spark post")


def test_skill_and_trained_ability_of_one_name_both_count(crafting_driver, campaign_fixture):
    skill = campaign_fixture.add(Skill(character_id=crafting_driver.ketta.pk, name="Masonry"))
    campaign_fixture.add(Ability(character_id=crafting_driver.ketta.pk, name="masonry", trained=True))
    assert (
        crafting_driver.request_estimate("inn", skills=skill.serial)
        .context["project_state"]
        .assessment.difficulty
        == 4 - 2
    )


def test_library_search_ignores_typographic_punctuation(crafting_driver, campaign_fixture, player):
    matches = player.get(campaign_fixture.build_url("crafting:library"), {"q": "SALVAGER'S"}).context[
        "matches"
    ]
    assert matches == [STARTER_PLANS["salvagers-lens"]]


def test_library_is_collated(crafting_driver, campaign_fixture):
    for name in ("Zither", "Émail"):
        campaign_fixture.add(Plan(name=name, level=10))
    assert [plan.name for plan in plans.list_visible_plans(campaign_fixture.load_game())][-2:] == [
        "Émail",
        "Zither",
    ]
