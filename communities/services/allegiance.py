"""Queries for the fostered communities, and for the community that each PC works for."""

from campaigns.persistence.game import Game
from characters.models import Character
from communities.models import Allegiance, Community, Standing


def list_fostered_communities(game: Game) -> list[Community]:
    return game.where(Community, standing=Standing.FOSTERED)


def get_home_community(game: Game, character: Character) -> Community | None:
    """Return the community that `character` works for.

    It is never a secret one, because players see its name.
    """
    allegiance = game.first(Allegiance, character=character)
    if allegiance and allegiance.community and not allegiance.community.secret:
        return allegiance.community
    return _get_default_home(game)


def _get_default_home(game: Game) -> Community | None:
    """Return the first public fostered community, where a PC with no allegiance works."""
    return game.first(Community, standing=Standing.FOSTERED, secret=False)


def list_community_characters(game: Game, community: Community) -> list[Character]:
    """Return the characters who work for `community`."""
    if not game.all(Allegiance):
        return game.all(Character) if community is _get_default_home(game) else []
    return [
        character for character in game.all(Character) if get_home_community(game, character) is community
    ]
