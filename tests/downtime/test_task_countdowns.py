"""The days that tasks and upkeep show are the days on which things happen."""

import random

import pytest

from campaigns.rules.exceptions import RuleViolationError
from characters.models import Character
from downtime.models import Bond, Expedition, Task, Treaty
from downtime.presenters import queues
from downtime.task_queue import queue_commands
from downtime.task_queue.countdowns import get_upkeep_status
from downtime.task_queue.handlers import upkeep
from downtime.time import simulation
from tests.downtime.driver import get_page_text
from tests.fixtures import submit_form


@pytest.fixture
def treaty(downtime_driver, campaign_fixture, gm):
    """Made on day 0, with no keeper."""
    campaign_fixture.create_community("Ford", standing="neighbour")
    submit_form(gm, campaign_fixture.build_url("downtime:new_treaty"))
    return downtime_driver.list_rows(Treaty)[0]


def assert_lapses_on(downtime_driver, model, day):
    downtime_driver.advance_time(day - 1 - downtime_driver.table.load_game().today, "day")
    assert len(downtime_driver.list_rows(model)) == 1
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.list_rows(model) == []


@pytest.mark.parametrize("start_day", [1, 15, 30])
def test_a_month_of_visits_keeps_a_treaty_for_one_more_month(
    downtime_driver, campaign_fixture, player, treaty, start_day
):
    downtime_driver.advance_time(start_day, "day")
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "keep_treaty", treaty=treaty)
    assert "next visit due by Month 3, day 1" in get_page_text(
        player.get(campaign_fixture.build_url("downtime:tasks"))
    )
    assert_lapses_on(downtime_driver, Treaty, 62)


def test_interrupted_visits_keep_a_treaty_no_longer_than_their_month(
    downtime_driver, campaign_fixture, player, treaty
):
    task = downtime_driver.enqueue_task(
        downtime_driver.create_pc(), "keep_treaty", treaty=treaty, repeat=True
    )
    downtime_driver.run_service(queue_commands.interrupt_task, task.pk)
    downtime_driver.advance_time()
    assert "lapses on Month 3, day 1, year 1, unless the" in get_page_text(
        player.get(campaign_fixture.build_url("campaigns:home"))
    )
    assert_lapses_on(downtime_driver, Treaty, 62)


def test_a_late_month_of_care_keeps_a_child_for_one_more_month(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc()
    child = campaign_fixture.add(
        Bond(character_id=pc.pk, name="Nim", pool="speed", every=1, due=31, adult_day=3_000)
    )
    downtime_driver.advance_time(30, "day")
    downtime_driver.enqueue_task(pc, "keep_bond", bond=child)
    assert_lapses_on(downtime_driver, Bond, 62)


def test_a_treaty_with_a_fallen_side_shows_the_day_it_ends(downtime_driver, campaign_fixture, player, treaty):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "keep_treaty", treaty=treaty, repeat=True)
    downtime_driver.update_row(treaty.neighbour, fate="razed", health_lost=3, infrastructure_lost=3)
    assert "ends on Month 2, day 1, year 1, since Ford" in get_page_text(
        player.get(campaign_fixture.build_url("downtime:tasks"))
    )
    assert_lapses_on(downtime_driver, Treaty, 31)


def test_days_left_include_year_end_days(downtime_driver, campaign_fixture, player):
    downtime_driver.advance_time(300, "day")
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "happiness")
    assert "34 days left" in get_page_text(player.get(campaign_fixture.build_url("downtime:tasks")))


def test_a_task_that_upkeep_will_pause_says_so(downtime_driver, campaign_fixture, player):
    pc = downtime_driver.create_pc()
    bond = campaign_fixture.add(Bond(character_id=pc.pk, name="Ansa", pool="might", due=62))
    downtime_driver.enqueue_task(pc, "keep_bond", bond=bond, repeat=True)
    downtime_driver.enqueue_task(pc, "recruit", level=3)
    assert "upkeep takes its slot" not in get_page_text(
        player.get(campaign_fixture.build_url("downtime:tasks"))
    )
    downtime_driver.enqueue_task(pc, "stores", repeat=True)
    assert "93 days left, and more if upkeep takes its slot" in get_page_text(
        player.get(campaign_fixture.build_url("downtime:tasks"))
    )


@pytest.mark.parametrize(("days_worked", "month"), [(0, 26), (10, 26), (0, 40), (10, 40)])
def test_a_one_month_task_ends_with_a_month_of_a_new_length(
    downtime_driver, campaign_fixture, gm, treaty, days_worked, month
):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "experience")
    if days_worked:
        downtime_driver.advance_time(days_worked, "day")
    submit_form(gm, campaign_fixture.build_url("campaigns:calendar"), month=month)
    assert f"{month - days_worked} days left" in get_page_text(
        gm.get(campaign_fixture.build_url("downtime:tasks"))
    )
    assert campaign_fixture.reload_row(treaty).due == month
    assert_lapses_on(downtime_driver, Task, month)
    assert campaign_fixture.reload_row(pc).xp == 1


