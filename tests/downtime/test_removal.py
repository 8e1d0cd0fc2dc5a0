"""Removing a row updates the tasks and upkeep that depend on it, and previews those changes."""

import pytest

from campaigns.persistence import removal
from campaigns.presenters import removal_preview
from characters.models import Ability, Follower, PoolModifier, Skill
from communities.models import Modifier
from conflicts.models import Threat
from crafting.models import Plan
from crafting.rules.starter import STARTER_PLANS
from downtime.models import Bond, CustomEvent, Event, Festival, PayoutRecord, Task, Treaty
from tests.downtime.driver import confirm_removal
from tests.fixtures import submit_form


def remove_row(campaign_fixture, row):
    """Remove `row`, and return the sentences of its preview."""
    with campaign_fixture.edit_and_commit() as game:
        row = game.get(type(row), row.pk)
        preview = removal_preview.preview_removal(game, row)
        removal.remove_row(game, row)
    return [*preview.side_effects, *preview.removed, *preview.detached]


@pytest.fixture
def keeper(downtime_driver, campaign_fixture, gm):
    """A PC who keeps a pact of mutual defence with Ford."""
    campaign_fixture.create_community("Ford", standing="neighbour")
    pc = downtime_driver.create_pc()
    submit_form(gm, campaign_fixture.build_url("downtime:new_treaty"), keeper=pc.pk)
    return pc


def test_a_character_takes_their_tasks_and_leaves_a_treaty_without_a_keeper(
    downtime_driver, campaign_fixture, keeper
):
    campaign_fixture.add(Bond(character_id=keeper.pk, name="Ansa", pool="might", due=93))
    downtime_driver.enqueue_task(
        downtime_driver.create_pc("Brack"), "help", task=downtime_driver.enqueue_task(keeper, "experience")
    )
    downtime_driver.advance_time(10, "day")
    sentences = remove_row(campaign_fixture, keeper)
    assert "Ketta's Gain Experience is cancelled, at 10 of 31 days." in sentences
    assert "Brack's Help Another PC is cancelled, at 10 of 31 days." in sentences
    assert any("Ford has no keeper left, and lapses on Month 2, day 1" in text for text in sentences)
    assert (
        downtime_driver.list_rows(Task),
        downtime_driver.list_rows(Bond),
        "loses Ansa" in downtime_driver.get_chronicle_text(),
    ) == ([], [], False)


def test_a_treaty_takes_its_bonus_and_its_upkeep(downtime_driver, campaign_fixture, gm, keeper):
    text = confirm_removal(
        gm, campaign_fixture.build_url("downtime:treaty", downtime_driver.list_rows(Treaty)[0])
    )
    ending = "Mutual defence with Ford ends: −1 health for Thawl and Ford."
    assert (ending in text, "Ketta's Keep a Treaty is cancelled." in text) == (True, True)
    assert (
        downtime_driver.get_stat_values()[1],
        downtime_driver.list_rows(Task),
        ending in downtime_driver.get_chronicle_text(),
    ) == (6, [], True)


def test_a_neighbour_takes_its_treaty_and_the_search_for_its_envoy(downtime_driver, campaign_fixture, keeper):
    ford = downtime_driver.list_rows(Treaty)[0].neighbour
    downtime_driver.enqueue_task(keeper, "treat", neighbour=ford)
    sentences = remove_row(campaign_fixture, ford)
    assert "Mutual defence with Ford ends: −1 health for Thawl and Ford." in sentences
    assert "Ketta's Treat With a Neighbour is cancelled." in sentences
    assert downtime_driver.list_rows(Task) == []


def test_work_for_a_removed_community_does_not_pay_out_in_another(downtime_driver, campaign_fixture):
    other, pc = campaign_fixture.create_community("Outpost", base_rank=2), downtime_driver.create_pc()
    for kind in ("happiness", "experience"):
        downtime_driver.enqueue_task(pc, kind)
    downtime_driver.advance_time(30, "day")
    sentences = remove_row(campaign_fixture, downtime_driver.town)
    downtime_driver.advance_time(1, "day")
    assert "Ketta's Enhance Community Happiness is cancelled, at 30 of 31 days." in sentences
    assert (downtime_driver.get_stat_values(other)[1], campaign_fixture.reload_row(pc).xp) == (6, 1)


