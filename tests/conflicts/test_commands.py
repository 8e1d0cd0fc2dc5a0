"""The GM runs a conflict from the browser."""

from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.registry import ADVANCE_BLOCKERS, DAY_PHASE_HOOKS, DayPhase
from communities.models import Community, Modifier
from conflicts.models import Combatant, Conflict, Exchange, Report, Threat
from conflicts.rules.forecast import forecast_battle, get_pools_by_key
from conflicts.rules.traits import TRAITS
from conflicts.services import battles, commands
from tests.conflicts.conftest import ConflictDriver
from tests.fixtures import CampaignFixture, submit_form


def get_flash_messages(response):
    return [str(message) for message in response.context["messages"]]


def list_advance_blockers(campaign_fixture):
    game = campaign_fixture.load_game()
    return [reason for get_blocker in ADVANCE_BLOCKERS.list_enabled(game) if (reason := get_blocker(game))]


def test_the_gm_plans_a_conflict_in_secret(campaign_fixture, gm):
    town, horde = campaign_fixture.create_community(), campaign_fixture.add(Threat(name="Margr"))
    submit_form(gm, campaign_fixture.build_url("conflicts:new"), name="Raid", enemies=[horde.pk])
    game = campaign_fixture.load_game()
    assert game.first(Conflict).secret
    assert [(each.subject.pk, each.side) for each in game.all(Combatant)] == [(town.pk, 1), (horde.pk, 2)]


def test_the_first_form_makes_a_horde_from_a_name_and_a_rank(campaign_fixture, gm):
    campaign_fixture.create_community()
    url = campaign_fixture.build_url("conflicts:new")
    assert "enemies" not in gm.get(url).context["form"].fields
    submit_form(gm, url, name="Raid", horde="Margr", rank=5, traits=["ambushing"])
    town, enemy = campaign_fixture.load_game().all(Combatant)
    assert (str(town), town.side, str(enemy), enemy.side) == ("Thawl", 1, "Margr", 2)
    assert (enemy.threat.base_rank, enemy.threat.traits, enemy.threat.secret) == (5, ["ambushing"], True)


@pytest.mark.parametrize(
    ("form_data", "message"),
    [
        ({"horde": "Margr"}, "needs a rank"),
        ({"rank": 3}, "needs a name"),
        ({"traits": ["fast"]}, "needs a name"),
        ({"horde": "Margr", "rank": 11}, "less than or equal to 10"),
        ({"horde": "Thawl", "rank": 3}, "Two forces are named Thawl"),
    ],
)
def test_half_a_horde_plans_nothing(campaign_fixture, gm, form_data, message):
    campaign_fixture.create_community()
    rows = campaign_fixture.read_rows()
    assert (
        message in submit_form(gm, campaign_fixture.build_url("conflicts:new"), name="Raid", **form_data).text
    )
    assert campaign_fixture.read_rows() == rows


def test_the_field_stands_in_for_the_stat_blocks_of_the_towns_on_it(campaign_fixture, player):
    campaign_fixture.create_community("Hidden", secret=True)
    campaign_fixture.create_community("Ford")
    siege = ConflictDriver(campaign_fixture)
    with campaign_fixture.edit_and_commit() as game:
        game.get(type(siege.town), siege.town.pk).standing = "fostered"
    siege.start()
    blocks = player.get(campaign_fixture.build_url("campaigns:table")).text.split('id="block-')[1:]
    assert [("Ford" in block, 'data-stat="health"' in block) for block in blocks] == [
        (True, True),
        (False, False),
    ]


def test_nobody_fights_on_both_sides_or_twice_by_name(campaign_fixture, gm):
    town, twin = campaign_fixture.create_community(), campaign_fixture.add(Threat(name="Thawl"))
    url = campaign_fixture.build_url("conflicts:new")
    assert "Thawl cannot be on both sides" in submit_form(gm, url, name="Raid", enemies=[town.pk]).text
    assert "Two forces are named Thawl" in submit_form(gm, url, name="Raid", enemies=[twin.pk]).text
    assert not campaign_fixture.load_game().all(Conflict)


def test_another_campaigns_force_is_not_found(campaign_fixture, gm):
    campaign_fixture.add(Threat(name="Sathosh"))
    foreign = CampaignFixture("Other").add(Threat(name="Margr"))
    assert (
        submit_form(
            gm, campaign_fixture.build_url("conflicts:new"), name="Raid", enemies=[foreign.pk]
        ).status_code
        == 404
    )
    assert (
        submit_form(
            gm, campaign_fixture.build_url("conflicts:new"), name="Raid", enemies=[uuid4()]
        ).status_code
        == 200
    )


def test_one_side_cannot_start(campaign_fixture, gm, conflict_driver):
    gm.post(conflict_driver.build_combatant_url("Callerail", "orders"), {"remove": ""})
    assert "A conflict needs forces on at least two sides." in get_flash_messages(
        gm.post(conflict_driver.build_url("start"), follow=True)
    )
    assert not campaign_fixture.reload_row(conflict_driver.conflict).under_way


