from collections import Counter
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.house_rules import get_default_rule_value
from morale.rules import apprentices, departures, recruitment, roles
from morale.rules.checks import Outcome
from morale.rules.departures import Bond
from morale.rules.recruitment import Commitment, Stance
from morale.rules.roles import Role
from morale.rules.talents import ATTRIBUTE_SCALE, SKILL_SCALE, CdpBalance, Talents, buy_step

deterministic_settings = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("size", "expected"), [(13, [4, 2, 0]), (20, [6, 4, 1]), (5_000, [1_650, 1_000, 250])]
)
def test_minimums_round_down(size, expected):
    assert [roles.compute_min_workers(role, size, get_default_rule_value) for role in Role] == expected


@deterministic_settings
@given(st.lists(st.sampled_from([None, *Role]), max_size=25), st.integers(0, 30) | st.just(5_000))
def test_balance_meets_every_minimum_and_a_full_guard(named, unnamed):
    assignment, size = roles.assign_roles(named, unnamed, get_default_rule_value), len(named) + unnamed
    worker_counts = Counter(assignment.named) + Counter(assignment.unnamed)
    assert worker_counts[Role.GATHERERS] >= size * 33 // 100
    assert worker_counts[Role.MAINTAINERS] >= size // 5
    assert worker_counts[Role.SAFETY] * 10 >= size
    assert sum(assignment.unnamed.values()) <= unnamed
    assert roles.assign_roles(assignment.named, unnamed, get_default_rule_value).named == assignment.named


def test_balance_leaves_named_people_alone_while_the_unnamed_suffice():
    assignment = roles.assign_roles([Role.SAFETY, None], 18, get_default_rule_value)
    assert assignment == roles.RoleAssignment(
        (Role.SAFETY, None), {Role.GATHERERS: 6, Role.MAINTAINERS: 4, Role.SAFETY: 1}
    )


@deterministic_settings
@given(st.lists(st.integers(0, 40), min_size=4, max_size=4), st.integers(0, 160))
def test_a_thinned_crowd_never_has_more_hands_than_people(counts, after):
    worker_counts = dict(zip(Role, counts, strict=False))
    left = roles.reduce_worker_counts(worker_counts, sum(counts), after)
    assert sum(left.values()) <= after
    assert all(0 <= left[role] <= worker_counts[role] for role in Role)


def test_shares_that_cannot_be_met_are_refused():
    with pytest.raises(RuleViolationError, match="120%"):
        roles.validate_role_percentages(lambda rule: 40)


@pytest.mark.parametrize(("outcome", "leave"), list(zip(Outcome, [0, 0, 0, 3, 7, 11], strict=True)))
def test_a_quarter_a_half_or_three_quarters_of_fifteen_leave(outcome, leave):
    assert departures.compute_leaver_count(outcome, 15) == leave


@pytest.mark.parametrize(("outcome", "kept"), list(zip(Outcome, [30, 20, 10, 0, 0, 0], strict=True)))
def test_the_remnant_of_forty(outcome, kept):
    assert departures.compute_remnant_size(outcome, 40, get_default_rule_value) == kept


@pytest.mark.parametrize(
    ("count", "named", "unnamed"),
    [
        (1, (), {"cohort": 1}),
        (3, (4,), {"cohort": 2}),
        (5, (4, 3, 2), {"cohort": 2}),
        (7, (4, 3, 2, 1), {"cohort": 2, "founder": 1}),
        (99, (4, 3, 2, 1, 0), {"cohort": 2, "founder": 1}),
    ],
)
def test_cohorts_leave_first_then_converts_conscripts_founders_and_apprentices(count, named, unnamed):
    people = [Bond.APPRENTICE, Bond.FOUNDER, Bond.CONSCRIPT, Bond.CONVERT, Bond.COHORT]
    assert departures.select_leavers(count, people, {Bond.COHORT: 2, Bond.FOUNDER: 1}) == departures.Leavers(
        named, unnamed
    )


