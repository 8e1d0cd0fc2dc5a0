from downtime.models import CustomTask, Scene, Task
from downtime.rules import house_rules
from downtime.task_queue import queue_commands
from tests.downtime.driver import confirm_removal, expect_violation
from tests.fixtures import submit_form


def list_task_states(downtime_driver):
    return [task.state for task in downtime_driver.list_rows(Task)]


def test_two_run_at_once_and_the_next_starts_the_same_day(downtime_driver):
    pc = downtime_driver.create_pc()
    for kind in ("happiness", "experience", "maintenance"):
        downtime_driver.enqueue_task(pc, kind)
    assert list_task_states(downtime_driver) == ["running", "running", "queued"]
    downtime_driver.advance_time(2)
    assert downtime_driver.get_stat_values() == (2, 7, 7, 2)


def test_slots_can_follow_tier(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "happiness")
    downtime_driver.enqueue_task(pc, "experience")
    downtime_driver.set_house_rule(house_rules.SLOTS_BY_TIER, 1)
    assert list_task_states(downtime_driver) == ["running", "queued"]


def test_a_full_queue_is_refused_with_the_numbers(downtime_driver):
    pc = downtime_driver.create_pc()
    for _ in range(12):
        downtime_driver.enqueue_task(pc, "scavenge")
    with expect_violation("queue_full", match="12 tasks for 2 slots"):
        downtime_driver.enqueue_task(pc, "scavenge")


def test_home_and_away_at_once_need_the_gms_leave(downtime_driver, campaign_fixture, gm, player):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "happiness")
    task = downtime_driver.enqueue_task(pc, "scavenge")
    assert "GM's leave" in task.blocked_message
    assert player.post(campaign_fixture.build_url("downtime:give_leave", task)).status_code == 403
    gm.post(campaign_fixture.build_url("downtime:give_leave", task))
    assert list_task_states(downtime_driver) == ["running", "running"]


def test_an_absent_pcs_work_at_home_waits_and_keeps_its_progress(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "happiness")
    downtime_driver.advance_time(20, "day")
    downtime_driver.update_row(pc, present=False)
    downtime_driver.advance_time()
    downtime_driver.update_row(pc, present=True)
    downtime_driver.advance_time(10, "day")
    assert downtime_driver.get_stat_values()[1] == 6
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.get_stat_values()[1] == 7


def test_an_interruption_pauses_one_task_until_regular_play(downtime_driver):
    pc = downtime_driver.create_pc()
    task = downtime_driver.enqueue_task(pc, "happiness")
    downtime_driver.enqueue_task(pc, "maintenance")
    downtime_driver.advance_time(1, "week")
    downtime_driver.run_service(queue_commands.interrupt_task, task.pk)
    downtime_driver.advance_time()
    assert downtime_driver.get_stat_values() == (2, 6, 7, 2)
    downtime_driver.run_service(queue_commands.mark_session_played)
    downtime_driver.advance_time(25, "day")
    assert (downtime_driver.get_stat_values(), downtime_driver.list_rows(Scene)) == ((2, 7, 7, 2), [])


def test_tasks_rest_on_year_end_days(downtime_driver):
    downtime_driver.advance_time(300, "day")
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "happiness")
    downtime_driver.advance_time(33, "day")
    assert downtime_driver.get_stat_values()[1] == 6
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.get_stat_values()[1] == 7


def test_a_base_has_no_stats_to_raise(downtime_driver):
    downtime_driver.update_row(downtime_driver.town, is_base=True)
    with expect_violation("ineligible", match="still a base"):
        downtime_driver.enqueue_task(downtime_driver.create_pc(), "happiness")


def test_a_player_queues_only_for_their_own_character(downtime_driver, campaign_fixture, player, gm):
    other = downtime_driver.create_pc("Brack", player_id=None)
    url = campaign_fixture.build_url("downtime:queue", other, "happiness")
    assert player.post(url).status_code == 403
    gm.post(url)
    assert (
        player.post(
            campaign_fixture.build_url("downtime:cancel", downtime_driver.list_rows(Task)[0])
        ).status_code
        == 403
    )
    assert list_task_states(downtime_driver) == ["running"]


