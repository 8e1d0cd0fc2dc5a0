import pytest

from campaigns.models import RollOverride
from characters.models import Item, KnownPlan
from characters.rules.iotum import IOTUM_NAMES
from crafting.models import Plan
from crafting.rules.kinds import Kind
from crafting.rules.starter import STARTER_PLANS
from crafting.services import plans
from tests.fixtures import submit_form

NAMED_IN_THE_RULES = (
    "alarm-mech automender dimensional-abode fabricator force-dome force-field-generator force-shield "
    "hovering-slab lightning-cannon lightning-tower lightning-turret pabulum-extruder poison-turret "
    "psychic-cannon rain-caller water-purifier"
)


def test_the_starter_plans_cover_every_kind_and_every_named_installation():
    assert len(STARTER_PLANS) >= 40
    assert {plan.kind for plan in STARTER_PLANS.values()} == set(Kind)
    assert set(NAMED_IN_THE_RULES.split()) <= STARTER_PLANS.keys()
    for plan in STARTER_PLANS.values():
        assert plan.house
        assert plan.iotum.keys() <= IOTUM_NAMES.keys()
        assert bool(plan.iotum) == plan.kind.is_numenera


def test_the_gm_adds_a_plan_that_can_be_built(crafting_driver, campaign_fixture, gm):
    name = 'K\'thal & "Sons" <3'
    submit_form(
        gm,
        campaign_fixture.build_url("crafting:new_plan"),
        name=name,
        level=2,
        iotum_2="io",
        units_2=3,
        parts=4,
        armor=1,
    )
    [plan] = campaign_fixture.load_game().all(Plan)
    submit_form(
        gm, campaign_fixture.build_url("crafting:learn", plan.key), character=crafting_driver.ketta.pk
    )
    project = crafting_driver.start_project(plan.key)
    assert (project.name, project.held, project.armor) == (name, {"io": 3, "parts": 4}, 1)


def test_every_edit_of_a_starter_plan_is_logged_as_an_edit(campaign_fixture, gm):
    for level in (7, 8):
        submit_form(gm, campaign_fixture.build_url("crafting:edit_plan", "force-shield"), level=level)
        assert campaign_fixture.campaign.ledger.latest("number").summary == "Edited Force shield"


def test_a_starter_plan_can_be_edited_and_restored_and_stays_known(crafting_driver, campaign_fixture, gm):
    edit = campaign_fixture.build_url("crafting:edit_plan", "lightning-turret")
    submit_form(gm, edit, name="Spark post", level=5)
    game = campaign_fixture.load_game()
    plan = plans.get_plan_or_404(game, "lightning-turret")
    assert (plan.name, plan.house, plan.iotum) == ("Spark post", False, STARTER_PLANS[plan.key].iotum)
    assert plans.can_use_plan(game, crafting_driver.ketta, plan)
    gm.post(edit, {"restore": ""})
    game = campaign_fixture.load_game()
    assert plans.get_plan_or_404(game, "lightning-turret").house
    assert plans.can_use_plan(game, crafting_driver.ketta, STARTER_PLANS["lightning-turret"])


@pytest.mark.parametrize(
    ("form_values", "field"),
    [
        ({"name": "RAIN CALLER"}, "name"),
        ({"iotum_0": "io", "iotum_1": "io"}, "iotum_1"),
        ({"iotum_0": "io", "kind": "commonplace_object"}, "kind"),
        ({"iotum_0": "io", "units_0": 10**9}, "units_0"),
    ],
)
def test_a_bad_plan_is_refused(campaign_fixture, gm, form_values, field):
    response = submit_form(
        gm, campaign_fixture.build_url("crafting:new_plan"), **{"name": "Thing", **form_values}
    )
    assert list(response.context["form"].errors) == [field]


def test_a_secret_plan_is_for_gms_until_it_is_revealed(crafting_driver, campaign_fixture, gm, player):
    plan = campaign_fixture.add(Plan(name="Vexmarrow engine", secret=True))
    assert "Vexmarrow" in gm.get(campaign_fixture.build_url("crafting:library")).text
    assert "Vexmarrow" not in player.get(campaign_fixture.build_url("crafting:library"), {"q": "vex"}).text
    assert player.get(campaign_fixture.build_url("crafting:planner", plan.key)).status_code == 404
    assert "reveal it first" in submit_form(gm, campaign_fixture.build_url("crafting:learn", plan.key)).text


