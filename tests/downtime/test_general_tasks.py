"""The tasks that anyone can do. The town is rank 2: health 6, infrastructure 6, damage 2."""

import pytest

from characters.models import Ability, Character, Follower
from characters.rules.checks import Check
from characters.services import checks, roster
from communities.models import Area, Community
from downtime.models import Expedition, Scene, Task
from downtime.rules import house_rules
from downtime.task_queue import queue_commands
from downtime.task_queue.handlers import satellites
from tests.downtime.driver import expect_violation
from tests.fixtures import submit_form


@pytest.mark.parametrize("supply", ["food", "water"])
def test_stores_grow_by_a_d6_a_month(downtime_driver, campaign_fixture, supply):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "stores", supply=supply, repeat=True)
    downtime_driver.faces = [4, 1]
    downtime_driver.advance_time(2)
    assert getattr(campaign_fixture.reload_row(downtime_driver.town), f"{supply}_days") == 5


def test_happiness_adds_a_health_a_month_up_to_four_times_rank(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "happiness", repeat=True)
    downtime_driver.advance_time(30, "day")
    assert downtime_driver.get_stat_values() == (2, 6, 6, 2)
    downtime_driver.advance_time(1, "day")
    assert downtime_driver.get_stat_values() == (2, 7, 6, 2)
    downtime_driver.advance_time(11)
    assert downtime_driver.get_stat_values() == (2, 14, 6, 2)
    with expect_violation("limit_reached", match=r"already \+8, and the limit at rank 2 is \+8"):
        downtime_driver.enqueue_task(pc, "happiness")


def test_the_happiness_cap_is_a_house_rule(downtime_driver):
    downtime_driver.set_house_rule(house_rules.HAPPINESS_CAP, 1)
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "happiness", repeat=True)
    downtime_driver.advance_time(5)
    assert downtime_driver.get_stat_values()[1] == 8


def test_maintenance_stops_at_twice_rank_however_many_work_at_it(downtime_driver):
    for name in "ABC":
        downtime_driver.enqueue_task(downtime_driver.create_pc(name), "maintenance", repeat=True)
    downtime_driver.advance_time()
    assert [task.state for task in downtime_driver.list_rows(Task)] == ["running", "queued", "queued"]
    downtime_driver.advance_time(3)
    assert downtime_driver.get_stat_values() == (2, 6, 10, 2)


def test_a_drop_in_rank_takes_nothing_back_and_a_rise_lets_work_resume(downtime_driver):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "maintenance", repeat=True)
    downtime_driver.advance_time(5)
    downtime_driver.update_row(downtime_driver.town, base_rank=1)
    assert downtime_driver.get_stat_values()[2] == 3 + 4
    downtime_driver.update_row(downtime_driver.town, base_rank=3)
    downtime_driver.advance_time(5)
    assert downtime_driver.get_stat_values()[2] == 9 + 6


def test_experience_stops_at_two_until_the_gm_awards_some(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "experience", repeat=True)
    downtime_driver.advance_time(4)
    assert campaign_fixture.reload_row(pc).xp == 2
    assert "limit of 2 XP" in downtime_driver.get_chronicle_text()
    downtime_driver.run_service(lambda game: roster.award_xp(game.get(Character, pc.pk), 1))
    downtime_driver.advance_time(4)
    assert campaign_fixture.reload_row(pc).xp == 5


@pytest.mark.parametrize(("face", "areas", "scenes"), [(15, 1, 0), (14, 0, 1), (1, 0, 1)])
def test_discovery_is_difficulty_five_and_a_failure_interrupts(downtime_driver, face, areas, scenes):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "discover", repeat=True)
    downtime_driver.faces = [face]
    downtime_driver.advance_time()
    assert (len(downtime_driver.list_rows(Area)), len(downtime_driver.list_rows(Scene))) == (areas, scenes)
    assert downtime_driver.list_rows(Task)[0].state == ("interrupted" if scenes else "running")


def test_scavenging_gives_two_units_of_at_most_level_four_with_parts(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "scavenge")
    downtime_driver.faces = [1]
    downtime_driver.advance_time()
    assert downtime_driver.get_stock(pc) == {"io": 1, "pliable_metal": 1, "parts": 5}


