"""What a custom task costs, and who can help with a task."""

import pytest

from downtime.models import Bond, CustomTask, Task
from tests.downtime.driver import expect_violation
from tests.fixtures import submit_form


def add_custom_task(campaign_fixture, *reward, name="Feast", **fields):
    return campaign_fixture.add(CustomTask(name=name, reward=list(map(list, reward)), **fields)).key


@pytest.mark.parametrize(
    ("resource", "message"),
    [
        ("shins", "100 shins, and Ketta has 0"),
        ("xp", "100 XP, and Ketta has 0"),
        ("io", "100 io, and Ketta has 0"),
        ("food", "100 days of food, and Thawl has 0"),
    ],
)
def test_a_task_that_cannot_be_paid_for_is_refused(
    downtime_driver, campaign_fixture, player, resource, message
):
    key = add_custom_task(campaign_fixture, (resource, -100), ("health", 1))
    assert (
        message
        in submit_form(
            player, campaign_fixture.build_url("downtime:queue", downtime_driver.create_pc(), key)
        ).text
    )
    assert downtime_driver.list_rows(Task) == []


def test_a_task_waits_with_its_progress_while_its_cost_is_missing(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(shins=100)
    task = downtime_driver.enqueue_task(
        pc, add_custom_task(campaign_fixture, ("shins", -100), ("health", 1)), repeat=True
    )
    downtime_driver.advance_time(20, "day")
    downtime_driver.update_row(pc, shins=99)
    downtime_driver.advance_time()
    assert (downtime_driver.get_stat_values()[1], campaign_fixture.reload_row(task).blocked_message) == (
        6,
        "This costs 100 shins, and Ketta has 99.",
    )
    downtime_driver.update_row(pc, shins=150)
    downtime_driver.advance_time(11, "day")
    assert (
        downtime_driver.get_stat_values()[1],
        campaign_fixture.reload_row(pc).shins,
        campaign_fixture.reload_row(task).state,
    ) == (7, 50, "queued")


def test_two_tasks_cannot_spend_the_same_shins(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(shins=150)
    feast, fair = (
        add_custom_task(campaign_fixture, ("shins", -100), name=name) for name in ("Feast", "Fair")
    )
    downtime_driver.enqueue_task(pc, feast)
    with expect_violation("limit_reached", match="both this and Ketta's Feast"):
        downtime_driver.enqueue_task(pc, fair)


def test_a_helper_gains_the_reward_only_by_paying_its_cost(downtime_driver, campaign_fixture):
    pcs = [
        downtime_driver.create_pc(name, shins=shins)
        for name, shins in (("Ketta", 10), ("Brack", 10), ("Pell", 9))
    ]
    task = downtime_driver.enqueue_task(pcs[0], add_custom_task(campaign_fixture, ("shins", -10), ("xp", 1)))
    for helper in pcs[1:]:
        downtime_driver.enqueue_task(helper, "help", task=task)
    downtime_driver.advance_time()
    assert [(campaign_fixture.reload_row(pc).shins, campaign_fixture.reload_row(pc).xp) for pc in pcs] == [
        (0, 1),
        (0, 1),
        (9, 0),
    ]


def test_a_helper_does_not_pay_for_the_communitys_reward(downtime_driver, campaign_fixture):
    key, helper = (
        add_custom_task(campaign_fixture, ("shins", -10), ("health", 1), difficulty=2),
        downtime_driver.create_pc("Brack", shins=10),
    )
    downtime_driver.enqueue_task(
        helper, "help", task=downtime_driver.enqueue_task(downtime_driver.create_pc(shins=10), key)
    )
    downtime_driver.advance_time()
    assert (downtime_driver.get_stat_values()[1], campaign_fixture.reload_row(helper).shins) == (7, 10)


def test_a_helper_shares_in_the_payout_that_reaches_the_cap(downtime_driver, campaign_fixture):
    key, helper = (
        add_custom_task(campaign_fixture, ("health", 2), ("shins", 5), cap=1),
        downtime_driver.create_pc("Brack"),
    )
    downtime_driver.enqueue_task(
        helper, "help", task=downtime_driver.enqueue_task(downtime_driver.create_pc(), key)
    )
    downtime_driver.advance_time()
    assert campaign_fixture.reload_row(helper).shins == 5


@pytest.mark.parametrize(
    ("is_worker_present", "is_helper_present", "is_eased"),
    [(True, True, True), (True, False, False), (False, False, True)],
)
def test_a_helper_who_is_away_does_not_help(downtime_driver, is_worker_present, is_helper_present, is_eased):
    helper = downtime_driver.create_pc("Brack")
    downtime_driver.enqueue_task(
        helper,
        "help",
        task=downtime_driver.enqueue_task(downtime_driver.create_pc(present=is_worker_present), "discover"),
    )
    downtime_driver.update_row(helper, present=is_helper_present)
    downtime_driver.faces = [12]  # Difficulty 5, or 4 with help.
    downtime_driver.advance_time()
    assert ("finishes Discover" in downtime_driver.get_chronicle_text()) == is_eased


def test_a_full_queue_still_takes_upkeep(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc()
    for _ in range(12):
        downtime_driver.enqueue_task(pc, "scavenge")
    bond = campaign_fixture.add(Bond(character_id=pc.pk, name="Ansa", pool="might", due=20))
    assert downtime_driver.enqueue_task(pc, "keep_bond", bond=bond).is_running


def test_a_tasks_line_reports_only_what_changed(downtime_driver, campaign_fixture):
    downtime_driver.update_row(downtime_driver.town, base_rank=1)
    downtime_driver.enqueue_task(
        downtime_driver.create_pc(shins=3),
        add_custom_task(campaign_fixture, ("rank", -1), ("shins", -1), ("people", 1)),
    )
    [line] = [line for line in downtime_driver.advance_time().chronicle_entries if "finishes" in line.text]
    assert (downtime_driver.get_stat_values()[0], "−1 rank" in line.text) == (1, False), line.text
    assert ("−1 shin " in line.text, "+1 person" in line.text) == (True, True), line.text
