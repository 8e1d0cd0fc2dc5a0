import pytest

from downtime.models import Task
from downtime.task_queue import queue_commands
from morale.models import Person
from tests.fixtures import CampaignFixture, submit_form
from tests.morale.helpers import advance_days, follow_redirect, get_chronicle_text, update_row


@pytest.fixture
def campaign_fixture(db):
    table = CampaignFixture(rule_sets=["destiny", "morale"])
    table.create_community(population=300, base_rank=2)
    return table


@pytest.fixture
def ketta(campaign_fixture):
    return campaign_fixture.create_character()


@pytest.fixture
def wick(campaign_fixture, ketta):
    return campaign_fixture.add(
        Person(name="Wick", master_id=campaign_fixture.load_game().first(Person, character=ketta).pk)
    )


def enqueue_tasks(campaign_fixture, character, *kinds):
    with campaign_fixture.edit_and_commit() as game:
        for kind in kinds:
            queue_commands.enqueue_task(game, character.pk, kind)
    return campaign_fixture.load_game().all(Task)


def list_running_kinds(campaign_fixture):
    return [task.kind for task in campaign_fixture.load_game().all(Task) if task.is_running]


def test_an_apprentice_does_one_task_outside_the_pcs_slots_and_place(campaign_fixture, player, ketta, wick):
    *_, away, fourth = enqueue_tasks(
        campaign_fixture, ketta, "happiness", "maintenance", "scavenge", "stores"
    )
    assert "Hand it to Wick" in player.get(campaign_fixture.build_url("campaigns:home")).text
    for task in (away, fourth):
        player.post(campaign_fixture.build_url("downtime:delegate", task))
    assert list_running_kinds(campaign_fixture) == ["happiness", "maintenance", "scavenge"]
    advance_days(campaign_fixture, 31)
    assert "Wick, for Ketta, finishes Scavenge Iotum" in get_chronicle_text(campaign_fixture)
    assert list_running_kinds(campaign_fixture) == ["stores"]


def test_the_apprentice_works_on_while_the_pc_is_away(campaign_fixture, player, ketta, wick):
    [task] = enqueue_tasks(campaign_fixture, ketta, "maintenance")
    update_row(campaign_fixture, ketta, present=False)
    assert list_running_kinds(campaign_fixture) == []
    player.post(campaign_fixture.build_url("downtime:delegate", task))
    assert list_running_kinds(campaign_fixture) == ["maintenance"]


@pytest.mark.parametrize("ending", ["taken back", "released", "switched off"])
def test_the_task_returns_to_the_pcs_queue_with_its_progress(
    campaign_fixture, gm, player, ketta, wick, ending
):
    *_, task = enqueue_tasks(campaign_fixture, ketta, "happiness", "maintenance", "stores")
    player.post(campaign_fixture.build_url("downtime:delegate", task))
    advance_days(campaign_fixture, 10)
    match ending:
        case "taken back":
            player.post(campaign_fixture.build_url("downtime:take_back", task))
        case "released":
            player.post(campaign_fixture.build_url("morale:release", wick))
        case "switched off":
            submit_form(gm, campaign_fixture.build_url("campaigns:settings"), rule_sets=["destiny"])
    assert (list_running_kinds(campaign_fixture), campaign_fixture.reload_row(task).progress) == (
        ["happiness", "maintenance"],
        10,
    )


def test_experience_is_gained_in_person(campaign_fixture, player, ketta, wick):
    [task] = enqueue_tasks(campaign_fixture, ketta, "experience")
    assert "must do in person" in follow_redirect(
        player, player.post(campaign_fixture.build_url("downtime:delegate", task))
    )


def test_it_takes_an_apprentice(campaign_fixture, player, ketta):
    [task] = enqueue_tasks(campaign_fixture, ketta, "maintenance")
    assert "Ketta has no apprentice" in follow_redirect(
        player, player.post(campaign_fixture.build_url("downtime:delegate", task))
    )
