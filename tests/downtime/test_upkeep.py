"""Relationships, children and treaties."""

import pytest

from characters.models import PoolModifier
from downtime.models import Bond, Scene, Task, Treaty
from downtime.task_queue import queue_commands
from tests.downtime.driver import confirm_removal, expect_violation
from tests.fixtures import submit_form


def create_relationship(downtime_driver, pc, name="Ansa"):
    downtime_driver.enqueue_task(pc, "relationship", name=name, level=3, pool="might")
    downtime_driver.advance_time()


@pytest.mark.parametrize(("face", "might"), [(9, 11), (8, 10)])
def test_a_relationship_is_as_hard_as_the_companions_level(downtime_driver, face, might):
    pc, downtime_driver.faces = downtime_driver.create_pc(), [face]
    create_relationship(downtime_driver, pc)
    assert downtime_driver.get_pool_maximum(pc) == might


def test_good_weather_eases_a_relationship(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "relationship", name="Ansa", level=3, pool="might")
    downtime_driver.advance_time(29, "day")
    downtime_driver.open_event("amazing_weather")
    downtime_driver.faces = [6]
    downtime_driver.advance_time(2, "day")
    assert downtime_driver.get_pool_maximum(pc) == 11


def cancel_bond_upkeep(downtime_driver):
    for task in downtime_driver.list_rows(Task, kind="keep_bond"):
        downtime_driver.run_service(queue_commands.cancel_task, task.pk)


def list_running_kinds(downtime_driver):
    return [task.kind for task in downtime_driver.list_rows(Task) if task.is_running]


def test_relationships_give_at_most_a_point_a_tier_and_more_are_there_to_fall_back_on(
    downtime_driver, campaign_fixture, gm
):
    pc = downtime_driver.create_pc()
    create_relationship(downtime_driver, pc)
    create_relationship(downtime_driver, pc, "Bree")
    assert (downtime_driver.get_pool_maximum(pc), len(downtime_driver.list_rows(Bond))) == (11, 2)
    assert (
        "a bond with Bree, which adds no point, since 1 is the most at tier 1"
        in downtime_driver.get_chronicle_text()
    )
    for might in (10, 9):
        confirm_removal(
            gm, campaign_fixture.build_url("downtime:lose_bond", downtime_driver.list_rows(Bond)[0])
        )
        assert downtime_driver.get_pool_maximum(pc) == might
    assert "Ketta loses Bree: −1 Might for 3 months." in downtime_driver.get_chronicle_text()


def test_a_second_child_at_tier_one_adds_no_point(downtime_driver):
    pc = downtime_driver.create_pc()
    for name in ("Nim", "Oda"):
        downtime_driver.enqueue_task(pc, "child", name=name, age=2, pool="speed")
        downtime_driver.advance_time()
    assert (downtime_driver.get_pool_maximum(pc, "speed"), list_running_kinds(downtime_driver)) == (
        11,
        ["keep_bond", "keep_bond"],
    )


def test_one_companion_gives_one_point(downtime_driver):
    pc = downtime_driver.create_pc(tier=3)
    downtime_driver.enqueue_task(pc, "relationship", name="Ansa", level=3, pool="might")
    create_relationship(downtime_driver, pc)
    downtime_driver.advance_time()
    assert (downtime_driver.get_pool_maximum(pc), len(downtime_driver.list_rows(Bond))) == (11, 1)
    with expect_violation("no_benefit", match="Ansa is dear to Ketta already"):
        create_relationship(downtime_driver, pc, "ansa")


def test_a_neglected_relationship_warns_lapses_and_hurts_for_three_months(
    downtime_driver, campaign_fixture, player
):
    pc = downtime_driver.create_pc()
    create_relationship(downtime_driver, pc)
    cancel_bond_upkeep(downtime_driver)
    downtime_driver.advance_time(2)
    assert (
        "Ketta loses Ansa on Month 5, day 1" in player.get(campaign_fixture.build_url("campaigns:home")).text
    )
    downtime_driver.advance_time()
    assert downtime_driver.get_pool_maximum(pc) == 9
    downtime_driver.advance_time(3)
    assert downtime_driver.get_pool_maximum(pc) == 10