def test_a_task_that_has_outrun_the_new_month_ends_the_next_day(downtime_driver, campaign_fixture, gm):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "experience")
    downtime_driver.advance_time(28, "day")
    submit_form(gm, campaign_fixture.build_url("campaigns:calendar"), month=26)
    assert "1 day left" in get_page_text(gm.get(campaign_fixture.build_url("downtime:tasks")))
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.list_rows(Task) == []


def test_whole_months_of_work_stay_whole_months(downtime_driver, campaign_fixture, gm):
    task = downtime_driver.enqueue_task(downtime_driver.create_pc(), "recruit", level=4)
    expedition = campaign_fixture.add(Expedition(community_id=downtime_driver.town.pk, progress=4 * 31))
    downtime_driver.advance_time(3)
    submit_form(gm, campaign_fixture.build_url("campaigns:calendar"), month=40)
    assert (campaign_fixture.reload_row(task).progress, campaign_fixture.reload_row(task).days) == (
        3 * 40,
        4 * 40,
    )
    assert campaign_fixture.reload_row(expedition).progress == 4 * 40


def enqueue_random_task(game, rng):
    """Kinds with no roll, so that no scene interrupts a countdown."""
    pc = rng.choice(game.all(Character))
    requests = [("recruit", {"level": rng.randint(1, 4)}), ("scavenge", {}), ("stores", {}), ("relax", {})]
    requests += [("keep_bond", {"bond": str(bond.pk)}) for bond in game.where(Bond, character=pc)]
    requests += [("keep_treaty", {"treaty": str(treaty.pk)}) for treaty in game.all(Treaty)]
    kind, choices = rng.choice(requests)
    try:
        queue_commands.enqueue_task(game, pc.pk, kind, choices, repeat=rng.random() < 0.4)
    except RuleViolationError:
        queue_commands.cancel_task(game, rng.choice(game.all(Task)).pk)


def record_end_days(game, day_count):
    """Return the day on which each task first pays out or each bond or treaty is removed, by key."""
    payout_counts = {task: task.payout_count for task in game.all(Task)}
    upkeep_targets, end_days = upkeep.list_upkeep_targets(game), {}
    for _ in range(day_count):
        simulation.run_days(game, game.today + 1)
        ended = [task for task, count in payout_counts.items() if task.payout_count > count]
        for row in (
            *ended,
            *(upkeep_target for upkeep_target in upkeep_targets if not game.contains(upkeep_target)),
        ):
            end_days.setdefault(row.pk, game.today)
    return end_days


@pytest.mark.parametrize("seed", range(12))
def test_every_countdown_is_what_then_happens(downtime_driver, campaign_fixture, seed):
    rng, ford = random.Random(seed), campaign_fixture.create_community("Ford", standing="neighbour")
    pcs = [downtime_driver.create_pc(name) for name in "ABC"]
    with campaign_fixture.edit_and_commit() as game:
        game.world.today = today = rng.choice([0, 200, 270, 311])
        for pc in pcs:
            every = rng.randint(1, 3)
            due = game.calendar.add_work_days(today, rng.randint(20, 31 * every))
            game.add(Bond(character_id=pc.pk, name="Ansa", pool="might", every=every, due=due))
            due = game.calendar.add_work_days(today, rng.randint(20, 31))
            game.add(
                Treaty(community_id=downtime_driver.town.pk, neighbour_id=ford.pk, terms="food", due=due)
            )
    for _ in range(4):
        for _ in range(3):
            downtime_driver.run_service(enqueue_random_task, rng)
        downtime_driver.advance_time(rng.randint(1, 12), "day")
    game = campaign_fixture.load_game()
    entries = [queues.build_task_summary(game, task) for task in game.all(Task) if task.is_running]
    statuses = [get_upkeep_status(game, upkeep_target) for upkeep_target in upkeep.list_upkeep_targets(game)]
    upkeep_counts = {
        status.target.pk: len(upkeep.list_upkeep_tasks(game, status.target)) for status in statuses
    }
    end_days = record_end_days(campaign_fixture.load_game(), 140)
    assert entries
    for entry in entries:
        days_taken = end_days.get(entry.task.pk, 10_000) - game.today
        assert days_taken >= entry.left if entry.can_be_delayed else days_taken == entry.left
    for status in statuses:
        key, task = status.target.pk, status.task
        is_last_visit = isinstance(status.target, Treaty) and task and not task.repeat
        if upkeep_counts[key] == (1 if is_last_visit else 0):
            assert end_days[key] == status.lapse_day
        else:
            assert end_days.get(key, 10_000) >= status.lapse_day
