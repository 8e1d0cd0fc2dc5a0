"""The difficulty breakdown on a task's form. A d20 succeeds at 3 × the difficulty."""

import pytest

from characters.models import Character, Skill
from characters.rules.types import SALVAGING
from minimal_d6.models import MINIMAL_D6, Sheet
from minimal_d6.rules.build import Build
from minimal_d6.rules.classes import ClassName
from minimal_d6.services import sheets
from tests.downtime.driver import get_page_text


@pytest.fixture
def read_task_preview(campaign_fixture, player):
    return lambda pc, kind, client=player, **choices: get_page_text(
        client.get(campaign_fixture.build_url("downtime:terms", pc, kind), choices)
    )


def test_the_form_opens_with_the_inability_behind_its_odds(downtime_driver, campaign_fixture, player):
    pc = downtime_driver.create_pc()
    downtime_driver.update_row(downtime_driver.list_rows(Skill, name=SALVAGING)[0], level=-1)
    text = get_page_text(player.get(campaign_fixture.build_url("downtime:queue", pc, "find_iotum")))
    assert "75% to succeed" in text
    assert (
        "Difficulty 1, +1 for an inability in Salvaging numenera, makes 2: it takes 6 or more on a d20."
        in text
    )


@pytest.mark.parametrize(
    ("level", "iotum", "ending"),
    [
        (0, "io", "Difficulty 1: it takes 3 or more on a d20."),
        (1, "io", "Difficulty 1, −1 for training in Salvaging numenera, makes 0: no roll is needed."),
        (2, "apt_clay", "−2 for specialization in Salvaging numenera, makes 1: it takes 3 or more on a d20."),
        (0, "cosmic_foam", "Difficulty 10: it takes 30 or more on a d20, which cannot be rolled."),
    ],
)
def test_the_sum_follows_the_skill_and_the_choice(downtime_driver, read_task_preview, level, iotum, ending):
    pc = downtime_driver.create_pc()
    downtime_driver.update_row(downtime_driver.list_rows(Skill, name=SALVAGING)[0], level=level)
    assert read_task_preview(pc, "find_iotum", iotum=iotum).endswith(ending)


def test_the_mood_counts_unless_it_is_a_secret(downtime_driver, read_task_preview, gm):
    pc, moody = downtime_driver.create_pc(), "Difficulty 5, +1 for the mood in Thawl, makes 6: it takes 18"
    downtime_driver.open_event("horrible_weather", secret=True)
    assert "Difficulty 5: it takes 15" in read_task_preview(pc, "treat")
    assert moody in read_task_preview(pc, "treat", gm)
    downtime_driver.open_event("horrible_weather")
    assert moody in read_task_preview(pc, "treat")


def test_a_task_with_no_roll_has_no_sum(downtime_driver, read_task_preview):
    assert "Difficulty" not in read_task_preview(downtime_driver.create_pc(), "happiness")


def test_a_minimal_d6_character_is_not_told_of_a_d20(downtime_driver, campaign_fixture, read_task_preview):
    pc = Character(name="Wren", descriptor="Calm", focus="Waits", player_id=campaign_fixture.player.pk)
    sheet = Sheet(might=5, speed=3, intellect=1, armor="light")
    sheet.build = Build.create_initial(ClassName("glaive"))
    downtime_driver.run_service(lambda game: game.world.rule_sets.append(MINIMAL_D6))
    downtime_driver.run_service(sheets.create_character, pc, sheet)
    assert (
        "Difficulty 5. That, Wren's Intellect and any skill or load set the number of dice."
        in read_task_preview(pc, "treat")
    )