def test_the_gm_may_require_approval(downtime_driver, campaign_fixture, player, gm):
    downtime_driver.set_house_rule(house_rules.APPROVAL, 1)
    submit_form(
        player, campaign_fixture.build_url("downtime:queue", downtime_driver.create_pc(), "happiness")
    )
    downtime_driver.advance_time()
    assert list_task_states(downtime_driver) == ["proposed"]
    gm.post(campaign_fixture.build_url("downtime:approve", downtime_driver.list_rows(Task)[0]))
    assert list_task_states(downtime_driver) == ["running"]


def test_the_picker_shows_odds_and_reasons(downtime_driver, campaign_fixture, player):
    text = player.get(
        campaign_fixture.build_url("downtime:picker", downtime_driver.create_pc(practice_xp=2))
    ).text
    assert "30% to succeed" in text
    assert "is at the limit of 2 XP" in text
    assert "This is for a Glaive" in text


def test_bad_choices_keep_what_was_typed(downtime_driver, campaign_fixture, player):
    response = submit_form(
        player,
        campaign_fixture.build_url("downtime:queue", downtime_driver.create_pc(), "relationship"),
        name="Ansa",
        level=11,
    )
    assert 'value="Ansa"' in response.text
    assert "less than or equal to 10" in response.text
    assert downtime_driver.list_rows(Task) == []


def test_undoing_a_month_keeps_later_queue_changes(downtime_driver, campaign_fixture, player, gm):
    pc = downtime_driver.create_pc()
    downtime_driver.advance_time()
    month = campaign_fixture.campaign.revision
    submit_form(player, campaign_fixture.build_url("downtime:queue", pc, "happiness"))
    player.post(campaign_fixture.build_url("downtime:repeat", downtime_driver.list_rows(Task)[0]))
    submit_form(gm, campaign_fixture.build_url("campaigns:undo", month))
    assert campaign_fixture.load_game().today == 0
    assert [(task.kind, task.repeat) for task in downtime_driver.list_rows(Task)] == [("happiness", True)]


def test_the_gms_own_task_pays_out_and_respects_its_cap(downtime_driver, campaign_fixture, gm):
    effects = {"reward_0": "armor", "reward_1": 1, "reward_2": "shins", "reward_3": 5}
    submit_form(
        gm, campaign_fixture.build_url("downtime:new_custom_task"), name="Dig", months=2, cap=1, **effects
    )
    [custom_kind], pc = downtime_driver.list_rows(CustomTask), downtime_driver.create_pc()
    submit_form(gm, campaign_fixture.build_url("downtime:custom_task", custom_kind), about="A ditch")
    downtime_driver.enqueue_task(pc, custom_kind.key, repeat=True)
    downtime_driver.advance_time(8)
    assert (downtime_driver.get_stat_block().armor.value, campaign_fixture.reload_row(pc).shins) == (2, 10)
    assert downtime_driver.list_rows(Task)[0].payout_count == 2
    assert "Ketta's Dig is cancelled." in confirm_removal(
        gm, campaign_fixture.build_url("downtime:custom_task", custom_kind)
    )
    assert (downtime_driver.get_stat_block().armor.value, downtime_driver.list_rows(Task)) == (2, [])


def test_a_larger_reward_never_passes_its_limit(downtime_driver, campaign_fixture):
    custom_kind, pc = (
        campaign_fixture.add(CustomTask(name="Dig wells", cap=2, reward=[["health", 3]])),
        downtime_driver.create_pc(),
    )
    downtime_driver.enqueue_task(pc, custom_kind.key, repeat=True)
    downtime_driver.advance_time(3)
    assert downtime_driver.get_stat_values()[1] == 6 + 3
    assert (
        "already +3, this adds +3, and the limit at rank 2 is +4"
        in downtime_driver.list_rows(Task)[0].blocked_message
    )


def test_a_limit_with_no_stat_to_count_is_refused(campaign_fixture, gm):
    url = campaign_fixture.build_url("downtime:new_custom_task")
    response = submit_form(gm, url, name="Busk", cap=2, reward_0="shins", reward_1=5)
    assert "The limit counts the first stat" in response.text
