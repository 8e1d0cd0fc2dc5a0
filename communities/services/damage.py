"""Damage to a community's health and infrastructure, the resulting fate, and recovery."""

from campaigns.persistence.game import Game
from campaigns.registry import TerminalCondition
from communities.models import Community, Fate
from communities.rules.growth import RECOVERY
from communities.services.stats import compute_community_rank, compute_stat_block

FATE_PHRASES = {
    Fate.DISPLACED: "is displaced",
    Fate.GHOST_TOWN: "becomes a ghost town",
    Fate.RAZED: "is razed",
    Fate.WITHERED: "withers",
    Fate.DISSOLVED: "dissolves",
}
# No change of a pool sets or clears these, and they close the community's events.
FINAL_FATES = {Fate.WITHERED, Fate.DISSOLVED}


def set_pools(game: Game, community: Community, health: int, infrastructure: int) -> None:
    """Set the remaining `health` and `infrastructure`, and derive `fate` from which of them are 0."""
    if community.fate in FINAL_FATES:
        return
    stat_block = compute_stat_block(game, community)
    community.health_lost = stat_block.health.value - min(max(health, 0), stat_block.health.value)
    community.infrastructure_lost = stat_block.infrastructure.value - min(
        max(infrastructure, 0), stat_block.infrastructure.value
    )
    fates: dict[tuple[bool, bool], str] = {
        (True, True): Fate.RAZED,
        (True, False): Fate.GHOST_TOWN,
        (False, True): Fate.DISPLACED,
    }
    community.fate = fates.get((health <= 0, infrastructure <= 0), "")
    community.rebuilding = community.rebuilding and community.fate == Fate.DISPLACED


def _list_damaged_communities(game: Game) -> list[Community]:
    return [
        community
        for community in game.all(Community)
        if community.health_lost or community.infrastructure_lost
    ]


def clamp_damage(game: Game) -> None:
    """Fit damage to changed maximums. A non-empty pool keeps at least 1, and an empty one stays empty."""
    for community in _list_damaged_communities(game):
        stat_block = compute_stat_block(game, community)
        health = 0 if community.fate in {Fate.GHOST_TOWN, Fate.RAZED} else max(1, stat_block.health_left)
        infrastructure = (
            0 if community.fate in {Fate.DISPLACED, Fate.RAZED} else max(1, stat_block.infrastructure_left)
        )
        set_pools(game, community, health, infrastructure)


def apply_daily_recovery(game: Game) -> None:
    """Restore one day's health and infrastructure, unless fallen and not rebuilding."""
    points = game.get_rule_value(RECOVERY)
    for community in _list_damaged_communities(game):
        if not community.fate or community.rebuilding:
            stat_block = compute_stat_block(game, community)
            set_pools(
                game, community, stat_block.health_left + points, stat_block.infrastructure_left + points
            )
            if not (community.health_lost or community.infrastructure_lost):
                game.add_chronicle_entry(
                    f"{community} has recovered from its damage.",
                    "heart",
                    secret=community.secret,
                    subjects=[community],
                )


def has_ended(game: Game, community: Community) -> bool:
    """Return whether `community` has a fate or rank 0."""
    return bool(community.fate) or not compute_community_rank(game, community)


def is_fallen(game: Game, community: Community) -> bool:
    """Return whether `community` has ended and is not rebuilding."""
    return has_ended(game, community) and not community.rebuilding


def build_terminal_condition(community: Community) -> TerminalCondition:
    """Return the `TerminalCondition` that describes the community's fate."""
    return TerminalCondition(
        f"{community} {FATE_PHRASES[Fate(community.fate or Fate.WITHERED)]}", community.secret, community
    )


def find_terminal_conditions(game: Game) -> set[TerminalCondition]:
    """Return a `TerminalCondition` for each community that has a fate or rank 0."""
    return {
        build_terminal_condition(community) for community in game.all(Community) if has_ended(game, community)
    }
