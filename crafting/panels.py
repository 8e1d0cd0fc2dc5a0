"""Crafting panels for the board, the GM's desk, the home page, sheets and community pages."""

from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.web.panel_registry import (
    BOARD_PANELS,
    COMMUNITY_PANELS,
    DESK_PANELS,
    HOME_PANELS,
    SHEET_PANELS,
    PanelContext,
)
from characters.models import Character
from characters.services import roster
from communities.models import Community
from crafting.models import Automaton, Vehicle
from crafting.presenters import stock
from crafting.presenters.projects import ProjectViewModel, list_project_view_models
from crafting.services import repairs, supplies

PROJECTS_TEMPLATE, STOCK_TEMPLATE = "crafting/panels/projects.html", "crafting/panels/stock.html"
DAMAGED_TEMPLATE = "crafting/panels/damaged.html"


def _build_projects_context(
    states: list[ProjectViewModel], heading: str, **extra_context: object
) -> PanelContext:
    return {"project_states": states, "heading": heading, **extra_context} if states else None


@BOARD_PANELS.register_panel(40, PROJECTS_TEMPLATE, rule_set=DESTINY, aside=True)
def build_board_projects_panel(game: Game) -> PanelContext:
    return _build_projects_context(list_project_view_models(game), "Being built", on_board=True)


@DESK_PANELS.register_panel(25, PROJECTS_TEMPLATE, rule_set=DESTINY)
def build_blocked_projects_panel(game: Game) -> PanelContext:
    return _build_projects_context(
        [state for state in list_project_view_models(game) if state.delay], "Projects held up"
    )


@HOME_PANELS.register_panel(35, PROJECTS_TEMPLATE, rule_set=DESTINY)
def build_home_projects_panel(game: Game) -> PanelContext:
    characters = roster.list_own_characters(game)
    states = [state for pc in characters for state in list_project_view_models(game, crafter=pc)]
    return _build_projects_context(states, "My projects")


@SHEET_PANELS.register_panel(35, PROJECTS_TEMPLATE, rule_set=DESTINY)
def build_sheet_projects_panel(game: Game, character: Character) -> PanelContext:
    return _build_projects_context(list_project_view_models(game, crafter=character), "Projects")


@COMMUNITY_PANELS.register_panel(30, PROJECTS_TEMPLATE, rule_set=DESTINY)
def build_community_projects_panel(game: Game, community: Community) -> PanelContext:
    states = list_project_view_models(game, community=community)
    return _build_projects_context(
        [state for state in states if state.project.needs_community], "Being built"
    )


@COMMUNITY_PANELS.register_panel(31, DAMAGED_TEMPLATE, rule_set=DESTINY)
def build_damaged_structures_panel(game: Game, community: Community) -> PanelContext:
    damaged = repairs.list_repairable_structures(game, community=community)
    return {"damaged": damaged} if damaged else None


@SHEET_PANELS.register_panel(36, DAMAGED_TEMPLATE, rule_set=DESTINY)
def build_damaged_belongings_panel(game: Game, character: Character) -> PanelContext:
    damaged = repairs.list_damaged_belongings(game, character)
    return {"damaged": damaged, "may_mark": roster.can_play_character(game, character)} if damaged else None


@SHEET_PANELS.register_panel(45, STOCK_TEMPLATE, rule_set=DESTINY)
@COMMUNITY_PANELS.register_panel(50, STOCK_TEMPLATE, rule_set=DESTINY, aside=True)
def build_stock_panel(game: Game, holder: supplies.StockHolder) -> PanelContext:
    """Return the materials that `holder` has, or None if the viewer may not see them."""
    if holder not in supplies.list_visible_holders(game):
        return None
    return {"inventory": stock.build_inventory(game, holder)}


@SHEET_PANELS.register_panel(50, "crafting/panels/automatons.html", rule_set=DESTINY)
def build_automatons_panel(game: Game, character: Character) -> PanelContext:
    owned = [
        (row, *repairs.get_automaton_health(game, row)) for row in game.where(Automaton, character=character)
    ]
    return {"automatons": owned} if owned else None


@SHEET_PANELS.register_panel(51, "crafting/panels/vehicles.html", rule_set=DESTINY)
def build_vehicles_panel(game: Game, character: Character) -> PanelContext:
    parked = [row.structure for row in game.list_visible(Vehicle, character=character)]
    return {"vehicles": parked} if parked else None
