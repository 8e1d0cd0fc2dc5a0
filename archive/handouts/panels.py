"""The panel on a community's page that links to its printable sheet."""

from campaigns.persistence.game import Game
from campaigns.web.panel_registry import COMMUNITY_PANELS, PanelContext
from communities.models import Community


@COMMUNITY_PANELS.register_panel(90, "archive/handouts/print_panel.html", aside=True)
def build_print_link_panel(game: Game, community: Community) -> PanelContext:
    return {}
