"""How conflicts interact with events, long-term tasks and advancing time."""

import pytest

from campaigns.rules.exceptions import RuleViolationError
from conflicts.models import Conflict, Threat, ThreatModifier
from conflicts.services import battles, closing, commands, hordes
from downtime.catalogue import get_event_kinds
from downtime.events import lifecycle
from downtime.models import Event, Task
from downtime.presenters import queues
from downtime.task_queue import queue_commands
from downtime.time import simulation
from tests.fixtures import submit_form


def start_event(campaign_fixture, key, rank=3):
    town = campaign_fixture.create_community(base_rank=rank)
    with campaign_fixture.edit_and_commit() as game:
        event = lifecycle.create_draft(game, game.get(type(town), town.pk), get_event_kinds(game)[key])
        lifecycle.accept_draft(game, event)
    return event


def play_and_close_conflict(campaign_fixture, *, exchanges=100):
    with campaign_fixture.edit_and_commit() as game:
        conflict = game.first(Conflict)
        commands.start_conflict(game, conflict, openly=True)
        while conflict.played < exchanges and not battles.build_fight(game, conflict).is_over:
            commands.resolve_exchange(game, conflict, conflict.next_exchange)
        closing.close_conflict(game, conflict)


def advance_days(campaign_fixture, days):
    with campaign_fixture.edit_and_commit() as game:
        simulation.advance_time(game, game.today + days)


def test_a_disaster_is_offered_filled_in_and_leaves_the_ending_to_the_gm(campaign_fixture, gm):
    event = start_event(campaign_fixture, "great_fire")
    assert (
        campaign_fixture.build_url("downtime:fight", event)
        in gm.get(campaign_fixture.build_url("downtime:events")).text
    )
    planned = submit_form(gm, campaign_fixture.build_url("downtime:fight", event))
    fire = campaign_fixture.load_game().first(Threat)
    assert (fire.disaster, fire.base_rank) == ("fire", 3)
    assert planned.url == campaign_fixture.build_url(
        "conflicts:detail", campaign_fixture.reload_row(event).conflict
    )
    play_and_close_conflict(campaign_fixture, exchanges=1)
    assert (
        "After 1 exchange (1 hour), Thawl held" in gm.get(campaign_fixture.build_url("downtime:events")).text
    )


@pytest.mark.parametrize(
    ("level", "exchanges", "still_open"), [(1, 100, False), (9, 100, True), (2, 1, True)]
)
def test_only_a_victory_closes_the_event(campaign_fixture, gm, level, exchanges, still_open):
    event = start_event(campaign_fixture, "banditry")
    submit_form(gm, campaign_fixture.build_url("downtime:fight", event), level=level)
    play_and_close_conflict(campaign_fixture, exchanges=exchanges)
    assert bool(campaign_fixture.load_game().all(Event)) == still_open


def test_an_event_plans_one_conflict(campaign_fixture, gm):
    url = campaign_fixture.build_url("downtime:fight", start_event(campaign_fixture, "banditry"))
    for _ in range(2):
        gm.post(url, {"name": "Bandits", "level": 2, "count": 50})
    assert (
        len(campaign_fixture.load_game().all(Conflict)) == len(campaign_fixture.load_game().all(Threat)) == 1
    )


def test_a_war_is_with_the_neighbour(campaign_fixture, gm):
    event = start_event(campaign_fixture, "intercommunity_conflict")
    campaign_fixture.create_community("Gront", standing="neighbour")
    submit_form(gm, campaign_fixture.build_url("downtime:fight", event))
    game = campaign_fixture.load_game()
    assert [str(each) for each in battles.list_combatants(game, game.first(Conflict))] == ["Thawl", "Gront"]


def test_time_waits_for_a_conflict(campaign_fixture, gm, conflict_driver):
    conflict_driver.start().resolve(2)
    with pytest.raises(RuleViolationError, match="The siege"):
        advance_days(campaign_fixture, 1)
    gm.post(conflict_driver.build_url("close"))
    advance_days(campaign_fixture, 2)
    assert conflict_driver.pool_losses == (1, 1, 2)


def test_a_glaive_trains_an_allied_horde_up_to_twice_its_rank(campaign_fixture, player):
    glaive = campaign_fixture.create_character(type="glaive")
    horde = campaign_fixture.add(Threat(name="Riders", level=1, allied=True))
    game = campaign_fixture.load_game()
    [offer] = [
        o for o in queues.list_offers(game, game.get(type(glaive), glaive.pk)) if o.kind.key == "defenders"
    ]
    assert offer.refusal is None
    submit_form(
        player, campaign_fixture.build_url("downtime:queue", glaive, "defenders"), horde=horde.pk, repeat="on"
    )
    advance_days(campaign_fixture, 8 * 31)
    game = campaign_fixture.load_game()
    assert hordes.compute_horde_stats(game, game.get(Threat, horde.pk)).damage.value == 1 + 2


def test_grace_is_taught_once_to_the_town_and_once_to_the_horde(campaign_fixture):
    campaign_fixture.create_community()
    arkus = campaign_fixture.create_character(type="arkus")
    horde = campaign_fixture.add(Threat(name="Riders", allied=True))
    for choices in ({}, {"horde": str(horde.pk)}):
        with campaign_fixture.edit_and_commit() as game:
            queue_commands.enqueue_task(game, arkus.pk, "grace", choices)
        advance_days(campaign_fixture, 62)
        with pytest.raises(RuleViolationError, match="only 1 time"):
            queue_commands.enqueue_task(campaign_fixture.load_game(), arkus.pk, "grace", choices)
    assert [
        (modifier.scope, modifier.amount) for modifier in campaign_fixture.load_game().all(ThreatModifier)
    ] == [("diplomacy", 1)]


def test_training_for_a_horde_that_is_gone_does_not_go_to_the_town(campaign_fixture):
    town = campaign_fixture.create_community()
    glaive = campaign_fixture.create_character(type="glaive")
    horde = campaign_fixture.add(Threat(name="Riders", allied=True))
    with campaign_fixture.edit_and_commit() as game:
        queue_commands.enqueue_task(game, glaive.pk, "defenders", {"horde": str(horde.pk)})
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.get(Threat, horde.pk))
    advance_days(campaign_fixture, 62)
    game = campaign_fixture.load_game()
    assert (
        battles.build_community_force(game, game.get(type(town), town.pk)).damage == 1 + 1
    )  # rank, and the Glaive
    assert not any(task.is_running for task in game.all(Task))
