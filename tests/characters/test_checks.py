"""Skill levels and the cost of an action."""

import pytest

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign
from characters.models import Ability, Character, Skill
from characters.rules.checks import Check, Pool
from characters.rules.types import CRAFTING, NUMENERA_SKILLS
from characters.services import checks
from characters.upgrades import train_type_skills
from tests.fixtures import ScriptedDice, submit_form


@pytest.mark.parametrize(
    ("character_type", "expected_levels"),
    [("wright", [1, -1, -1]), ("delve", [-1, 1, -1]), ("nano", [-1, -1, 1]), ("jack", [-1, -1, -1])],
)
def test_each_type_starts_with_its_numenera_skill(campaign_fixture, player, character_type, expected_levels):
    submit_form(player, campaign_fixture.build_url("characters:new"), name="Ketta", type=character_type)
    game = campaign_fixture.load_game()
    levels = [checks.get_skill_level(game, game.first(Character), name) for name in NUMENERA_SKILLS]
    assert levels == expected_levels


@pytest.mark.parametrize(("skill_level", "expected_level"), [(-1, 0), (0, 1), (1, 2), (2, 2), (None, 1)])
def test_a_skill_and_a_trained_ability_of_one_name_both_count(campaign_fixture, skill_level, expected_level):
    pc = campaign_fixture.create_character()
    campaign_fixture.add(Ability(character_id=pc.pk, name="salvager’s EYE", trained=True))
    if skill_level is not None:
        campaign_fixture.add(Skill(character_id=pc.pk, name="Salvager's eye", level=skill_level))
    assert checks.get_skill_level(campaign_fixture.load_game(), pc, "Salvager's eye") == expected_level


@pytest.mark.parametrize("stored_counts_as", ["", CRAFTING])
def test_a_renamed_numenera_skill_still_counts(campaign_fixture, player, stored_counts_as):
    pc = campaign_fixture.create_character(type="wright")
    with campaign_fixture.edit_and_commit() as game:
        skill = game.first(Skill, name=CRAFTING)
        skill.level, skill.counts_as = 2, stored_counts_as
    submit_form(
        player, campaign_fixture.build_url("characters:change", pc, "skills", skill), name="Tinkering"
    )
    assert checks.get_skill_level(campaign_fixture.load_game(), pc, CRAFTING) == 2
    duplicate = submit_form(player, campaign_fixture.build_url("characters:add", pc, "skills"), name=CRAFTING)
    assert duplicate.context["form"].has_error("counts_as", "duplicate_skill")


@pytest.mark.parametrize(
    ("fields", "check", "expected_cost"),
    [
        ({"might_edge": 1}, Check(3, Pool.MIGHT, effort=1, initial_cost=2), 4),
        ({"might_edge": 3}, Check(3, Pool.MIGHT, initial_cost=2), 0),
        ({"might_edge": -1}, Check(3, Pool.MIGHT, initial_cost=2), 3),
        ({"might_edge": -1}, Check(3, Pool.MIGHT), 0),
        ({"speed_spent": 10}, Check(3, Pool.MIGHT, effort=2), 7),
        ({"armor_weight": "heavy", "type": "jack"}, Check(3, Pool.SPEED, effort=2), 11),
        ({"armor_weight": "medium", "type": "glaive"}, Check(3, Pool.SPEED, effort=2), 7),
        ({"armor_weight": "heavy", "type": "jack"}, Check(3, Pool.MIGHT, effort=2), 5),
    ],
)
def test_the_cost_of_an_action(campaign_fixture, fields, check, expected_cost):
    pc = campaign_fixture.create_character(**fields)
    assert checks.compute_effort_cost(campaign_fixture.load_game(), pc, check) == expected_cost


@pytest.mark.parametrize(("face", "expected_spent"), [(19, 3), (20, 0)])
def test_a_natural_20_refunds_the_cost(campaign_fixture, face, expected_spent):
    pc = campaign_fixture.create_character()
    checks.attempt_check(campaign_fixture.load_game(), pc, Check(3, Pool.MIGHT, effort=1), ScriptedDice(face))
    assert pc.might_spent == expected_spent


def test_an_impaired_character_gets_no_special_effect(campaign_fixture):
    pc = campaign_fixture.create_character(speed_spent=10)
    assert (
        checks.attempt_check(campaign_fixture.load_game(), pc, Check(3), ScriptedDice(19)).text
        == "19 against 9"
    )


def test_the_upgrade_trains_only_skills_at_the_old_starting_level():
    cases = [
        ("delve", "cypher", "Salvaging numenera", -1, 1),
        ("nano", "cypher", "understanding Numenera", -1, 1),
        ("nano", "cypher", "Understanding numenera", 0, 0),
        ("nano", "cypher", "Salvaging numenera", -1, -1),
        ("nano", "minimal_d6", "Understanding numenera", -1, -1),
    ]
    characters, skills = [], []
    for index, (character_type, system, name, level, _) in enumerate(cases):
        characters.append(
            {"id": f"pc{index}", "name": f"PC {index}", "type": character_type, "system": system}
        )
        skills.append({"id": f"skill{index}", "character_id": f"pc{index}", "name": name, "level": level})
    creation = {"model": "characters.skill", "id": "skill0", "before": None, "after": dict(skills[0])}
    rows = {
        "campaigns.world": [{"id": "world"}],
        "characters.character": characters,
        "characters.skill": skills,
    }
    train_type_skills(StoredCampaign(rows, [{"changes": [creation]}], 1))
    assert [skill["level"] for skill in skills] == [case[-1] for case in cases]
    assert creation["after"]["level"] == 1
    assert [line["text"].split(",")[0] for line in rows["campaigns.happening"]] == [
        "PC 0 is now trained in salvaging numenera",
        "PC 1 is now trained in understanding numenera",
    ]
