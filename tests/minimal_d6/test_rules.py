from itertools import product

import pytest

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import get_default_rule_value
from minimal_d6.rules import gear, house_rules, rests, rolls
from minimal_d6.rules.build import (
    Build,
    is_starred,
    strip_star,
    validate_assigned_scores,
    validate_starting_equipment,
)
from minimal_d6.rules.classes import CLASSES, DESCRIPTORS, ClassName
from minimal_d6.rules.damage import compute_damage_after_defence, compute_hit_damage
from minimal_d6.rules.gear import Armor, Weapon

GLAIVE, NANO, JACK = (Build.create_initial(noun) for noun in ClassName)


def expect_error_code(*codes):
    """Return a context manager that expects a `RuleViolationError` with one of `codes`."""
    return pytest.raises(RuleViolationError, check=lambda error: error.code in codes)


@pytest.mark.parametrize(
    ("noun", "health", "cyphers", "count", "starred", "drawbacks"),
    [
        ("glaive", 7, 2, 17, {"finishing blow", "spin attack"}, {"inept with numenera"}),
        (
            "nano", 5, 3, 20,
            {"invisibility", "mind control", "reshape", "teleportation", "control weather"},
            {"inept with all weapons", "inept in all armor"},
        ),
        (
            "jack", 6, 2, 20,
            {"invisibility", "mind control", "spin attack"},
            {"inept with heavy weapons", "clumsy in heavy armor"},
        ),
    ],
)  # fmt: skip
def test_the_three_classes(noun, health, cyphers, count, starred, drawbacks):
    start = CLASSES[noun]
    assert (start.health, Build.create_initial(noun).cypher_limit, len(set(start.specials))) == (
        health,
        cyphers,
        count,
    )
    assert {strip_star(special) for special in start.specials if is_starred(special)} == starred
    assert set(start.drawbacks) == drawbacks


def test_the_specials_that_classes_share():
    glaive, nano, jack = ({strip_star(special) for special in CLASSES[noun].specials} for noun in ClassName)
    assert glaive & nano == {"carries an extra cypher (4)"}
    assert jack - glaive - nano == {
        "skilled at",
        "graceful without armor",
        "brute finesse",
        "transdimensional weapon",
    }
    assert len(set(DESCRIPTORS)) == 20


@pytest.mark.parametrize(("dice", "hits"), [(1, 2), (2, 20), (3, 152)])
def test_the_odds_match_every_throw(dice, hits):
    assert sum(rolls.is_success(faces) for faces in product(range(1, 7), repeat=dice)) == hits
    assert rolls.compute_success_chance(dice) == pytest.approx(hits / 6**dice)


@pytest.mark.parametrize(
    ("difficulty", "attribute", "helped", "hindered", "dice"),
    [
        (3, 3, False, False, 2),
        (3, 4, False, False, 3),
        (3, 4, True, False, 3),
        (3, 1, False, False, 2),
        (4, 1, False, False, 1),
        (4, 1, False, True, 1),
        (4, 1, True, False, 2),
        (3, 5, False, True, 2),
    ],
)
def test_how_many_dice(difficulty, attribute, helped, hindered, dice):
    assert (
        rolls.count_check_dice(
            difficulty, attribute, get_default_rule_value, helped=helped, hindered=hindered
        )
        == dice
    )


def test_difficulty_0_needs_no_roll_and_7_cannot_succeed():
    assert [
        rolls.get_automatic_result(difficulty, get_default_rule_value) for difficulty in (0, 1, 6, 7)
    ] == [True, None, None, False]


def test_extra_cyphers_come_in_order():
    assert "carries an extra cypher (4)" not in GLAIVE.available_specials
    with pytest.raises(RuleViolationError, match="limit is 2"):
        GLAIVE.add_special("carries an extra cypher (4)")
    laden = NANO.add_special("carries an extra cypher (4)").add_special("carries an extra cypher (5)")
    assert laden.cypher_limit == 5


@pytest.mark.parametrize(
    ("special", "reason"),
    [
        ("hover", "belongs to nanos and jacks, so a glaive cannot"),
        ("juggle", "no class's list"),
        ("bash", "already"),
    ],
)
def test_a_special_that_cannot_be_taken(special, reason):
    with pytest.raises(RuleViolationError, match=reason):
        GLAIVE.add_special("bash").add_special(special)


