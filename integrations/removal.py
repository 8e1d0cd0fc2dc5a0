"""Removes an `ActorLink` with the row that it links to."""

from campaigns.models import GameRow
from campaigns.persistence.game import Game
from campaigns.persistence.removal import UNLISTED_MODELS, register_removal_handler
from characters.models import Character
from communities.models import Community, Resident
from conflicts.models import Threat
from integrations.models import ActorLink

UNLISTED_MODELS.add(ActorLink)


def remove_actor_links(game: Game, row: GameRow) -> None:
    for link in game.where(ActorLink, row_id=row.pk):
        game.remove(link)


for linked_model in (Character, Community, Resident, Threat):
    register_removal_handler(linked_model)(remove_actor_links)
