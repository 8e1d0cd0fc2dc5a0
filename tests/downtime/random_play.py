"""A party that makes random legal choices."""

from campaigns.rules.exceptions import RuleViolationError
from characters.models import Ability, Character, Follower
from characters.rules.types import Type
from downtime.catalogue import get_event_stage
from downtime.events import lifecycle
from downtime.models import Bond, Event, Task, Treaty
from downtime.rules.effects import Destroy, Displace
from downtime.rules.tasks import TASK_KINDS
from downtime.rules.tasks.kinds import Number, OneOf, Pick
from downtime.task_queue import choice_options, queue_commands
from tests.downtime.driver import DowntimeDriver


def choose_random_values(game, pc, kind, rng):
    choices = {}
    for choice in kind.choices:
        match choice:
            case OneOf():
                choices[choice.name] = rng.choice(choice.options)[0]
            case Number():
                choices[choice.name] = rng.randint(choice.low, min(choice.high, 3))
            case Pick():
                keys = [option.key for option in choice_options.list_options(game, pc, choice.source)]
                choices[choice.name] = rng.choice(keys) if keys else ""
            case _:
                choices[choice.name] = f"Name {rng.randrange(100)}"
    return choices


def create_party(campaign_fixture, **options):
    """Create one PC of each type, with an option for every task choice. Return the driver and the PCs."""
    downtime_driver = DowntimeDriver(campaign_fixture, **options)
    ford = campaign_fixture.create_community("Ford", standing="neighbour")
    pcs = [downtime_driver.create_pc(kind.capitalize(), kind, tier=2, xp=2) for kind in Type]
    with campaign_fixture.edit_and_commit() as game:
        for pc in pcs:
            game.add(Ability(character_id=pc.pk, name="Knack"))
            game.add(Follower(character_id=pc.pk, name="Tam"))
            game.add(Bond(character_id=pc.pk, name="Ansa", pool="might", due=93))
        game.add(Treaty(community_id=downtime_driver.town.pk, neighbour_id=ford.pk, due=31))
    return downtime_driver, pcs


def apply_random_actions(campaign_fixture, rng):
    with campaign_fixture.edit_and_commit() as game:
        for pc in game.all(Character):
            kind = rng.choice([kind for kind in TASK_KINDS.values() if kind.type in {None, pc.type}])
            tasks = game.where(Task, character=pc)
            if len(tasks) > 3:
                queue_commands.cancel_task(game, rng.choice(tasks).pk)
            try:
                queue_commands.enqueue_task(
                    game,
                    pc.pk,
                    kind.key,
                    choose_random_values(game, pc, kind, rng),
                    repeat=rng.random() < 0.4,
                )
            except RuleViolationError:
                continue
        for event in game.all(Event):
            resolutions = [
                resolution
                for resolution in get_event_stage(game, event).resolutions
                if not any(isinstance(effect, Destroy | Displace) for effect in resolution.effects)
            ]
            if event.draft:
                lifecycle.accept_draft(game, event)
            elif resolutions and rng.random() < 0.6:
                lifecycle.apply_resolution(game, event, rng.choice(resolutions))
        if rng.random() < 0.3:
            queue_commands.mark_session_played(game)
