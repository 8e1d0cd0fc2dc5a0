from fractions import Fraction

import pytest

from campaigns.rules.calendar import EARTHLIKE, NINTH_WORLD
from campaigns.rules.house_rules import Origin, get_default_rule_value
from crafting.rules import build_times
from crafting.rules.difficulty import DifficultyFactors, assess_difficulty
from crafting.rules.kinds import Kind
from crafting.rules.odds import StartState, compute_job_odds
from crafting.rules.subtasks import Attempt, EffortPolicy, Job, Progress

MINUTES_PER_DAY = 28 * 60


def test_the_difficulty_is_shown_line_by_line():
    factors = DifficultyFactors(
        Kind.INSTALLATION, 5, skill=1, assets=3, ability=1, helper=True, substitution=True
    )
    assessment = assess_difficulty(factors, get_default_rule_value)
    assert [(line.label, line.steps) for line in assessment.lines] == [
        ("Level", 5),
        ("Installation", 2),
        ("Substitution", 1),
        ("Trained", -1),
        ("Assets", -2),
        ("Abilities", -1),
        ("Helper", -1),
    ]
    assert assessment.difficulty == 3


@pytest.mark.parametrize(
    ("kind", "difficulty", "words"),
    [
        (Kind.COMMONPLACE_OBJECT, 0, "5 minutes"),
        (Kind.CYPHER, 3, "4 hours"),
        (Kind.CYPHER, 5, "1 day"),
        (Kind.INSTALLATION, 5, "12 days"),
        (Kind.INSTALLATION, 7, "3 months"),
        (Kind.TRUE_AUTOMATON, 3, "8 days"),
        (Kind.VEHICLE, 10, "50 years"),
        (Kind.COMMONPLACE_OBJECT, 10, "2 years"),
        (Kind.COMMONPLACE_STRUCTURE, 8, "90 years"),
        (Kind.COMMONPLACE_STRUCTURE, 9, "200 years"),
        (Kind.COMMONPLACE_STRUCTURE, 10, "500 years"),
    ],
)
def test_time_to_build(kind, difficulty, words):
    assert (
        build_times.format_duration(
            build_times.get_build_minutes(kind, difficulty, NINTH_WORLD, get_default_rule_value), NINTH_WORLD
        )
        == words
    )


def test_times_follow_the_calendar():
    assert (
        build_times.get_build_minutes(Kind.INSTALLATION, 5, EARTHLIKE, get_default_rule_value)
        == 2 * 7 * 24 * 60
    )


def test_each_time_says_where_it_came_from():
    assert build_times.DURATIONS_BY_KIND[Kind.CYPHER][2].amount.origin is Origin.BOOK
    assert build_times.DURATIONS_BY_KIND[Kind.CYPHER][3].amount.origin is Origin.REPORTED
    assert build_times.DURATIONS_BY_KIND[Kind.COMMONPLACE_OBJECT][6].amount.origin is Origin.REPORTED
    assert build_times.DURATIONS_BY_KIND[Kind.COMMONPLACE_STRUCTURE][9].amount.origin is Origin.HOUSE


def test_every_second_failure_in_a_row_is_a_mishap():
    job, progress, mishaps = Job(3, 240), Progress(), []
    for success in [False, True, False, False, False, False, True]:
        progress = job.apply_roll(progress, success=success)
        mishaps.append(progress.mishaps)
    assert mishaps == [0, 0, 0, 1, 1, 2, 2]
    assert progress.passed == 2


def test_a_standing_order_spends_only_what_helps_and_never_the_last_point():
    job = Job(7, 6 * MINUTES_PER_DAY, effort=EffortPolicy((3, 5), full_pool=12))
    assert job.plan_attempt(1, 12) == Attempt(0, 1, 3)
    assert job.plan_attempt(7, 12) == Attempt(5, 2, 5)
    assert job.plan_attempt(7, 5) == Attempt(6, 1, 3)
    assert job.plan_attempt(7, 3) == Attempt(7, 0, 0)


def test_subtask_seven_needs_effort_or_easing():
    assert Job(8, MINUTES_PER_DAY).find_impossible_subtask() == 7
    assert Job(8, MINUTES_PER_DAY, ease=1).find_impossible_subtask() == 8
    assert (
        Job(8, MINUTES_PER_DAY, ease=1, effort=EffortPolicy((3,), full_pool=9)).find_impossible_subtask()
        is None
    )
    assert compute_job_odds(Job(7, MINUTES_PER_DAY), StartState(), MINUTES_PER_DAY) is None


def test_the_odds_of_two_subtasks_match_a_sum_worked_by_hand():
    first, second = Fraction(9, 10), Fraction(3, 4)
    clean = first * second
    one_failure = clean * ((1 - first) + (1 - second))
    days = compute_job_odds(Job(2, 2 * MINUTES_PER_DAY), StartState(), MINUTES_PER_DAY).days
    assert days.get_cumulative_chance(1) == 0
    assert days.get_cumulative_chance(2) == pytest.approx(clean)
    assert days.get_cumulative_chance(3) == pytest.approx(clean + one_failure)
    assert (days.get_quantile(0.5), days.get_quantile(0.9)) == (2, 3)


def test_work_already_done_shortens_the_wait():
    start = StartState(passed=1, failures=1, ticks=2 * MINUTES_PER_DAY)
    chances = compute_job_odds(Job(2, 4 * MINUTES_PER_DAY), start, MINUTES_PER_DAY)
    assert chances.days.get_cumulative_chance(1) == pytest.approx(0.75)
    assert chances.mishaps.get_cumulative_chance(0) == pytest.approx(0.75)


def test_a_crafter_who_can_afford_one_try_a_day_gets_one_try_a_day():
    job = Job(7, 7, effort=EffortPolicy((3,), from_subtask=7, full_pool=4))
    days = compute_job_odds(job, StartState(pool=4, passed=6), MINUTES_PER_DAY).days
    assert days.get_cumulative_chance(2) == pytest.approx(1 - 0.85**2)
