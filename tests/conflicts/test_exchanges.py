"""Battles whose expected values are derived from the rules, not from the simulation."""

from dataclasses import replace

import pytest

from conflicts.rules.battle import Battle, Boost, Condition, Effect
from conflicts.rules.forecast import forecast_battle
from conflicts.rules.traits import Pool
from tests.conflicts.factories import (
    build_battle,
    build_disaster_spec,
    build_horde_spec,
    build_town_spec,
    forecast_specs,
    list_health_by_exchange,
    list_pools_by_exchange,
)


def test_a_spread_gives_the_whole_remainder_to_the_first():
    small = [build_horde_spec(3, name=name, side="town", damage=0) for name in "ABC"]
    first = forecast_specs(build_horde_spec(5, spread=True), *small).steps[0].pools
    assert [first[name].health for name in "ABC"] == [6, 8, 8]


def test_armor_comes_off_each_share():
    result = forecast_specs(
        build_town_spec(4, armor=2), build_horde_spec(3, name="A"), build_horde_spec(3, name="B")
    )
    assert list_pools_by_exchange(result, "Town")[0] == (11, 11)


def test_a_force_skips_the_unhurtable_but_not_the_armored():
    enemies = [
        build_disaster_spec(1, "storm"),
        build_horde_spec(2, "stealthy", name="Hidden"),
        build_horde_spec(2, name="Deep", underwater=True),
    ]
    result = forecast_specs(
        build_town_spec(3),
        *enemies,
        build_horde_spec(2, name="Shells", armor=5),
        build_horde_spec(2, name="Soft"),
    )
    assert [hit.target for hit in result.steps[0].hits if hit.attacker == "Town"] == ["Shells"]
    assert [hit.target for hit in result.steps[1].hits if hit.attacker == "Town"] == ["Hidden"]


def test_only_the_aquatic_reach_under_water():
    assert (
        list_pools_by_exchange(
            forecast_specs(build_town_spec(2, underwater=True), build_horde_spec(2)), "Town"
        )
        == [(6, 6)] * 3
    )
    assert list_pools_by_exchange(
        forecast_specs(build_town_spec(2, underwater=True), build_horde_spec(2, "aquatic")), "Town"
    ) == [(5, 5), (4, 4), (3, 3)]


def test_an_aimed_hit_does_not_move_the_odd_point():
    result = forecast_specs(
        build_town_spec(5, damage=0),
        build_horde_spec(1, "marauding", name="A"),
        build_horde_spec(1, name="B"),
    )
    assert list_pools_by_exchange(result, "Town")[:2] == [(14, 14), (12, 14)]


@pytest.mark.parametrize(
    ("key", "left"),
    [
        ("tsunami", (14, 11)),
        ("fire", (14, 11)),
        ("quake", (14, 11)),
        ("flood", (14, 13)),
        ("storm", (14, 13)),
        ("plague", (11, 15)),
        ("iron_wind", (11, 13)),
    ],
)
def test_doubling_comes_after_armor_and_the_split(key, left):
    assert (
        list_pools_by_exchange(
            forecast_specs(build_town_spec(5, armor=1), build_disaster_spec(4, key)), "Town"
        )[0]
        == left
    )


def test_a_horde_takes_a_disaster_on_health():
    assert list_health_by_exchange(
        forecast_specs(build_horde_spec(4, side="town"), build_disaster_spec(2, "tsunami")), "Horde"
    ) == [10, 8]
    assert list_health_by_exchange(
        forecast_specs(build_horde_spec(4, side="town"), build_disaster_spec(2, "iron_wind")), "Horde"
    ) == [8, 4]


@pytest.mark.parametrize(
    ("traits", "damage"),
    [
        (["ambushing"], [5, 3, 3]),
        (["ambushing", "ambushing"], [5, 3, 3]),
        (["skirmishing"], [3, 4, 3]),
        (["reconnaissance"], [2, 2, 2]),
        (["murden", "ambushing"], [8, 3, 3]),
        (["sathosh"], [4, 4, 4]),
        (["broken_hound", "sacrificial"], [6, 6, 6]),
        (["patrolling"], [2, 2, 2]),
    ],
)
def test_traits_change_damage(traits, damage):
    result = forecast_specs(build_town_spec(10, damage=0), build_horde_spec(3, *traits))
    assert [step.hits[0].share for step in result.steps[:3]] == damage


def test_defensive_adds_to_the_creatures_own_armor():
    assert (
        list_health_by_exchange(
            forecast_specs(build_town_spec(3), build_horde_spec(2, "defensive", armor=1)), "Horde"
        )[0]
        == 5
    )


def test_fliers_gain_nothing_against_fliers():
    result = forecast_specs(
        build_town_spec(3, traits=["flying"]), build_horde_spec(4, "raster", retreat_after=1)
    )
    assert list_pools_by_exchange(result, "Town") == [(7, 7), (7, 7)]
    assert list_health_by_exchange(result, "Horde") == [9, 6]


def test_a_flier_leaves_freely_once_the_enemy_fliers_have_fallen():
    kites = build_horde_spec(1, "flying", name="Kites", side="town")
    result = forecast_specs(kites, build_town_spec(2), build_horde_spec(3, "flying", retreat_after=1))
    assert (len(result.steps), result.outcomes["Horde"]) == (1, "withdrawn")


def test_free_retreats_happen_together():
    scouts = [build_horde_spec(3, "reconnaissance", name=side, side=side, retreat_after=1) for side in "AB"]
    assert forecast_specs(*scouts).outcomes == {"A": "withdrawn", "B": "withdrawn"}


def test_nobody_retreats_from_an_empty_field():
    assert forecast_specs(build_town_spec(1), build_horde_spec(3, "flying", retreat_after=1)).outcomes == {
        "Town": "ghost_town",
        "Horde": "standing",
    }