def test_training_a_removed_follower_gives_no_new_one(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(type="arkus")
    tam = campaign_fixture.add(Follower(character_id=pc.pk, name="Tam"))
    for _ in range(2):
        downtime_driver.enqueue_task(pc, "cultivate", follower=tam)
    downtime_driver.advance_time(4)
    assert "Ketta's Cultivate Followers is cancelled." in remove_row(campaign_fixture, tam)
    downtime_driver.advance_time(4)
    assert (
        downtime_driver.list_rows(Follower),
        downtime_driver.list_rows(PayoutRecord),
        downtime_driver.list_rows(Task),
    ) == ([], [], [])


def test_an_ability_or_a_horde_takes_the_task_that_trains_it(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc(type="glaive")
    ward = campaign_fixture.add(Ability(character_id=pc.pk, name="Ward"))
    riders = campaign_fixture.add(Threat(name="Riders", level=3, count=100, allied=True, secret=False))
    downtime_driver.enqueue_task(pc, "focus", ability=ward)
    downtime_driver.enqueue_task(pc, "defenders", horde=riders)
    downtime_driver.advance_time(5, "day")
    assert "Ketta's Focus on an Ability is cancelled, at 5 of 31 days." in remove_row(campaign_fixture, ward)
    assert "Ketta's Train Defenders is cancelled, at 5 of 62 days." in remove_row(campaign_fixture, riders)
    assert downtime_driver.list_rows(Task) == []


def test_a_task_goes_on_without_its_skill(downtime_driver, campaign_fixture):
    pc = downtime_driver.create_pc()
    skill = campaign_fixture.add(Skill(character_id=pc.pk, name="Tracking"))
    task = downtime_driver.enqueue_task(pc, "discover", skill=skill)
    assert remove_row(campaign_fixture, skill) == ["Ketta's Discover New Area goes on without Tracking."]
    assert campaign_fixture.reload_row(task).is_running


@pytest.mark.parametrize(("replaces", "task_count"), [("dart-turret", 1), ("", 0)])
def test_research_ends_with_its_plan_unless_a_starter_plan_returns(
    downtime_driver, campaign_fixture, replaces, task_count
):
    plan = Plan.from_starter(STARTER_PLANS["dart-turret"])
    plan.replaces, plan.name = replaces, "Needler"
    downtime_driver.enqueue_task(
        downtime_driver.create_pc(type="wright"), "find_plan", name=campaign_fixture.add(plan).key
    )
    sentences = remove_row(campaign_fixture, plan)
    assert ("Ketta's Find or Develop a Plan is cancelled." in sentences) == (task_count == 0)
    assert len(downtime_driver.list_rows(Task)) == task_count


def test_losing_a_bond_names_its_price_first(downtime_driver, campaign_fixture, gm):
    downtime_driver.enqueue_task(
        downtime_driver.create_pc(), "relationship", name="Ansa", level=1, pool="might"
    )
    downtime_driver.advance_time()
    text = confirm_removal(
        gm, campaign_fixture.build_url("downtime:lose_bond", downtime_driver.list_rows(Bond)[0])
    )
    assert "Ketta loses Ansa: −2 Might, 1 of it for 3 months." in text
    assert (
        [pool_modifier.amount for pool_modifier in downtime_driver.list_rows(PoolModifier)],
        downtime_driver.list_rows(Task),
    ) == (
        [-1],
        [],
    )


def test_a_custom_event_takes_its_open_events_their_modifiers_and_their_relief_work(
    downtime_driver, campaign_fixture, gm
):
    blight = campaign_fixture.add(
        CustomEvent(name="Blight", text="Grey", effects=[["health", -2]], relief_months=2)
    )
    downtime_driver.enqueue_task(
        downtime_driver.create_pc(), "relief", event=downtime_driver.open_event(blight.key)
    )
    text = confirm_removal(gm, campaign_fixture.build_url("downtime:custom_event", blight))
    assert ("Event: Blight" in text, "Ketta's Relief Work is cancelled." in text) == (True, True)
    assert (
        downtime_driver.get_stat_values()[1],
        downtime_driver.list_rows(Event),
        downtime_driver.list_rows(Task),
    ) == (6, [], [])


def test_a_festival_takes_its_modifier(downtime_driver, campaign_fixture):
    festival = campaign_fixture.add(Festival(community_id=downtime_driver.town.pk, name="Lights", due=1))
    downtime_driver.advance_time(1, "day")
    assert len(downtime_driver.list_rows(Modifier)) == 1
    remove_row(campaign_fixture, festival)
    assert downtime_driver.list_rows(Modifier) == []