def test_a_relationship_takes_a_slot_one_month_in_three(downtime_driver, campaign_fixture, gm):
    pc = downtime_driver.create_pc()
    create_relationship(downtime_driver, pc)
    downtime_driver.enqueue_task(pc, "scavenge", repeat=True)
    assert "Allow both" not in gm.get(campaign_fixture.build_url("campaigns:home")).text
    months = []
    for _ in range(12):
        months += list_running_kinds(downtime_driver)
        downtime_driver.advance_time()
    assert months == ["scavenge", "scavenge", "keep_bond"] * 4
    assert (downtime_driver.get_pool_maximum(pc), "waits" in downtime_driver.get_chronicle_text()) == (
        11,
        False,
    )


def test_a_long_advance_with_full_slots_loses_no_relationship(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(tier=3)
    for name in ("Ansa", "Bree"):
        create_relationship(downtime_driver, pc, name)
    downtime_driver.enqueue_task(pc, "stores", supply="food", repeat=True)
    downtime_driver.enqueue_task(pc, "recruit", level=10)
    downtime_driver.advance_time(3, "year")
    assert (downtime_driver.get_pool_maximum(pc), "loses" in downtime_driver.get_chronicle_text()) == (
        12,
        False,
    )
    assert "Ketta sets aside Recruit a Follower, to see to" in downtime_driver.get_chronicle_text()


def test_care_that_falls_due_at_the_turn_of_the_year_raises_no_alarm(
    downtime_driver, campaign_fixture, player
):
    pc = downtime_driver.create_pc()
    downtime_driver.advance_time(7)
    create_relationship(downtime_driver, pc)
    for kind in ("stores", "happiness"):
        downtime_driver.enqueue_task(pc, kind, repeat=True)
    downtime_driver.advance_time(62, "day")
    assert (campaign_fixture.load_game().date, list_running_kinds(downtime_driver)) == (
        "Year-end day 1, year 1",
        ["keep_bond", "stores"],
    )
    assert "See to it" not in player.get(campaign_fixture.build_url("campaigns:home")).text


def test_a_scene_that_waits_for_the_gm_costs_no_relationship(downtime_driver):
    pc = downtime_driver.create_pc()
    create_relationship(downtime_driver, pc)
    downtime_driver.enqueue_task(pc, "discover", repeat=True)
    downtime_driver.faces = [2]
    downtime_driver.advance_time(8)
    downtime_driver.run_service(queue_commands.mark_session_played)
    downtime_driver.advance_time(1, "day")
    assert (downtime_driver.get_pool_maximum(pc), list_running_kinds(downtime_driver)) == (11, ["keep_bond"])


def test_an_absent_pc_cannot_keep_a_relationship(downtime_driver):
    pc = downtime_driver.create_pc()
    create_relationship(downtime_driver, pc)
    downtime_driver.update_row(pc, present=False)
    downtime_driver.advance_time(3)
    assert downtime_driver.get_pool_maximum(pc) == 9


def test_seeing_to_it_takes_a_slot_at_once_and_late_care_does_not_stretch_the_cycle(downtime_driver):
    pc = downtime_driver.create_pc()
    create_relationship(downtime_driver, pc)
    cancel_bond_upkeep(downtime_driver)
    for kind in ("stores", "happiness"):
        downtime_driver.enqueue_task(pc, kind, repeat=True)
    downtime_driver.advance_time(92, "day")
    downtime_driver.enqueue_task(pc, "keep_bond", bond=downtime_driver.list_rows(Bond)[0])
    assert list_running_kinds(downtime_driver) == ["stores", "keep_bond"]
    downtime_driver.advance_time()
    assert (downtime_driver.list_rows(Bond)[0].due, list_running_kinds(downtime_driver)) == (
        7 * 31,
        ["stores", "happiness"],
    )


def test_a_more_demanding_relationship_falls_due_sooner(downtime_driver, campaign_fixture, gm):
    create_relationship(downtime_driver, downtime_driver.create_pc())
    submit_form(
        gm,
        campaign_fixture.build_url("downtime:bond", downtime_driver.list_rows(Bond)[0]),
        name="Anse",
        every=2,
    )
    assert (downtime_driver.list_rows(Bond)[0].due, downtime_driver.list_rows(PoolModifier)[0].name) == (
        3 * 31,
        "Anse",
    )


def test_another_relationship_softens_the_loss(downtime_driver):
    pc = downtime_driver.create_pc(tier=2)
    create_relationship(downtime_driver, pc)
    create_relationship(downtime_driver, pc, "Bree")
    cancel_bond_upkeep(downtime_driver)
    downtime_driver.advance_time(2)
    assert downtime_driver.get_pool_maximum(pc) == 11


def test_a_child_gives_a_point_and_takes_a_slot_until_grown(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "child", name="Nim", age=16, pool="speed")
    downtime_driver.advance_time(10)
    assert (
        downtime_driver.get_pool_maximum(pc, "speed"),
        [task.kind for task in downtime_driver.list_rows(Task)],
    ) == (11, ["keep_bond"])
    downtime_driver.advance_time()
    assert (downtime_driver.get_pool_maximum(pc, "speed"), downtime_driver.list_rows(Task)) == (10, [])


def test_losing_a_child_costs_a_further_point_for_good(downtime_driver, campaign_fixture, gm):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "child", name="Nim", age=2, pool="speed")
    downtime_driver.advance_time()
    confirm_removal(gm, campaign_fixture.build_url("downtime:lose_bond", downtime_driver.list_rows(Bond)[0]))
    downtime_driver.advance_time(12)
    assert downtime_driver.get_pool_maximum(pc, "speed") == 9