def test_being_destroyed_outranks_spent_which_outranks_withdrawn():
    zealots = build_horde_spec(1, "sacrificial", retreat_after=2)
    assert forecast_specs(build_town_spec(5, damage=3), zealots).outcomes["Horde"] == "scattered"
    assert forecast_specs(build_town_spec(5, damage=1), zealots).outcomes["Horde"] == "spent"


def test_a_fast_horde_draws_no_fire_as_it_leaves():
    result = forecast_specs(
        build_town_spec(3), build_horde_spec(3, "fast", retreat_after=1), build_horde_spec(2, name="Slow")
    )
    assert (list_health_by_exchange(result, "Horde")[1], list_health_by_exchange(result, "Slow")[1]) == (6, 3)


def test_guerillas_who_maraud_stay_while_a_community_fights():
    assert (
        forecast_specs(build_town_spec(3, damage=1), build_horde_spec(2, "guerilla", "marauding")).outcomes[
            "Town"
        ]
        == "ghost_town"
    )


def test_marauders_may_retreat_from_a_horde_or_with_leave():
    marauders = build_horde_spec(3, "marauding", retreat_after=1)
    assert (
        forecast_specs(build_horde_spec(2, name="Us", side="town"), marauders).outcomes["Horde"]
        == "withdrawn"
    )
    assert (
        forecast_specs(build_town_spec(2), marauders | {"may_retreat": True}).outcomes["Horde"] == "withdrawn"
    )


def test_a_patrol_lends_a_rank_and_fights_on_alone():
    patrol = build_horde_spec(3, "patrolling", name="Patrol", side="town", guards="Town")
    result = forecast_specs(patrol, build_town_spec(1), build_horde_spec(6))
    assert list_health_by_exchange(result, "Horde") == [16, 14]
    assert result.exits == {"Town": 1, "Patrol": 2}


def test_a_report_lends_a_rank_from_the_next_exchange():
    scouts = build_horde_spec(2, "reconnaissance", name="Scouts", retreat_after=1, reports_to="Horde")
    result = forecast_specs(build_town_spec(9, damage=0), scouts, build_horde_spec(2))
    assert [sum(hit.share for hit in step.hits) for step in result.steps[:3]] == [1 + 2, 3, 3]


def test_a_watchful_town_leaves_scouts_only_their_penalty():
    scouts = build_horde_spec(2, "reconnaissance", name="Scouts", retreat_after=1, reports_to="Horde")
    result = forecast_specs(build_town_spec(9, damage=1, watchful=True), scouts, build_horde_spec(2))
    assert [sum(hit.share for hit in step.hits if hit.target == "Town") for step in result.steps[:3]] == [
        3,
        2,
        2,
    ]
    assert result.exits["Scouts"] == 2


def test_three_sides_fight_until_one_is_left():
    result = forecast_specs(
        build_horde_spec(1, name="A", side="a"),
        build_horde_spec(2, name="B", side="b"),
        build_horde_spec(4, name="C", side="c"),
    )
    assert result.exits == {"A": 1, "B": 3}
    assert list_health_by_exchange(result, "C") == [12, 10, 8]


def test_reinforcements_spring_their_ambush_on_arrival():
    result = forecast_specs(
        build_town_spec(9),
        build_horde_spec(1, name="Bait"),
        build_horde_spec(2, "ambushing", "stealthy", arrives=3),
    )
    assert [[hit.share for hit in step.hits if hit.target == "Town"] for step in result.steps] == [
        [1],
        [],
        [4],
        [2],
    ]


def test_a_stalemate_stops_at_100_exchanges():
    result = forecast_specs(build_town_spec(2, armor=3), build_horde_spec(2, armor=2))
    assert (result.stalemate, len(result.steps)) == (True, 100)


def test_the_gm_shares_out_one_exchange():
    result = forecast_specs(
        build_town_spec(5, shares=(("B", 2),)),
        build_horde_spec(4, name="A", damage=0),
        build_horde_spec(4, name="B", damage=0),
    )
    assert (list_health_by_exchange(result, "A")[:2], list_health_by_exchange(result, "B")[:2]) == (
        [9, 4],
        [10, 10],
    )


def test_the_gm_moves_the_odd_point():
    first, second = build_battle(build_town_spec(3, damage=0), build_horde_spec(1)).forces
    moved = Battle((replace(first, condition=Condition(odd_point=Pool.HEALTH)), second))
    assert list_pools_by_exchange(forecast_battle(moved), "Town")[:2] == [(8, 9), (8, 8)]


@pytest.mark.parametrize(
    ("boost", "town_left", "horde_left"),
    [
        (Boost("Town", Effect.DAMAGE, 1, 2, 2), (5, 5), 5),
        (Boost("Town", Effect.ARMOR, 2, 2, 2), (6, 6), 6),
        (Boost("Horde", Effect.RANK, -2, 2, 2), (6, 6), 6),
        (Boost("Town", Effect.SHELTER, 5, 2, 2), (7, 5), 6),
        (Boost("Town", Effect.MEND_HEALTH, 5, 2, 2), (7, 5), 6),
        (Boost("Town", Effect.MEND_INFRASTRUCTURE, 1, 2, 2), (5, 6), 6),
        (Boost("Horde", Effect.STRIKE, 3, 2, 2), (5, 5), 3),
    ],
)
def test_a_boost_counts_in_its_exchange(boost, town_left, horde_left):
    result = forecast_battle(build_battle(build_town_spec(3), build_horde_spec(4)).add_boosts(boost))
    assert (list_pools_by_exchange(result, "Town")[:2], list_health_by_exchange(result, "Horde")[:2]) == (
        [(7, 7), town_left],
        [9, horde_left],
    )