def test_focus_trains_one_ability_between_sessions(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc()
    first, second = (campaign_fixture.add(Ability(character=pc, name=name)) for name in ("Onslaught", "Ward"))
    downtime_driver.enqueue_task(pc, "focus", ability=second)
    downtime_driver.advance_time()
    assert [ability.trained for ability in downtime_driver.list_rows(Ability)] == [False, True]
    with expect_violation("limit_reached"):
        downtime_driver.enqueue_task(pc, "focus", ability=first)
    downtime_driver.run_service(queue_commands.mark_session_played)
    with expect_violation("selection_missing"):
        downtime_driver.enqueue_task(pc, "focus", ability=second)
    assert downtime_driver.enqueue_task(pc, "focus", ability=first).is_running


def test_a_helper_eases_the_roll_and_the_community_gains_once(downtime_driver):
    task = downtime_driver.enqueue_task(downtime_driver.create_pc(), "discover")
    downtime_driver.enqueue_task(downtime_driver.create_pc("Brack"), "help", task=task)
    downtime_driver.faces = [12]
    downtime_driver.advance_time()
    assert len(downtime_driver.list_rows(Area)) == 1
    assert downtime_driver.list_rows(Task) == []


def test_a_helper_shares_personal_rewards_within_their_own_limits(downtime_driver, campaign_fixture):
    pc, fresh, practised = (
        downtime_driver.create_pc(),
        downtime_driver.create_pc("Brack"),
        downtime_driver.create_pc("Pell", practice_xp=2),
    )
    task = downtime_driver.enqueue_task(pc, "experience")
    for helper in (fresh, practised):
        downtime_driver.enqueue_task(helper, "help", task=task)
    downtime_driver.advance_time()
    assert [campaign_fixture.reload_row(row).xp for row in (pc, fresh, practised)] == [1, 1, 0]


@pytest.mark.parametrize("kind", ["stores", "happiness", "maintenance"])
def test_help_that_would_add_nothing_is_refused(downtime_driver, kind):
    task = downtime_driver.enqueue_task(downtime_driver.create_pc(), kind)
    with expect_violation("no_benefit"):
        downtime_driver.enqueue_task(downtime_driver.create_pc("Brack"), "help", task=task)


def test_help_that_comes_too_late_waits_for_the_next_round(downtime_driver, campaign_fixture):
    task, helper = (
        downtime_driver.enqueue_task(downtime_driver.create_pc(), "experience", repeat=True),
        downtime_driver.create_pc("Brack"),
    )
    downtime_driver.advance_time(10, "day")
    assert "21 days are left" in downtime_driver.enqueue_task(helper, "help", task=task).blocked_message
    downtime_driver.advance_time(21, "day")
    assert campaign_fixture.reload_row(helper).xp == 0
    downtime_driver.advance_time()
    assert campaign_fixture.reload_row(helper).xp == 1


def test_recruiting_takes_a_month_a_level(downtime_driver):
    downtime_driver.enqueue_task(downtime_driver.create_pc(), "recruit", level=3, name="Tam")
    downtime_driver.advance_time(2)
    assert downtime_driver.list_rows(Follower) == []
    downtime_driver.advance_time()
    assert [(f.name, f.level, f.extra_modifications) for f in downtime_driver.list_rows(Follower)] == [
        ("Tam", 3, 1)
    ]


def test_relaxing_pays_twice_in_any_twelve_months(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "relax", repeat=True)
    downtime_driver.advance_time(12)
    assert campaign_fixture.reload_row(pc).rest_days == 2
    downtime_driver.advance_time()
    assert campaign_fixture.reload_row(pc).rest_days == 3


def test_a_banked_day_eases_every_task_that_day(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(rest_days=1)
    downtime_driver.run_service(lambda game: checks.spend_rest_day(game, game.get(Character, pc.pk)))
    assert (
        checks.apply_rest_day_easing(
            campaign_fixture.load_game(), campaign_fixture.reload_row(pc), Check(3)
        ).eased
        == 1
    )
    downtime_driver.advance_time(1, "day")
    assert (
        checks.apply_rest_day_easing(
            campaign_fixture.load_game(), campaign_fixture.reload_row(pc), Check(3)
        ).eased
        == 0
    )
    assert campaign_fixture.reload_row(pc).rest_days == 0


def test_a_satellite_takes_three_pcs_four_months_and_an_administrator(downtime_driver, campaign_fixture, gm):
    pcs = [downtime_driver.create_pc(name) for name in "ABC"]
    for pc in pcs[:2]:
        downtime_driver.enqueue_task(pc, "satellite")
    assert {task.blocked_message for task in downtime_driver.list_rows(Task)} == {
        "It takes 3 PCs at once, and has 2."
    }
    downtime_driver.enqueue_task(pcs[2], "satellite")
    downtime_driver.advance_time(3)
    assert satellites.list_completed_expeditions(campaign_fixture.load_game()) == []
    downtime_driver.advance_time()
    url = campaign_fixture.build_url("downtime:found_satellite", downtime_driver.list_rows(Expedition)[0])
    novice, veteran = (
        campaign_fixture.add(Follower(character=pcs[0], name="Tam", level=level)) for level in (2, 3)
    )
    assert "is level 2, and this takes 3" in submit_form(gm, url, name="Outpost", follower=novice.pk).text
    submit_form(gm, url, name="Outpost", follower=veteran.pk)
    assert downtime_driver.get_stat_values()[0] == 3
    gm.post(
        campaign_fixture.build_url(
            "communities:break_away", downtime_driver.list_rows(Community, name="Outpost")[0]
        )
    )
    assert downtime_driver.get_stat_values()[0] == 2


def test_a_follower_runs_one_satellite(downtime_driver, campaign_fixture, gm):
    tam = campaign_fixture.add(Follower(character_id=downtime_driver.create_pc().pk, name="Tam", level=3))
    for name in ("Outpost", "Farpost"):
        expedition = campaign_fixture.add(Expedition(community_id=downtime_driver.town.pk, progress=4 * 31))
        response = submit_form(
            gm, campaign_fixture.build_url("downtime:found_satellite", expedition), name=name, follower=tam.pk
        )
    assert ("Tam runs Outpost already" in response.text, downtime_driver.get_stat_values()[0]) == (True, 3)
