"""Plan names for the apps below crafting, which refer to a plan by its key."""

from collections.abc import Callable

from campaigns.persistence.game import Game
from campaigns.registry import Registry

PLAN_NAME_GETTERS = Registry[Callable[[Game, str], str]]()


def get_plan_name(game: Game, key: str) -> str:
    """Return the name of the plan with `key`, or "" if there is none that the viewer may see."""
    return "".join(get_name(game, key) for get_name in PLAN_NAME_GETTERS)