@pytest.mark.parametrize(("face", "learned"), [(9, True), (8, False)])
def test_a_seed_is_developed_at_the_plans_level(crafting_driver, campaign_fixture, player, face, learned):
    # Level 2, and an inability in understanding numenera: 9 or more.
    develop = campaign_fixture.build_url("crafting:develop", "alarm-mech")
    assert "0 of 1 plan seed" in submit_form(player, develop).text
    crafting_driver.give_stock(crafting_driver.ketta, plan_seed=1)
    campaign_fixture.add(RollOverride(key=f"seed/{crafting_driver.ketta.serial}/1#1d20", face=face))
    submit_form(player, develop)
    assert bool(campaign_fixture.load_game().where(KnownPlan, name="Alarm mech")) is learned
    assert "plan_seed" not in crafting_driver.get_stock(crafting_driver.ketta)


@pytest.mark.parametrize(("face", "learned"), [(9, True), (8, False)])
def test_a_seed_takes_a_d20_from_the_table(crafting_driver, campaign_fixture, player, face, learned):
    crafting_driver.give_stock(crafting_driver.ketta, plan_seed=1)
    develop = campaign_fixture.build_url("crafting:develop", "alarm-mech")
    assert list(submit_form(player, develop, face=21).context["form"].errors) == ["face"]
    assert f"{face} against 9 (typed in)" in player.get(submit_form(player, develop, face=face).url).text
    assert bool(campaign_fixture.load_game().where(KnownPlan, name="Alarm mech")) is learned


def test_the_library_puts_first_what_the_crafter_can_build(crafting_driver, campaign_fixture, player):
    def get_library_sections(**query):
        page = player.get(campaign_fixture.build_url("crafting:library"), query).context
        rest = [entry for _, rows in page["sections"] for entry in rows]
        return [{entry.plan.name: entry for entry in rows} for rows in (page["ready"], page["blocked"], rest)]

    ready, blocked, rest = get_library_sections()
    assert "Lightning turret" in ready
    assert {"Dart turret", "Hut"} <= rest.keys()
    assert len(ready) + len(blocked) + len(rest) == len(STARTER_PLANS)
    crafting_driver.give_stock(crafting_driver.ketta, io=-1)
    crafting_driver.give_stock(crafting_driver.thawl, materials=8)
    ready, blocked, rest = get_library_sections()
    assert "Hut" in ready
    assert (blocked["Lightning turret"].obstacle, rest["House"].obstacle) == (
        "Lacks 1 io",
        "Lacks 12 materials",
    )
    ready, blocked, rest = get_library_sections(by=campaign_fixture.create_character("Brack").pk, q="turret")
    assert (ready, blocked, rest["Lightning turret"].knowers) == ({}, {}, [crafting_driver.ketta])


def test_work_that_is_too_hard_to_start_is_not_ready(crafting_driver, campaign_fixture, player):
    campaign_fixture.add(Plan(name="Colossus", kind=Kind.TRUE_AUTOMATON, level=9))
    campaign_fixture.add(KnownPlan(character_id=crafting_driver.ketta.pk, name="Colossus"))
    [entry] = player.get(campaign_fixture.build_url("crafting:library"), {"q": "colossus"}).context["blocked"]
    assert entry.obstacle == "Difficulty 12 is above 10"


def test_the_planner_says_what_learn_it_is_for(crafting_driver, player):
    assert "Find or Develop a Plan" in player.get(crafting_driver.get_planner_url("dart-turret")).text
    assert "Find or Develop a Plan" not in player.get(crafting_driver.get_planner_url()).text


def test_a_crafted_item_keeps_all_of_its_notes(crafting_driver, campaign_fixture):
    changes, about = "c" * 100, "a" * 200
    key = campaign_fixture.add(Plan(name="Ladle", kind=Kind.COMMONPLACE_OBJECT, level=1, about=about)).key
    crafting_driver.start_project(key, changes=changes, assets=1)
    crafting_driver.work_days(1)
    assert campaign_fixture.load_game().first(Item, name="Ladle").notes == f"{changes} {about}"
