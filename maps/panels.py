"""The map panels of the board and the community page."""

from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.web.panel_registry import BOARD_PANELS, COMMUNITY_PANELS, PanelContext
from communities.models import Community
from maps.presenters.layouts import list_nonempty_layouts
from maps.services import layouts


@BOARD_PANELS.register_panel(70, "maps/panels/board.html", rule_set=DESTINY)
def build_board_map_panel(game: Game) -> PanelContext:
    nonempty_layouts = list_nonempty_layouts(game)
    return {"layouts": nonempty_layouts} if nonempty_layouts else None


@COMMUNITY_PANELS.register_panel(60, "maps/panels/community.html", rule_set=DESTINY, aside=True)
def build_community_map_panel(game: Game, community: Community) -> PanelContext:
    layout = layouts.get_layout(game, community)
    return {"layout": layout} if game.can_see(layout) else None