@pytest.fixture
def neighbour(campaign_fixture):
    return campaign_fixture.create_community("Ford", standing="neighbour")


@pytest.mark.parametrize(("face", "meetings"), [(15, 1), (14, 0)])
def test_treating_wins_a_meeting_at_difficulty_five(downtime_driver, neighbour, face, meetings):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "treat", neighbour=neighbour)
    downtime_driver.faces = [face]
    downtime_driver.advance_time()
    assert len(downtime_driver.list_rows(Scene, parley=True, neighbour=neighbour)) == meetings


@pytest.mark.parametrize(
    ("terms", "numbers"),
    [
        ("defence", (2, 7, 6, 2)),
        ("food", (2, 7, 6, 2)),
        ("arms", (2, 6, 6, 3)),
        ("materials", (2, 6, 7, 2)),
        ("ceasefire", (2, 6, 6, 2)),
        ("pact", (2, 6, 6, 2)),
    ],
)
def test_a_treaty_holds_while_it_is_visited(downtime_driver, campaign_fixture, gm, neighbour, terms, numbers):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "treat", neighbour=neighbour)
    downtime_driver.advance_time()
    submit_form(
        gm, campaign_fixture.build_url("downtime:parley", downtime_driver.list_rows(Scene)[0]), terms=terms
    )
    downtime_driver.advance_time(3)
    assert (downtime_driver.get_stat_values(), downtime_driver.list_rows(Scene)) == (numbers, [])
    assert downtime_driver.get_stat_values(neighbour)[1] == 3 + (terms == "defence")
    downtime_driver.run_service(queue_commands.cancel_task, downtime_driver.list_rows(Task)[0].pk)
    assert "lapses on" in gm.get(campaign_fixture.build_url("campaigns:home")).text
    downtime_driver.advance_time()
    assert (downtime_driver.get_stat_values(), downtime_driver.list_rows(Treaty)) == ((2, 6, 6, 2), [])


