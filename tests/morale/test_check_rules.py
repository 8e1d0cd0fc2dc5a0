from collections import Counter
from itertools import product

import pytest

from campaigns.rules.calendar import NINTH_WORLD
from campaigns.rules.house_rules import get_default_rule_value
from morale.rules import cadence, checks
from morale.rules.checks import CheckResult, Outcome, Term
from morale.rules.roles import Role
from morale.rules.talents import Attribute, Talents, build_team_terms
from morale.rules.worksheet import CheckSetup, CheckType, Worksheet

ALL_ROLLS = list(product(range(1, 7), repeat=2))
EXPECTED_MODIFIERS = {
    "high_insight": 2,
    "wild_success": 1,
    "success": 0,
    "failure": -1,
    "dire_failure": -2,
    "low_insight": -3,
}
ISA = Talents("Isa", {Attribute.INFLUENCE: 2}, {"Inspiration": 1, "Farming": 3})


def get_expected_outcome(first, second, modifier):
    if first == second == 6:
        return "high_insight"
    if first == second == 1:
        return "low_insight"
    total = first + second + modifier
    return (
        "wild_success"
        if total > 13
        else "success"
        if total > 8
        else "failure"
        if total > 3
        else "dire_failure"
    )


def build_worksheet(size=100, worker_counts=(33, 20, 5), leaders=(ISA,), fed=None, **more):
    setups = {
        CheckType.FED: fed or CheckSetup(),
        CheckType.CLOTHED: CheckSetup(),
        CheckType.MORALE: CheckSetup(leaders, skill="Inspiration"),
    }
    return Worksheet(
        size, dict(zip(Role, worker_counts, strict=True)), setups, get_default_rule_value, **more
    )


def get_term_amounts(worksheet, need=CheckType.MORALE):
    return {term.label: term.amount for term in worksheet.list_terms(need)}


@pytest.mark.parametrize(
    ("faces", "modifier", "outcome"),
    [
        ((1, 2), -9, "dire_failure"),
        ((1, 2), -3, "dire_failure"),
        ((1, 2), 0, "dire_failure"),
        ((1, 3), 0, "failure"),
        ((4, 4), 0, "failure"),
        ((4, 5), 0, "success"),
        ((5, 6), 2, "success"),
        ((5, 6), 3, "wild_success"),
        ((6, 6), -20, "high_insight"),
        ((1, 1), 20, "low_insight"),
    ],
)
def test_the_edges_of_each_outcome(faces, modifier, outcome):
    assert CheckResult(faces, modifier).outcome == outcome


def test_the_ladder():
    assert {
        outcome: checks.get_outcome_modifier(outcome, get_default_rule_value) for outcome in Outcome
    } == EXPECTED_MODIFIERS


@pytest.mark.parametrize("modifier", range(-12, 13))
def test_odds_match_the_36_throws(modifier):
    counts = Counter(get_expected_outcome(*faces, modifier) for faces in ALL_ROLLS)
    assert checks.compute_odds(modifier) == {outcome: counts[outcome] / 36 for outcome in EXPECTED_MODIFIERS}


def test_morale_odds_match_every_throw_of_all_six_dice():
    worksheet = build_worksheet(fed=CheckSetup([ISA], Attribute.ACUMEN, "farming"), mood=Outcome.DIRE_FAILURE)
    known = 2 + 1 - 2 + 1  # Influence, Inspiration, mood, enough hands
    counts = Counter(
        get_expected_outcome(
            *morale,
            known
            + EXPECTED_MODIFIERS[get_expected_outcome(*fed, 3)]
            + EXPECTED_MODIFIERS[get_expected_outcome(*clothed, 1)],
        )
        for fed, clothed, morale in product(ALL_ROLLS, repeat=3)
    )
    assert worksheet.compute_odds(CheckType.MORALE) == {
        outcome: counts[outcome] / 36**3 for outcome in EXPECTED_MODIFIERS
    }


def test_rolled_supplies_fix_the_odds():
    worksheet = build_worksheet(
        supply_outcomes={CheckType.FED: Outcome.HIGH_INSIGHT, CheckType.CLOTHED: Outcome.FAILURE}
    )
    assert get_term_amounts(worksheet) == {
        "Influence": 2,
        "Inspiration": 1,
        "Mood Around the Campfire": 0,
        "Enough Hands": 1,
        "A Clear Voice": 0,
        "Someone to Watch Over Me": 0,
        "Fed": 2,
        "Clothed": -1,
    }
    assert worksheet.compute_odds(CheckType.MORALE) == checks.compute_odds(5)


@pytest.mark.parametrize("mood", Outcome)
def test_the_last_check_sets_the_mood(mood):
    assert (
        get_term_amounts(build_worksheet(mood=mood))["Mood Around the Campfire"] == EXPECTED_MODIFIERS[mood]
    )


@pytest.mark.parametrize(
    ("size", "worker_counts", "amount"),
    [
        (100, (33, 20, 5), 1),
        (100, (32, 20, 5), -1),
        (100, (32, 19, 5), -2),
        (100, (32, 19, 4), -3),
        (13, (4, 2, 0), 1),
    ],
)
def test_enough_hands(size, worker_counts, amount):
    assert get_term_amounts(build_worksheet(size, worker_counts))["Enough Hands"] == amount


@pytest.mark.parametrize(
    ("size", "guards", "amount"),
    [
        (100, 4, -1),
        (100, 5, 0),
        (100, 9, 0),
        (100, 10, 1),
        (13, 0, 0),
        (13, 1, 0),
        (13, 2, 1),
        (20, 0, -1),
        (39, 1, 0),
        (40, 1, -1),
    ],
)
def test_someone_to_watch_over_me(size, guards, amount):
    assert get_term_amounts(build_worksheet(size, (0, 0, guards)))["Someone to Watch Over Me"] == amount


def test_without_a_leader_there_is_no_clear_voice():
    assert get_term_amounts(build_worksheet(leaders=()))["A Clear Voice"] == -1


def test_npcs_roll_at_plus_one_unless_a_pc_pitches_in():
    assert build_worksheet().compute_modifier(CheckType.FED) == 1
    assert (
        build_worksheet(fed=CheckSetup([Talents("Novice")], skill="Farming")).compute_modifier(CheckType.FED)
        == 0
    )


def test_the_gms_modifiers_count():
    assert (
        build_worksheet(fed=CheckSetup(circumstances=[Term("Blight", -3)])).compute_modifier(CheckType.FED)
        == -2
    )


def test_in_a_group_check_the_best_rolls_and_the_others_add_their_better_mod():
    bo = Talents("Bo", {Attribute.INFLUENCE: -1}, {"inspiration": 2})
    assert build_team_terms([bo, ISA], Attribute.INFLUENCE, "Inspiration") == [
        Term("Influence", 2, "Isa"),
        Term("Inspiration", 1, "Isa"),
        Term("Group check", 2, "Bo"),
    ]


@pytest.mark.parametrize(
    ("chosen", "interval", "beside_destiny", "due"),
    [(0, 1, False, 306), (0, 1, True, 334), (1, 2, True, 312), (2, 1, False, 334), (3, 1, False, None)],
)
def test_cadence(chosen, interval, beside_destiny, due):
    get_rule_value = {cadence.CADENCE: chosen, cadence.INTERVAL: interval}.get
    assert (
        cadence.compute_next_check_day(300, NINTH_WORLD, get_rule_value, beside_destiny=beside_destiny) == due
    )
