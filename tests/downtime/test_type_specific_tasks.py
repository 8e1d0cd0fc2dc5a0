import pytest

from characters.models import Follower, Item, KnownPlan
from communities.rules.stats import Scope
from downtime.models import Task
from tests.downtime.driver import expect_violation


def test_a_task_of_another_type_is_refused(downtime_driver):
    with expect_violation("ineligible", match="for an Arkus"):
        downtime_driver.enqueue_task(downtime_driver.create_pc(), "grace")


def test_grace_adds_a_rank_for_diplomacy_once(downtime_driver):
    pc = downtime_driver.create_pc(type="arkus")
    downtime_driver.enqueue_task(pc, "grace")
    downtime_driver.advance_time()
    assert downtime_driver.get_stat_block().compute_scoped_rank(Scope.DIPLOMACY).value == 2 + 1
    downtime_driver.advance_time()
    assert downtime_driver.get_stat_block().compute_scoped_rank(Scope.DIPLOMACY).value == 2 + 1 + 1
    assert downtime_driver.get_stat_values() == (2, 6, 6, 2)
    with expect_violation("limit_reached"):
        downtime_driver.enqueue_task(pc, "grace")


def test_cultivating_gives_a_level_two_follower_or_a_level_once_a_year(downtime_driver):
    pc = downtime_driver.create_pc(type="arkus")
    downtime_driver.enqueue_task(pc, "cultivate")
    downtime_driver.advance_time(4)
    [follower] = downtime_driver.list_rows(Follower, level=2)
    downtime_driver.enqueue_task(pc, "cultivate", follower=follower)
    downtime_driver.advance_time(4)
    assert [row.level for row in downtime_driver.list_rows(Follower)] == [3]
    downtime_driver.advance_time(5)
    with expect_violation("selection_missing"):
        downtime_driver.enqueue_task(pc, "cultivate", follower=follower)
    downtime_driver.advance_time()
    downtime_driver.enqueue_task(pc, "cultivate", follower=follower)
    downtime_driver.advance_time(4)
    assert [row.level for row in downtime_driver.list_rows(Follower)] == [4]


def test_a_second_training_of_one_follower_waits_for_the_year_to_pass(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(type="arkus")
    follower = campaign_fixture.add(Follower(character_id=pc.pk, name="Tam", level=2))
    for _ in range(2):
        downtime_driver.enqueue_task(pc, "cultivate", follower=follower)
    downtime_driver.advance_time(13)
    assert [row.level for row in downtime_driver.list_rows(Follower)] == [3]
    downtime_driver.advance_time()
    assert [row.level for row in downtime_driver.list_rows(Follower)] == [4]


def test_prospecting_gives_four_units_of_at_most_level_five(downtime_driver):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "prospect")
    downtime_driver.advance_time()
    assert downtime_driver.get_stock(pc) == {"quantium": 4, "parts": 20}


@pytest.mark.parametrize(("face", "found"), [(6, {"apt_clay": 5, "parts": 15}), (5, {})])
def test_specific_iotum_is_as_hard_as_its_level(downtime_driver, face, found):
    pc = downtime_driver.create_pc()
    downtime_driver.enqueue_task(pc, "find_iotum", iotum="apt_clay")
    downtime_driver.faces = [face, 5]  # level 3, and a Delve's training in salvaging
    downtime_driver.advance_time()
    assert downtime_driver.get_stock(pc) == found


def test_defenders_gain_a_damage_in_two_months_up_to_twice_rank(downtime_driver):
    downtime_driver.enqueue_task(downtime_driver.create_pc(type="glaive"), "defenders", repeat=True)
    downtime_driver.advance_time(3)
    assert downtime_driver.get_stat_values()[3] == 2 + 1 + 1
    downtime_driver.advance_time(9)
    assert downtime_driver.get_stat_values()[3] == 2 + 1 + 4