def test_damage_lands_on_the_real_community_and_its_fall_is_recorded(campaign_fixture, gm, conflict_driver):
    gm.post(conflict_driver.build_url("start"))
    for number, lost in enumerate([(1, 2, 2), (3, 3, 4), (4, 5, 6), (6, 6, 8)], 1):
        gm.post(conflict_driver.build_url("resolve", number))
        assert conflict_driver.pool_losses == lost
    assert campaign_fixture.reload_row(conflict_driver.town).fate == "razed"
    gm.post(conflict_driver.build_url("resolve", 5))
    assert campaign_fixture.reload_row(conflict_driver.conflict).played == 4
    page = gm.post(
        conflict_driver.build_url("close"),
        headers={"Referer": conflict_driver.build_url("detail")},
        follow=True,
    ).text
    assert "After 4 exchanges (4 hours), Thawl was razed and Callerail held." in page
    assert "Thawl lost 1 health and 2 infrastructure to Callerail." in page
    assert not campaign_fixture.load_game().all(Exchange)


def test_a_double_tap_resolves_one_exchange(gm, conflict_driver):
    conflict_driver.start()
    gm.post(conflict_driver.build_url("resolve", 1))
    again = gm.post(conflict_driver.build_url("resolve", 1), follow=True)
    assert "That was meant for exchange 1, and exchange 2 is next." in get_flash_messages(again)
    assert conflict_driver.pool_losses == (1, 2, 2)


def test_each_exchange_can_be_undone(campaign_fixture, gm, conflict_driver):
    before = [
        conflict_driver.start().table.read_rows(),
        *(conflict_driver.resolve().table.read_rows() for _ in range(4)),
    ]
    for rows in reversed(before[:-1]):
        gm.post(
            campaign_fixture.build_url("campaigns:undo", campaign_fixture.load_game().all(Exchange)[-1].entry)
        )
        assert campaign_fixture.read_rows() == rows


def test_time_waits_only_while_it_is_under_way(campaign_fixture, gm, conflict_driver):
    assert list_advance_blockers(campaign_fixture) == []
    conflict_driver.start()
    assert list_advance_blockers(campaign_fixture) == ["Time waits for The siege to be closed."]
    gm.post(conflict_driver.build_url("close"))
    assert list_advance_blockers(campaign_fixture) == []


def test_wounds_heal_as_days_pass(campaign_fixture, gm, conflict_driver):
    gm.post(conflict_driver.start().resolve(2).build_url("close"))
    with campaign_fixture.edit_and_commit() as game:
        for step in DAY_PHASE_HOOKS[DayPhase.RECOVERY].list_enabled(game):
            step(game)
    assert conflict_driver.pool_losses == (2, 2, 3)


def test_the_gm_moves_the_odd_point(gm, conflict_driver):
    gm.post(conflict_driver.start().build_combatant_url("Thawl", "odd_point", "health"))
    assert conflict_driver.resolve().pool_losses == (2, 1, 2)
    assert conflict_driver.resolve().pool_losses == (3, 3, 4)


def test_the_gm_shares_damage_out_for_one_exchange(campaign_fixture, gm, conflict_driver):
    militia = conflict_driver.join(Threat(name="Militia", level=1, damage=0), side=1)
    url = conflict_driver.start().build_combatant_url("Callerail", "shares", 1)
    town = conflict_driver.get_combatant("Thawl").key
    assert "That shares out 5 damage, and Callerail deals 3." in submit_form(gm, url, **{militia.key: 2}).text
    submit_form(gm, url, **{town: 1, militia.key: 2})
    assert conflict_driver.resolve().pool_losses[:2] == (0, 1)
    assert conflict_driver.resolve().pool_losses[:2] == (2, 2)
    assert campaign_fixture.reload_row(militia).threat.health_lost == 2


def test_a_retreat_costs_a_parting_exchange(gm, conflict_driver):
    gm.post(conflict_driver.start().resolve().build_combatant_url("Callerail", "retreat", 2))
    assert conflict_driver.resolve().pool_losses == (1, 2, 4)
    assert conflict_driver.get_combatant("Callerail").outcome == "withdrawn"


def test_scouts_slip_away_at_once_and_report(gm, conflict_driver):
    conflict_driver.join(Threat(name="Scouts", level=1, traits=["reconnaissance"]))
    submit_form(
        gm,
        conflict_driver.build_combatant_url("Scouts", "orders"),
        reports_to=conflict_driver.get_combatant("Callerail").pk,
    )
    gm.post(conflict_driver.start().resolve().build_combatant_url("Scouts", "retreat", 2))
    assert conflict_driver.resolve().pool_losses[:2] == (1 + 2, 2 + 2)


def test_marauders_need_the_gms_leave_to_retreat(gm, conflict_driver):
    conflict_driver.join(Threat(name="Reavers", traits=["marauding"]))
    retreat = conflict_driver.start().build_combatant_url("Reavers", "retreat", 1)
    assert "cannot retreat from a community (Thawl)" in get_flash_messages(gm.post(retreat, follow=True))[0]
    response = submit_form(gm, conflict_driver.build_combatant_url("Reavers", "orders"), retreat_after=2)
    assert response.context["form"].has_error("retreat_after", "retreat_blocked")
    submit_form(gm, conflict_driver.build_combatant_url("Reavers", "orders"), may_retreat="on")
    gm.post(retreat)
    assert conflict_driver.get_combatant("Reavers").parting


