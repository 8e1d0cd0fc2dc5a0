from collections import Counter

import pytest

from campaigns.rules.exceptions import RuleViolationError
from characters.rules import checks, iotum
from characters.rules.checks import Check
from tests.fixtures import ScriptedDice


@pytest.mark.parametrize("difficulty", range(1, 11))
def test_the_odds_are_the_share_of_faces_that_succeed(difficulty):
    successful_faces = [
        face for face in range(1, 21) if checks.roll_check(difficulty, ScriptedDice(face)).success
    ]
    assert successful_faces == list(range(3 * difficulty, 21))
    assert checks.compute_success_chance(difficulty) == len(successful_faces) / 20


def test_difficulty_zero_needs_no_roll():
    assert (checks.roll_check(0, ScriptedDice()).success, checks.compute_success_chance(0)) == (True, 1)


@pytest.mark.parametrize(("face", "words"), [(1, "GM intrusion"), (19, "minor effect"), (20, "major effect")])
def test_special_rolls_read_the_die(face, words):
    assert words in checks.roll_check(3, ScriptedDice(face)).text


def test_assets_ease_by_at_most_two():
    assert checks.compute_final_difficulty(Check(8, assets=5, effort=1), skill_level=-1) == 6


@pytest.mark.parametrize(
    ("levels", "edge", "cost"),
    [(0, 0, 0), (1, 0, 3), (3, 0, 7), (2, 1, 4), (1, 4, 0), (1, -1, 4), (0, -1, 0)],
)
def test_effort_costs_three_then_two_less_edge(levels, edge, cost):
    assert checks.compute_effort_cost(levels, edge) == cost


@pytest.mark.parametrize(("cap", "faces"), [(4, 50), (5, 65), (10, 100)])
def test_a_capped_roll_uses_only_the_rows_within_the_cap(cap, faces):
    counts_by_key = Counter(iotum.roll_iotum(ScriptedDice(face), cap).key for face in range(1, faces + 1))
    assert (counts_by_key["io"], counts_by_key["pliable_metal"]) == (12, 6)
    assert max(iotum.get_iotum(key).level for key in counts_by_key) == cap


def test_an_edited_table_must_run_upwards():
    with pytest.raises(RuleViolationError) as raised:
        iotum.validate_table(lambda rule: 30 if rule.key == "io_last" else rule.default)
    assert (raised.value.code, raised.value.field) == ("range_out_of_order", "responsive_synth_last")
