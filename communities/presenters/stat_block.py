"""Builds the template context of a community's stat block."""

from typing import Any

from campaigns.persistence.game import Game
from communities.models import Community, Feud
from communities.rules import growth
from communities.services import founding
from communities.services.damage import has_ended
from communities.services.founding import list_open_needs
from communities.services.stats import compute_stat_block


def build_stat_block_context(game: Game, community: Community) -> dict[str, Any]:
    """Return the context of communities/block.html, without anything that the viewer may not see."""
    if community.is_base:
        checklist = founding.build_founding_checklist(
            game, community, game.list_visible(Feud, community=community)
        )
        return {
            "community": community,
            "checklist": checklist,
            "emerges": founding.get_emergence_day(game, community),
        }
    stat_block = compute_stat_block(game, community)
    totals = {
        "Rank": stat_block.rank,
        "Health": stat_block.health,
        "Infrastructure": stat_block.infrastructure,
        "Damage inflicted": stat_block.damage,
        "Armor": stat_block.armor,
    }
    return {
        "community": community,
        "stats": stat_block,
        "stunted_by": list_growth_blockers(game, community),
        "reasons": [
            (name, total.value, total.lines if game.is_gm else total.public_lines)
            for name, total in totals.items()
        ],
        "modifications": [bonus for bonus in stat_block.modifications if game.is_gm or not bonus.secret],
    }


def list_growth_blockers(game: Game, community: Community) -> list[str]:
    """Return the names of the open needs that stop `community` from growing and that the viewer may see."""
    names = dict.fromkeys(str(need) for need in list_open_needs(game, community) if game.can_see(need))
    return (
        list(names) if names and game.get_rule_value(growth.GROWTH) and not has_ended(game, community) else []
    )