def test_martial_skills_add_a_damage_and_a_health_once(downtime_driver):
    pc = downtime_driver.create_pc(type="glaive")
    downtime_driver.enqueue_task(pc, "martial_skills")
    downtime_driver.advance_time(3)
    assert downtime_driver.get_stat_values() == (2, 6, 6, 3)
    downtime_driver.advance_time()
    assert downtime_driver.get_stat_values() == (2, 7, 6, 4)
    with expect_violation("limit_reached"):
        downtime_driver.enqueue_task(pc, "martial_skills")


def test_community_networks_pay_2d20_shins_or_1d10_io(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(type="jack")
    downtime_driver.enqueue_task(pc, "community_networks", pay="shins")
    downtime_driver.enqueue_task(pc, "community_networks", pay="io")
    assert any("noticing trouble" in bonus.label for bonus in downtime_driver.get_stat_block().modifications)
    downtime_driver.advance_time(2)
    assert (
        campaign_fixture.reload_row(pc).shins,
        downtime_driver.get_stock(pc),
        downtime_driver.get_stat_block().modifications,
    ) == (40, {"io": 10}, [])


def test_external_networks_keep_watch_while_they_run(downtime_driver):
    downtime_driver.enqueue_task(downtime_driver.create_pc(type="jack"), "external_networks", aim="watch")
    assert downtime_driver.get_stat_block().watchful
    downtime_driver.advance_time()
    assert not downtime_driver.get_stat_block().watchful


def test_contacts_cost_two_months_and_two_xp_and_last_a_year(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(type="jack", xp=1)
    with expect_violation("limit_reached", match="cost 2 XP, and Ketta has 1"):
        downtime_driver.enqueue_task(pc, "external_networks", aim="contacts")
    downtime_driver.update_row(pc, xp=3)
    downtime_driver.enqueue_task(pc, "external_networks", aim="contacts")
    downtime_driver.advance_time(11)
    assert (
        campaign_fixture.reload_row(pc).xp,
        downtime_driver.get_stat_block().watchful,
        downtime_driver.list_rows(Task),
    ) == (1, True, [])
    downtime_driver.advance_time()
    assert not downtime_driver.get_stat_block().watchful


def test_contacts_on_repeat_are_paid_for_only_when_their_year_is_up(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(type="jack", xp=6)
    downtime_driver.enqueue_task(pc, "external_networks", aim="contacts", repeat=True)
    downtime_driver.advance_time(13)
    assert (campaign_fixture.reload_row(pc).xp, downtime_driver.get_stat_block().watchful) == (4, True)
    downtime_driver.advance_time()
    assert campaign_fixture.reload_row(pc).xp == 2


def test_knowledge_adds_a_rank_for_numenera_each_four_months(downtime_driver):
    downtime_driver.enqueue_task(downtime_driver.create_pc(type="nano"), "knowledge", repeat=True)
    downtime_driver.advance_time(11)
    assert downtime_driver.get_stat_block().compute_scoped_rank(Scope.NUMENERA).value == 4


@pytest.mark.parametrize(
    ("owner", "faces", "own_bonus"), [("nano", [70, 71, 90, 91], 1), ("wright", [30, 31, 70, 71], 3)]
)
def test_a_workshop_adds_one_infrastructure_and_an_item_a_month(downtime_driver, owner, faces, own_bonus):
    downtime_driver.enqueue_task(downtime_driver.create_pc(type=owner), f"{owner}_workshop", repeat=True)
    downtime_driver.faces = faces
    downtime_driver.advance_time(4)
    assert {item.kind: item.quantity for item in downtime_driver.list_rows(Item)} == {
        "oddity": 1,
        "cypher": 2,
        "artifact": 1,
    }
    assert downtime_driver.get_stat_values()[2] == 6 + own_bonus + 1


@pytest.mark.parametrize(("face", "plans"), [(12, 1), (11, 0)])
def test_a_plan_is_as_hard_as_its_minimum_level(downtime_driver, face, plans):
    downtime_driver.enqueue_task(downtime_driver.create_pc(type="wright"), "find_plan", name="dart-turret")
    downtime_driver.faces = [face]  # level 3, and an inability in understanding numenera
    downtime_driver.advance_time()
    assert len(downtime_driver.list_rows(KnownPlan, level=3)) == plans
