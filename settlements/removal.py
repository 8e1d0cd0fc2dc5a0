"""What happens to a settlement and to a visit when a row that they depend on is removed."""

from collections.abc import Iterator

from campaigns.persistence.game import Game
from campaigns.persistence.removal import register_removal_handler
from communities.models import Community
from settlements.models import Party, Settlement
from settlements.services import community_links


@register_removal_handler(Community)
def detach_linked_settlement(game: Game, community: Community) -> Iterator[str]:
    if settlement := game.first(Settlement, community=community):
        community_links.detach_settlement(settlement)
        yield f"{settlement} stays as a settlement, with its districts, locations and troubles."


@register_removal_handler(Settlement)
def end_visit(game: Game, settlement: Settlement) -> Iterator[str]:
    """End any visit to the removed `settlement`, and yield sentences on what remains."""
    if settlement.community:
        yield f"{settlement} stays as a community, with its population and its stats."
    if party := game.first(Party, settlement=settlement):
        party.settlement = None
        yield "The party's visit ends. Its log stays readable."
