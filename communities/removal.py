"""What happens to satellites, residents and common stock when a row that they depend on is removed."""

from collections.abc import Iterator

from campaigns.persistence.game import Game
from campaigns.persistence.removal import UNLISTED_FOREIGN_KEYS, UNLISTED_MODELS, register_removal_handler
from campaigns.rules.text_formatting import format_list
from characters.models import Follower
from characters.services import stock
from communities.models import Allegiance, CommonHolding, Community, Resident, Standing
from communities.services import founding
from communities.services.allegiance import list_community_characters

UNLISTED_MODELS.update((Allegiance, CommonHolding))
UNLISTED_FOREIGN_KEYS.add((Resident, "follower"))


def _find_other_home(game: Game, community: Community) -> Community | None:
    """Return the first public fostered community other than `community`, or None."""
    homes = game.where(Community, standing=Standing.FOSTERED, secret=False)
    return next((home for home in homes if home is not community), None)


@register_removal_handler(Community)
def transfer_common_stock(game: Game, community: Community) -> Iterator[str]:
    """Stock that the PCs can draw on passes to a satellite's parent, or to another fostered community."""
    if not (holdings := game.where(CommonHolding, holder=community)):
        return
    contents = format_list(map(str, holdings))
    recipient = community.parent or _find_other_home(game, community)
    if recipient is None or community.secret or community.standing == Standing.NEIGHBOUR:
        yield f"Its common stock goes with it: {contents}."
        return
    for material, units in stock.get_stock(game, community).items():
        stock.remove_stock(game, community, material, units, "Passed to another community")
        stock.add_stock(game, recipient, material, units, "From a community that was removed")
    yield f"Its common stock passes to {recipient}: {contents}."


@register_removal_handler(Community)
def reassign_characters(game: Game, community: Community) -> Iterator[str]:
    """Yield a sentence that names the community that its PCs will work for. Change nothing."""
    if characters := list_community_characters(game, community):
        home = _find_other_home(game, community) or "no community"
        yield f"{format_list(map(str, characters))} will work for {home}."


@register_removal_handler(Community)
def release_satellites(game: Game, community: Community) -> Iterator[str]:
    """Make its satellites independent, unlink its parent, and yield a sentence for each."""
    for satellite in game.where(Community, parent=community):
        yield f"Its satellite {satellite} becomes an independent neighbour."
        founding.make_satellite_independent(game, satellite)
    if community.parent and not community.fate:
        yield f"{community.parent} loses the +1 rank that this satellite gave."
    # Its administrator's handler runs next, and must not make it break away.
    community.parent = None


@register_removal_handler(Follower)
def convert_deputies_to_npcs(game: Game, follower: Follower) -> Iterator[str]:
    """Turn `follower`'s deputy posts into NPCs, who may administer a satellite but add no bonus."""
    for resident in game.where(Resident, follower=follower):
        duty = "and still administers" if resident.is_administrator else "in"
        loss = f" The deputy's {resident.bonus.effect} ends." if resident.amount else ""
        resident.name, resident.level = follower.name, follower.level
        resident.follower, resident.amount = None, 0
        if game.can_see(resident):
            yield f"{resident} stays on as an NPC, {duty} {resident.community}.{loss}"


@register_removal_handler(Resident)
def release_unadministered_satellite(game: Game, resident: Resident) -> Iterator[str]:
    """Make a satellite independent if the removed `resident` is its only administrator."""
    satellite = resident.community
    if satellite.parent and game.where(Resident, community=satellite, is_administrator=True) == [resident]:
        yield (
            f"{satellite} has no other administrator, so it becomes independent of {satellite.parent}, "
            "which loses its +1 rank. To prevent that, first make another resident its administrator."
        )
        founding.make_satellite_independent(game, satellite)
