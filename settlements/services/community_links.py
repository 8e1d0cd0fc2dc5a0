"""Linking a settlement with a Destiny community, so that both rows describe one place."""

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from communities.models import Community, Standing
from communities.rules.growth import suggest_rank
from communities.services import places
from communities.services.stats import compute_stat_block
from settlements.models import Settlement
from settlements.rules.generation import SettlementPart
from settlements.rules.sizes import ABANDONED_TIER, compute_starting_tier, get_size_for_population
from settlements.services import drafts

PLACE_FIELDS = ("name", "population", "secret")


def compute_settlement_rank(game: Game, settlement: Settlement) -> int:
    """Return the rank of the linked community, or the rank that the population suggests."""
    if settlement.community:
        return compute_stat_block(game, settlement.community).rank.value
    return suggest_rank(settlement.population, game.get_rule_value)


def create_linked_community(game: Game, settlement: Settlement) -> None:
    """Create a neighbour community from `settlement`, and link the two."""
    if settlement.community:
        raise RuleViolationError(f"{settlement} is a community already.")
    if settlement.draft or settlement.standing.abandoned:
        raise RuleViolationError(
            f"Only a settlement that is kept and lived in can be a neighbour, and {settlement} is not."
        )
    neighbour = Community(
        name=settlement.name,
        population=settlement.population,
        secret=settlement.secret,
        standing=Standing.NEIGHBOUR,
        base_rank=compute_settlement_rank(game, settlement),
        government=settlement.leadership,
    )
    settlement.community = game.add(neighbour)


def create_linked_settlement(game: Game, community: Community) -> Settlement:
    """Create the settlement of `community`, with the size that its population implies.

    Roll the other parts.
    """
    if game.first(Settlement, community=community):
        raise RuleViolationError(f"{community} is a settlement already.")
    size = get_size_for_population(community.population)
    place_values = {name: getattr(community, name) for name in PLACE_FIELDS}
    settlement = Settlement(
        community=community, size=size.value, tier=compute_starting_tier(size, 0), **place_values
    )
    drafts.roll_parts(
        game, game.add(settlement), {SettlementPart.LEADERSHIP, SettlementPart.LOOK, SettlementPart.DISTRICTS}
    )
    return settlement


def set_tier(game: Game, settlement: Settlement, tier: int) -> None:
    """Set `tier`. A linked settlement's abandonment is stored only as its community's fate."""
    community = settlement.community
    if community and tier == ABANDONED_TIER:
        places.abandon_place(game, community)
        return
    settlement.tier = tier
    if community and community.is_abandoned:
        places.revive_place(game, community)


def detach_settlement(settlement: Settlement) -> None:
    """Copy the values that its community holds into `settlement`, and remove the link."""
    for name in PLACE_FIELDS:
        setattr(settlement, name, getattr(settlement.place, name))
    settlement.tier, settlement.community = settlement.standing.tier, None