def test_a_jack_may_be_skilled_again_and_again_at_different_things():
    jack = JACK.add_special("skilled at", "cooking").add_special("skilled at", "lies")
    assert jack.specials == ("skilled at cooking", "skilled at lies")
    with expect_error_code("duplicate_special"):
        jack.add_special("skilled at", "Cooking")
    with expect_error_code("skill_required"):
        jack.add_special("skilled at")


@pytest.mark.parametrize(("special", "code"), [("*", "name_required"), ("Hurl fire*", "duplicate_special")])
def test_a_focus_special_needs_a_new_name(special, code):
    with expect_error_code(code):
        NANO.add_focus_special("hurl fire").add_focus_special(special)


def test_a_nanos_drawbacks_leave_milder_ones_for_good():
    nano = NANO.remove_drawback("inept with all weapons").remove_drawback("inept in all armor")
    assert nano.drawbacks == ("inept with all but light weapons", "clumsy in all armor")
    assert nano.removable_drawbacks == []
    with expect_error_code("drawback_permanent"):
        nano.remove_drawback("clumsy in all armor")


def test_other_drawbacks_go_altogether():
    assert GLAIVE.remove_drawback("inept with numenera").drawbacks == ()
    with expect_error_code("drawback_absent"):
        GLAIVE.remove_drawback("clumsy in heavy armor")


@pytest.mark.parametrize(
    ("build", "weapons", "armors"),
    [
        (GLAIVE, [], []),
        (JACK, ["heavy"], ["heavy"]),
        (NANO, ["light", "medium", "heavy"], ["light", "heavy"]),
        (NANO.remove_drawback("inept with all weapons"), ["medium", "heavy"], ["light", "heavy"]),
    ],
)
def test_the_gear_that_a_drawback_spoils(build, weapons, armors):
    assert [weapon for weapon in Weapon if build.find_weapon_drawback(weapon)] == weapons
    assert [armor for armor in Armor if build.find_armor_drawback(armor)] == armors


def test_starting_equipment():
    allowed = {
        *product(["glaive"], ["light", "heavy"], ["light", "heavy"]),
        ("nano", "light", "clothing"),
        ("jack", "light", "light"),
    }
    for choice in product(ClassName, Weapon, Armor):
        if choice in allowed:
            validate_starting_equipment(*choice)
        else:
            with expect_error_code("weapon_not_allowed", "armor_not_allowed"):
                validate_starting_equipment(*choice)


def test_assigned_attributes_are_1_3_and_5():
    validate_assigned_scores([5, 1, 3])
    with pytest.raises(RuleViolationError, match="These are 5, 5 and 3"):
        validate_assigned_scores([5, 5, 3])


def test_damage_and_defence():
    assert [weapon.damage for weapon in Weapon] == [1, 2, 3]
    assert [armor.defence for armor in Armor] == [0, 1, 2]
    assert [compute_damage_after_defence(damage, 2) for damage in (1, 2, 3)] == [0, 0, 1]


@pytest.mark.parametrize(
    ("faces", "weapon", "damage"),
    [([6], 1, 1), ([6, 4], 2, 4), ([5, 1], 3, 3), ([6, 5], 1, 6), ([2, 5, 3], 1, 3), ([5, 5, 1], 2, 5)],
)
def test_another_die_may_stand_for_the_weapon(faces, weapon, damage):
    assert compute_hit_damage(faces, weapon) == damage


def test_converting_a_numenera_item():
    def get_rule_value(rule):
        return 1 if rule is house_rules.DAMAGE_CONVERSION else rule.default

    assert [gear.convert_numenera_damage(damage, get_default_rule_value) for damage in (1, 4, 5, 10)] == [
        1,
        2,
        3,
        5,
    ]
    assert [gear.convert_numenera_damage(damage, get_rule_value) for damage in (1, 4, 5, 10)] == [1, 1, 2, 3]
    assert gear.convert_points_to_health(4, get_default_rule_value) == 4


def test_the_ladder_of_rests():
    assert [rests.get_next_rest_duration(taken) for taken in range(7)] == [
        "several seconds", "several minutes", "an hour", "several hours", "a day",
        "several days", "several days",
    ]  # fmt: skip


def test_a_written_build_is_checked_as_if_it_had_been_chosen():
    jack = Build(ClassName.JACK, ("skilled at maps", "hover"), ("bolt*",), ())
    assert jack.validate_specials() == jack
    with pytest.raises(RuleViolationError, match="up to 200 specials, and these are 201"):
        Build(ClassName.JACK, (), tuple(map(str, range(201))), ()).validate_specials()