@pytest.mark.parametrize(
    ("approach", "outcome", "commitment", "stance", "would_apprentice"),
    [
        ("cohort", "high_insight", "firm", "unmoved", True),
        ("cohort", "wild_success", "firm", "unmoved", True),
        ("cohort", "success", "until_check", "unmoved", False),
        ("cohort", "failure", None, "unmoved", False),
        ("cohort", "dire_failure", None, "unwilling", False),
        ("cohort", "low_insight", None, "hostile", False),
        ("conscript", "high_insight", "firm", "unmoved", True),
        ("conscript", "wild_success", "firm", "unmoved", True),
        ("conscript", "success", "until_check", "unmoved", False),
        ("conscript", "failure", "escaping", "unmoved", False),
        ("conscript", "dire_failure", None, "unwilling", False),
        ("conscript", "low_insight", None, "hostile", False),
        ("convert", "high_insight", "firm", "unmoved", True),
        ("convert", "wild_success", "firm", "unmoved", True),
        ("convert", "success", "watching", "unmoved", False),
        ("convert", "failure", None, "unconvinced", False),
        ("convert", "dire_failure", None, "unwilling", False),
        ("convert", "low_insight", None, "hostile", False),
    ],
)
def test_every_answer(approach, outcome, commitment, stance, would_apprentice):
    answer = recruitment.get_answer(Bond(approach), Outcome(outcome))
    assert (answer.commitment, answer.stance, answer.would_apprentice) == (
        commitment,
        stance,
        would_apprentice,
    )


def test_who_stays_past_a_morale_check():
    assert [one for one in Commitment if one.is_retained_after(Outcome.SUCCESS)] == ["firm", "watching"]
    assert [one for one in Commitment if one.is_retained_after(Outcome.FAILURE)] == ["firm"]


@pytest.mark.parametrize(
    ("stance", "approach", "pitch", "code"),
    [
        ("unmoved", "convert", "New", "unmoved"),
        ("unwilling", "cohort", "New", "unwilling"),
        ("hostile", "cohort", "New", "hostile"),
        ("unconvinced", "convert", "", "repeated_pitch"),
        ("unconvinced", "convert", "the LIGHT", "repeated_pitch"),
        ("open", "conscript", "", "threat_required"),
    ],
)
def test_offers_that_get_no_roll(stance, approach, pitch, code):
    with pytest.raises(RuleViolationError) as raised:
        recruitment.check_offer("Oss", Stance(stance), Bond(approach), pitch, "The light")
    assert raised.value.code == code


@pytest.mark.parametrize(
    ("faces", "motivation", "complication"),
    [
        ((1, 1), "Accumulate", "Addiction"),
        ((1, 2), "Build", "Betrayed"),
        ((1, 3), "Find Safety", "Code of Honor"),
        ((1, 4), "Hedonism", "Criminal Past"),
        ((1, 5), "Make Amends", "Daredevil"),
        ((1, 6), "Preach", "Dark Secret"),
        ((2, 6), "Protect", "Family Obligation"),
        ((3, 6), "Reunite", "Famous"),
        ((4, 6), "Revenge", "Loss"),
        ((5, 6), "Stay Alive", "Outstanding Debt"),
        ((6, 6), "Take Advantage", "Personal Enemy"),
    ],
)
def test_the_apprentice_tables(faces, motivation, complication):
    dice = Mock(roll=Mock(side_effect=faces * 2))
    assert apprentices.roll_on_table(apprentices.MOTIVATIONS, dice) == motivation
    assert apprentices.roll_on_table(apprentices.COMPLICATIONS, dice) == complication


def test_a_master_teaches_to_one_level_below_their_own():
    master = Talents("Isa", skills={"Barter": 3})
    assert apprentices.compute_trained_level(master, Talents("Oss"), "barter") == 2
    with pytest.raises(RuleViolationError, match=r"up to \+2, and Oss already has \+2"):
        apprentices.compute_trained_level(master, Talents("Oss", skills={"Barter": 2}), "Barter")
    with pytest.raises(RuleViolationError) as raised:
        apprentices.compute_trained_level(master, Talents("Oss"), "Tactics")
    assert raised.value.code == "unknown_skill"


def test_earmarked_cdp_are_spent_first():
    assert buy_step("Reason", 0, ATTRIBUTE_SCALE, CdpBalance(2, 4), get_default_rule_value) == CdpBalance(
        0, 3
    )
    assert buy_step("Barter", 3, SKILL_SCALE, CdpBalance(5, 1), get_default_rule_value) == CdpBalance(4, 1)


@pytest.mark.parametrize(("level", "reason"), [(0, "costs 3 CDP, with 2"), (4, r"\+4 is the limit")])
def test_a_step_too_dear_or_too_high_is_refused(level, reason):
    with pytest.raises(RuleViolationError, match=reason):
        buy_step("Reason", level, ATTRIBUTE_SCALE, CdpBalance(1, 1), get_default_rule_value)