def test_a_patrol_guards_an_ally(gm, conflict_driver):
    conflict_driver.join(Threat(name="Watch", traits=["patrolling"]), side=1)
    submit_form(
        gm,
        conflict_driver.build_combatant_url("Watch", "orders"),
        guards=conflict_driver.get_combatant("Thawl").pk,
    )
    assert conflict_driver.start().resolve().pool_losses == (1, 2, 3)


def test_reinforcements_arrive_on_time(campaign_fixture, gm, conflict_driver):
    riders = campaign_fixture.add(Threat(name="Riders", level=4))
    assert (
        "greater than or equal to 2"
        in submit_form(gm, conflict_driver.start().resolve().build_url("join"), arrives=1).text
    )
    submit_form(gm, conflict_driver.build_url("join"), subject=riders.pk, side=1, arrives=3)
    assert conflict_driver.resolve().pool_losses[2] == 4
    assert conflict_driver.resolve().get_combatant("Callerail").outcome == "scattered"


def test_a_temporary_modifier_runs_out(gm, conflict_driver):
    url = conflict_driver.start().build_combatant_url("Thawl", "new_combatant_modifier")
    assert "cannot end in exchange 1" in submit_form(gm, url, label="Fog", first=2, last=1).text
    assert "1 or more, not -1" in submit_form(gm, url, label="Fog", effect="strike", amount=-1).text
    submit_form(gm, url, label="Fog", effect="armor", amount=3, last=1)
    assert conflict_driver.resolve().pool_losses == (0, 0, 2)
    assert conflict_driver.resolve().pool_losses == (1, 2, 4)


def test_a_communitys_modifiers_count(campaign_fixture, conflict_driver):
    campaign_fixture.add(
        Modifier(community_id=conflict_driver.town.pk, label="Walls", stat="rank", scope="defence")
    )
    campaign_fixture.add(Modifier(community_id=conflict_driver.town.pk, label="Spies", stat="watchful"))
    conflict_driver.join(Threat(name="Murkers", level=1, traits=["ambushing"]))
    assert conflict_driver.start().resolve().pool_losses == (1, 1, 2)


@pytest.mark.parametrize(
    ("side", "outcomes"), [(None, ["razed", "razed"]), (1, ["", "razed"]), (2, ["razed", ""])]
)
def test_the_gm_picks_who_fell_first(campaign_fixture, gm, side, outcomes):
    with campaign_fixture.edit_and_commit() as game:
        east, west = (game.add(Community(name=name, base_rank=2)) for name in ("East", "West"))
        conflict = commands.create_conflict(game, Conflict(name="War"), [east], [west])
        commands.start_conflict(game, conflict, openly=True)
        for number in range(1, 7):
            commands.resolve_exchange(game, conflict, number)
    assert "West fell first" in gm.get(campaign_fixture.build_url("conflicts:detail", conflict)).text
    gm.post(
        campaign_fixture.build_url("conflicts:close_for", conflict, side)
        if side
        else campaign_fixture.build_url("conflicts:close", conflict)
    )
    assert [town.fate for town in campaign_fixture.load_game().all(Community)] == outcomes
    assert Report.objects.count() == 1


def test_a_stalemate_is_reported(campaign_fixture, gm, conflict_driver):
    campaign_fixture.add(Modifier(community_id=conflict_driver.town.pk, label="Dome", stat="armor", amount=5))
    submit_form(gm, campaign_fixture.build_url("conflicts:threat", conflict_driver.beast), armor=9)
    assert (
        "Stalemate: nothing is decided in 100 exchanges" in gm.get(conflict_driver.build_url("detail")).text
    )


HORDE_STRATEGY = st.tuples(
    st.integers(1, 5), st.lists(st.sampled_from(list(TRAITS)), max_size=2), st.integers(1, 3)
)


@given(st.integers(1, 6), st.lists(HORDE_STRATEGY, min_size=1, max_size=4))
def test_the_forecast_equals_the_real_thing(campaign_fixture, rank, others):
    game = campaign_fixture.load_game()
    conflict = commands.create_conflict(
        game, Conflict(name="War"), [game.add(Community(name="Town", base_rank=rank))], []
    )
    for number, (level, traits, arrives) in enumerate(others):
        horde = game.add(Threat(name=str(number), level=level, traits=traits))
        commands.add_combatant(game, conflict, horde, 2 + number % 2, arrives=arrives)
    commands.start_conflict(game, conflict, openly=True)
    expected = forecast_battle(battles.build_battle(game, conflict))
    for step in expected.steps:
        commands.resolve_exchange(game, conflict, step.number)
        assert game.all(Exchange)[-1].record["after"].items() <= step.pools.items()
    town = game.all(Combatant)[0]
    assert (
        get_pools_by_key(battles.build_fight(game, conflict))[town.key] == expected.steps[-1].pools[town.key]
    )
    assert {each.key: each.outcome for each in game.all(Combatant)} == expected.outcomes
