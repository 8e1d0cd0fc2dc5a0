import pytest

from communities.models import Structure
from crafting.models import Plan, Project
from tests.api.test_endpoints import ApiClient
from tests.crafting.driver import TURRET_COST, CraftingDriver


@pytest.fixture
def crafting_driver(campaign_fixture, player):
    return CraftingDriver(campaign_fixture, player)


@pytest.fixture
def api(campaign_fixture):
    return ApiClient(campaign_fixture.player.user, campaign_fixture.campaign.slug)


@pytest.fixture
def post_craft_task(api, crafting_driver):
    return lambda **choices: api.post(
        f"/characters/{crafting_driver.ketta.pk}/tasks", {"kind": "craft", "choices": choices}
    )


def get_offered_options(api, crafting_driver, name):
    [offer] = [
        candidate
        for candidate in api.get(f"/characters/{crafting_driver.ketta.pk}/offers").json()
        if candidate["kind"] == "craft"
    ]
    assert offer["refusal"] is None
    return next(choice["options"] for choice in offer["choices"] if choice["name"] == name)


def get_project_values(campaign_fixture):
    [row] = campaign_fixture.read_rows()["crafting.Project"]
    return {name: value for name, value in row.items() if name not in {"id", "serial", "product_id"}}


@pytest.mark.parametrize("choices", [{}, {"assets": 2, "name": "Old Sparky", "effort": 1}])
def test_it_starts_the_project_that_the_planner_would(
    campaign_fixture, crafting_driver, api, post_craft_task, choices
):
    assert get_offered_options(api, crafting_driver, "plan")["lightning-turret"] == "Lightning turret"
    [task] = post_craft_task(plan="lightning-turret", **choices).json()["running"]
    assert (task["kind"], crafting_driver.get_stock(crafting_driver.ketta)) == ("craft", {})
    started = get_project_values(campaign_fixture)
    api.delete(f"/tasks/{task['id']}")
    assert crafting_driver.get_stock(crafting_driver.ketta) == TURRET_COST
    crafting_driver.start_project(**choices)
    assert get_project_values(campaign_fixture) == started


def test_each_listed_choice_is_taken_with_its_default(
    campaign_fixture, crafting_driver, api, post_craft_task
):
    listed_choices = api.get(
        f"/characters/{crafting_driver.ketta.pk}/offers/craft", plan="lightning-turret"
    ).json()
    defaults = {
        choice["name"]: choice["default"] for choice in listed_choices if choice["default"] is not None
    }
    assert (defaults["uses_common"], defaults["styled"], "by_day" in defaults) == (True, False, False)
    assert post_craft_task(plan="lightning-turret", **defaults | {"uses_common": False}).status_code == 200
    assert not campaign_fixture.load_game().first(Project).uses_common


def test_a_repair(campaign_fixture, crafting_driver, api, post_craft_task):
    wall = campaign_fixture.add(
        Structure(community_id=crafting_driver.thawl.pk, name="Wall", level=3, condition="minor")
    )
    assert get_offered_options(api, crafting_driver, "repair") == {str(wall.pk): "Wall"}
    assert post_craft_task(repair=str(wall.pk)).status_code == 200
    assert campaign_fixture.load_game().first(Project).repairs == wall


@pytest.mark.parametrize(
    ("choices", "status", "words"),
    [
        ({}, 422, "Give one of plan or repair"),
        ({"plan": "lightning-turret", "repair": "x"}, 422, "Give one of"),
        ({"repair": 7}, 422, "not an id"),
        ({"plan": "nothing"}, 404, ""),
        ({"plan": "lightning-turret", "colour": "red"}, 422, "takes name, level"),
        ({"plan": "lightning-turret", "styled": "no"}, 422, "must be true or false"),
        ({"plan": "lightning-turret", "assets": 3}, 422, "less than or equal to 2"),
        ({"plan": "lightning-turret", "styled": True}, 409, "30"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(
    campaign_fixture, post_craft_task, choices, status, words
):
    before, response = campaign_fixture.read_rows(), post_craft_task(**choices)
    assert (response.status_code, words in response.text) == (status, True), response.text
    assert campaign_fixture.read_rows() == before


def test_a_secret_plan_or_ruin_is_neither_offered_nor_found(
    campaign_fixture, crafting_driver, api, post_craft_task
):
    plan = campaign_fixture.add(Plan(name="Vexmarrow", kind="commonplace_object", secret=True))
    ruin = campaign_fixture.add(
        Structure(community_id=crafting_driver.thawl.pk, name="Vexmarrow", condition="minor", secret=True)
    )
    assert "Vexmarrow" not in api.get(f"/characters/{crafting_driver.ketta.pk}/offers").text
    assert [post_craft_task(plan=plan.key).status_code, post_craft_task(repair=str(ruin.pk)).status_code] == [
        404,
        404,
    ]
