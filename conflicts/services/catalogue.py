"""A campaign's traits and disasters: the built-in ones, then the GM's custom ones."""

from campaigns.persistence.game import Game
from conflicts.models import OwnDisaster, OwnTrait
from conflicts.rules import disasters
from conflicts.rules.traits import TRAITS, Trait


def get_traits(game: Game, *, include_custom: bool = True) -> dict[str, Trait]:
    """Return the horde traits by key, with the GM's own if `include_custom`."""
    return TRAITS | {row.key: row.trait for row in game.all(OwnTrait) if include_custom}


def get_hazards(game: Game, *, include_custom: bool = True) -> dict[str, disasters.Hazard]:
    """Return the kinds of disaster by key, with the GM's own if `include_custom`."""
    return disasters.build_hazards(game.get_rule_value) | {
        row.key: row.hazard for row in game.all(OwnDisaster) if include_custom
    }
