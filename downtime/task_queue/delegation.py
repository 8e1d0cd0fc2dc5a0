"""Delegation of a task to a PC's apprentice, who does it with the PC's odds and rewards."""

from campaigns.persistence.game import Game
from characters.models import Character
from downtime.models import Task
from morale import RULE_SET
from morale.models import Person

PROXY_SLOTS = 1


def get_apprentice(game: Game, character: Character) -> Person | None:
    people = game.all(Person) if game.is_rule_set_enabled(RULE_SET) else ()
    return next((person for person in people if person.master and person.master.character is character), None)


def get_proxy(game: Game, task: Task) -> Person | None:
    """Return the apprentice that `task` is delegated to, or None.

    It is also None once the apprenticeship has ended, and while its rule set is disabled.
    """
    return task.proxy if task.proxy_id and task.proxy is get_apprentice(game, task.character) else None


def format_worker_name(game: Game, task: Task) -> str:
    """Return the name of whoever does `task`, as the subject of a sentence."""
    proxy = get_proxy(game, task)
    return f"{proxy}, for {task.character}," if proxy else str(task.character)