def test_trade_brings_four_units_a_month_of_at_most_level_five(
    downtime_driver, campaign_fixture, gm, neighbour
):
    pc, url = downtime_driver.create_pc(), campaign_fixture.build_url("downtime:new_treaty")
    assert submit_form(gm, url, terms="iotum", iotum="amber_crystal").status_code == 200
    submit_form(gm, url, terms="iotum", iotum="quantium", keeper=pc.pk)
    downtime_driver.advance_time(2)
    assert downtime_driver.get_stock(downtime_driver.town) == {"quantium": 8}


def test_a_treaty_is_on_both_pages_and_ends_with_a_fallen_neighbour(
    downtime_driver, campaign_fixture, gm, player, neighbour
):
    submit_form(
        gm,
        campaign_fixture.build_url("downtime:new_treaty"),
        terms="arms",
        keeper=downtime_driver.create_pc().pk,
    )
    for side in (downtime_driver.town, neighbour):
        assert "next visit due" in player.get(campaign_fixture.build_url("communities:detail", side)).text
    downtime_driver.update_row(neighbour, fate="razed", health_lost=3, infrastructure_lost=3)
    downtime_driver.advance_time()
    assert (
        downtime_driver.get_stat_values(),
        downtime_driver.list_rows(Treaty),
        downtime_driver.list_rows(Task),
    ) == ((2, 6, 6, 2), [], [])


def test_a_keeper_with_full_slots_makes_room_for_a_treaty(downtime_driver, campaign_fixture, gm, neighbour):
    pc = downtime_driver.create_pc()
    for kind in ("stores", "scavenge", "relax"):
        downtime_driver.enqueue_task(pc, kind, repeat=True)
    submit_form(gm, campaign_fixture.build_url("downtime:new_treaty"), terms="arms", keeper=pc.pk)
    assert list_running_kinds(downtime_driver) == ["stores", "keep_treaty"]
    downtime_driver.advance_time(2, "year")
    assert len(downtime_driver.list_rows(Treaty)) == 1


def test_a_treaty_that_comes_to_light_has_a_month(downtime_driver, campaign_fixture, gm, neighbour):
    submit_form(gm, campaign_fixture.build_url("downtime:new_treaty"), secret="on")
    downtime_driver.advance_time(5)
    submit_form(
        gm, campaign_fixture.build_url("downtime:treaty", downtime_driver.list_rows(Treaty)[0]), secret=""
    )
    downtime_driver.advance_time(30, "day")
    assert len(downtime_driver.list_rows(Treaty)) == 1
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.list_rows(Treaty) == []


def test_a_base_can_treat_with_a_neighbour(downtime_driver, neighbour):
    downtime_driver.update_row(downtime_driver.town, is_base=True)
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "treat", neighbour=neighbour)
    downtime_driver.advance_time()
    assert len(downtime_driver.list_rows(Scene, parley=True)) == 1


@pytest.mark.parametrize(("terms", "treaties"), [("defence", 1), ("pact", 1), ("food", 2)])
def test_only_trade_can_be_agreed_twice_with_one_neighbour(
    downtime_driver, campaign_fixture, gm, neighbour, terms, treaties
):
    submit_form(gm, campaign_fixture.build_url("downtime:new_treaty"), terms=terms)
    submit_form(
        gm,
        campaign_fixture.build_url("downtime:new_treaty"),
        terms=terms,
        community=neighbour.pk,
        neighbour=downtime_driver.town.pk,
    )
    assert len(downtime_driver.list_rows(Treaty)) == treaties
    assert (
        submit_form(
            gm,
            campaign_fixture.build_url("downtime:treaty", downtime_driver.list_rows(Treaty)[0]),
            secret="on",
        ).status_code
        == 302
    )
