from hypothesis import given
from hypothesis import strategies as st

from campaigns.rules.house_rules import get_default_rule_value
from conflicts.rules.battle import Boost
from conflicts.rules.community_tasks import COMMUNITY_TASKS
from conflicts.rules.fight import Fight
from conflicts.rules.forecast import forecast_battle, get_pools_by_key
from conflicts.rules.winning_changes import find_winning_changes
from tests.conflicts.factories import (
    build_disaster_spec,
    build_horde_spec,
    build_town_spec,
    forecast_specs,
    generate_battles,
)


def list_winning_change_texts(*specs, **helper_counts):
    result = forecast_specs(*specs)
    return [
        str(change)
        for change in find_winning_changes(
            result, result.battle.forces[0], get_default_rule_value, **helper_counts
        )
    ]


@given(generate_battles())
def test_the_forecast_equals_playing_it_out(battle):
    expected = forecast_battle(battle)
    for step in expected.steps:
        fight = Fight(battle)
        assert not fight.is_over
        fight.play_exchange()
        assert get_pools_by_key(fight) == step.pools
        battle = fight.battle
    assert {force.key: force.condition.outcome for force in battle.forces} == expected.outcomes
    assert Fight(battle).is_over != expected.stalemate


@given(generate_battles())
def test_no_pool_goes_below_zero_or_rises(battle):
    before = get_pools_by_key(Fight(battle))
    for step in forecast_battle(battle).steps:
        for force in battle.forces:
            assert min(step.pools[force.key]) >= 0
            assert force.guards or step.pools[force.key] <= before[force.key]
        before = step.pools


@given(generate_battles(), st.integers(1, 5))
def test_every_winning_change_wins_with_the_helpers_there_are(battle, helper_count):
    protected_force = battle.forces[0]
    for change in find_winning_changes(
        forecast_battle(battle), protected_force, get_default_rule_value, helper_count=helper_count
    ):
        assert change.helper_count <= helper_count
        assert forecast_battle(battle.add_boosts(*change.boosts)).is_survived_by(protected_force)


@given(st.integers(1, 6), st.integers(1, 7), st.integers(0, 2))
def test_one_hand_is_suggested_whenever_one_is_enough(town_rank, horde_rank, armor):
    base = forecast_specs(build_town_spec(town_rank, armor=armor), build_horde_spec(horde_rank))
    protected_force = base.battle.forces[0]
    single = [
        Boost("Horde" if t.hostile else "Town", t.effect, t.get_amount(get_default_rule_value))
        for t in COMMUNITY_TASKS.values()
    ]
    enough = not base.is_survived_by(protected_force) and any(
        forecast_battle(base.battle.add_boosts(boost)).is_survived_by(protected_force) for boost in single
    )
    assert (
        any(
            change.helper_count == 1
            for change in find_winning_changes(base, protected_force, get_default_rule_value, helper_count=3)
        )
        == enough
    )


def test_the_sentence_names_the_exchange():
    lost = forecast_specs(build_town_spec(2, "Thawl"), build_horde_spec(3))
    won = forecast_specs(build_town_spec(3, "Thawl"), build_horde_spec(2))
    assert lost.format_summary(lost.battle.forces[0]) == "Thawl falls in exchange 4"
    assert won.format_summary(won.battle.forces[0]) == "Thawl holds, and it is over in exchange 2"


def test_thawl_can_be_saved_from_the_callerail():
    # 3 damage fells the beast in exchange 3. At 1 less damage taken, Thawl outlasts it with 1 and 1 left.
    assert list_winning_change_texts(build_town_spec(2), build_horde_spec(3), helper_count=2) == [
        "+1 damage",
        "+1 Armor",
        "−1 effective rank for Horde",
    ]


def test_a_winning_change_says_how_long_it_can_wait():
    # The plague takes 3 of 9 health three times: one point saved in the last exchange is enough.
    assert (
        list_winning_change_texts(build_town_spec(3), build_disaster_spec(3, "plague"), helper_count=1)[0]
        == "−1 effective rank for Disaster from exchange 3"
    )


def test_helpers_that_have_acted_cannot_start_now():
    assert (
        list_winning_change_texts(build_town_spec(2), build_horde_spec(3), helper_count=1, busy_count=1) == []
    )


def test_a_hopeless_or_a_won_fight_has_no_winning_change():
    assert list_winning_change_texts(build_town_spec(1), build_horde_spec(9), helper_count=2) == []
    assert list_winning_change_texts(build_town_spec(3), build_horde_spec(1), helper_count=2) == []


def test_a_stalemate_can_be_broken():
    assert list_winning_change_texts(
        build_town_spec(2, armor=3), build_horde_spec(2, armor=2), helper_count=1
    ) == ["+1 damage"]
