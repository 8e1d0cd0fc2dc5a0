"""A MinimalD6 character among Destiny's tasks, projects and conflicts."""

import pytest

from campaigns.rules.calendar import Unit
from characters.models import Character
from characters.services import stock
from conflicts.models import CharacterAction
from crafting.models import Project, ProjectNote
from crafting.services import plans, progress
from downtime.time import simulation
from minimal_d6.models import MINIMAL_D6
from tests.conflicts.conftest import ConflictDriver
from tests.fixtures import CampaignFixture, submit_form


@pytest.fixture
def campaign_fixture(db):
    return CampaignFixture(rule_sets=["destiny", MINIMAL_D6])


def advance_one_month(campaign_fixture):
    with campaign_fixture.edit_and_commit() as game:
        advance_result = simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH))
    return " ".join(line.text for line in advance_result.chronicle_entries)


@pytest.mark.parametrize(("skill", "get_odds_text"), [("", "56%"), ("Calm", "70%"), ("bash", "70%")])
def test_a_task_shows_and_rolls_their_dice(campaign_fixture, player, wren, skill, get_odds_text):
    campaign_fixture.create_community()
    url = campaign_fixture.build_url("downtime:queue", wren.character_id, "relationship")
    assert "spin attack" not in player.get(url).text
    choices = {"name": "Odrane", "level": 2, "pool": "might", "skill": skill}
    assert f"{get_odds_text} to succeed" in player.get(f"{url}terms/", choices).text
    submit_form(player, url, **choices)
    assert "needing a 5 or a 6" in advance_one_month(campaign_fixture)


def test_a_project_shows_and_rolls_their_dice(campaign_fixture, player, create_sheet):
    campaign_fixture.create_community()
    nano = create_sheet("nano", specials="skilled with numenera", intellect=3, level=2).character_id
    with campaign_fixture.edit_and_commit() as game:
        crafter, plan = game.get(Character, nano), plans.get_plan_or_404(game, "lamp-moth")
        plans.learn_plan(game, crafter, plan)
        for material in ("io", "responsive_synth", "apt_clay", "bio_circuitry", "parts"):
            stock.add_stock(game, crafter, material, 50, "Test")
    url = campaign_fixture.build_url("crafting:planner", "lamp-moth", nano)
    assert "<small>70%</small>" in player.get(url).text
    submit_form(player, url)
    with campaign_fixture.edit_and_commit() as game:
        for _ in range(2):  # a 4-day job with 2 subtasks
            progress.advance_project_one_day(game, game.first(Project))
    assert any(
        "needing a 5 or a 6" in note.text for note in campaign_fixture.load_game().query_history(ProjectNote)
    )


def test_an_action_in_a_conflict_uses_the_attribute_and_special_that_they_name(
    campaign_fixture, player, wren
):
    conflict_driver = ConflictDriver(campaign_fixture).start()
    player.post(conflict_driver.build_url("declare", wren.character_id, 1, "rally"))

    def get_odds_text(pool, skill=""):
        return player.get(
            conflict_driver.build_url("odds", wren.character_id, 1),
            {"pool": pool, "skill": skill, "assets": 0},
        ).text

    assert "33%" in get_odds_text("intellect")  # 1 against difficulty 4
    assert "56%" in get_odds_text("intellect", "Calm")
    assert "70%" in get_odds_text("might")
    submit_form(player, conflict_driver.build_url("roll", wren.character_id, 1), pool="might")
    assert campaign_fixture.load_game().first(CharacterAction).success is not None
