"""Panels of the community page, the dashboards and the character sheet."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.registry import Registry
from campaigns.rules.text_normalization import get_sort_key
from campaigns.web.panel_registry import (
    BOARD_PANELS,
    COMMUNITY_PANELS,
    DESK_PANELS,
    HOME_PANELS,
    SHEET_PANELS,
    PanelContext,
)
from characters.models import Character
from communities.forms import PART_FORMS
from communities.models import Community
from communities.presenters.stat_block import build_stat_block_context
from communities.rules import growth
from communities.services.allegiance import get_home_community, list_fostered_communities
from communities.services.stats import compute_stat_block

STAT_BLOCKS_TEMPLATE = "communities/panels/blocks.html"
# Each provider returns the communities whose stats another panel of the board already shows.
BOARD_COMMUNITY_PROVIDERS = Registry[Callable[[Game], set[Community]]]()


@BOARD_PANELS.register_panel(10, STAT_BLOCKS_TEMPLATE, rule_set=DESTINY)
def build_board_stat_blocks_panel(game: Game) -> PanelContext:
    return {
        "blocks": [
            build_stat_block_context(game, community)
            for community in list_fostered_communities(game)
            if game.can_see(community)
        ],
        "on_board": True,
        "elsewhere": {
            community
            for list_communities in BOARD_COMMUNITY_PROVIDERS.list_enabled(game)
            for community in list_communities(game)
        },
    }


@HOME_PANELS.register_panel(50, STAT_BLOCKS_TEMPLATE, rule_set=DESTINY)
@DESK_PANELS.register_panel(40, STAT_BLOCKS_TEMPLATE, rule_set=DESTINY, aside=True)
def build_brief_stat_blocks_panel(game: Game) -> PanelContext:
    blocks = [
        build_stat_block_context(game, community)
        for community in list_fostered_communities(game)
        if game.can_see(community)
    ]
    return {"blocks": blocks, "brief": True} if blocks else None


@COMMUNITY_PANELS.register_panel(10, STAT_BLOCKS_TEMPLATE)
def build_stat_block_panel(game: Game, community: Community) -> PanelContext:
    return {"blocks": [build_stat_block_context(game, community)], "controls": game.is_gm, "own_page": True}


@COMMUNITY_PANELS.register_panel(60, "communities/panels/entry.html")
def build_description_panel(game: Game, community: Community) -> PanelContext:
    """Return the description panel's context: a higher rank, if the population suggests one."""
    suggested_rank = growth.suggest_rank(community.population, game.get_rule_value)
    return {
        "suggested": suggested_rank
        if suggested_rank > community.base_rank and not community.is_base
        else None
    }


@dataclass(frozen=True)
class PartsPanel:
    """The community page's list of one kind of part. `kind` is a key of `PART_FORMS`.

    Only a GM sees an empty list, with `hint`. With `is_hint_for_bases`, that happens only on a base's page.
    """

    order: int
    kind: str
    heading: str
    icon: str
    hint: str
    aside: bool = False
    is_hint_for_bases: bool = False


def build_parts_panel(panel: PartsPanel, game: Game, community: Community) -> PanelContext:
    """Return the community's visible rows of `panel.kind`, such as residents, by name."""
    rows = game.list_visible(PART_FORMS[panel.kind]._meta.model, community=community)
    if not rows and (not game.is_gm or (panel.is_hint_for_bases and not community.is_base)):
        return None
    rows.sort(key=lambda row: get_sort_key(str(row)))
    return {
        "kind": panel.kind,
        "heading": panel.heading,
        "symbol": panel.icon,
        "hint": panel.hint,
        "rows": rows,
    }


for panel in (
    PartsPanel(
        20,
        "feuds",
        "Feuds",
        "split",
        "An open feud keeps a base from becoming a community.",
        aside=True,
        is_hint_for_bases=True,
    ),
    PartsPanel(
        70, "structures", "Built", "building-2", "Add the structures and installations that stand already."
    ),
    PartsPanel(
        71, "residents", "Residents", "users", "Name the people worth meeting. A key NPC changes a stat."
    ),
    PartsPanel(
        42, "modifiers", "Modifiers", "activity", "Change any stat, for good or for some days.", aside=True
    ),
    PartsPanel(72, "areas", "Areas of interest", "compass", "Places that the PCs discover are listed here."),
):
    COMMUNITY_PANELS.register_panel(panel.order, "communities/panels/row_list.html", aside=panel.aside)(
        partial(build_parts_panel, panel)
    )


@SHEET_PANELS.register_panel(40, "communities/panels/allegiance.html", rule_set=DESTINY)
def build_allegiance_panel(game: Game, character: Character) -> PanelContext:
    """Return the community that `character` works for, and the bonuses that it gives there."""
    if (home := get_home_community(game, character)) is None:
        return None
    bonuses = compute_stat_block(game, home).bonuses
    contributor_keys = {bonus.contributor_key for bonus in bonuses}
    return {
        "home": home,
        "is_type_covered": any(
            pc.type == character.type and str(pc.pk) in contributor_keys for pc in game.all(Character)
        ),
        "gifts": [bonus.effect for bonus in bonuses if bonus.contributor_key == str(character.pk)],
    }
