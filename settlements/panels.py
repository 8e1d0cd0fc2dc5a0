"""The settlement panels on the dashboards and the community page."""

from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.web.panel_registry import (
    BOARD_PANELS,
    COMMUNITY_PANELS,
    DESK_PANELS,
    HOME_PANELS,
    PanelContext,
)
from communities.models import Community
from settlements.models import SETTLEMENTS, Settlement
from settlements.presenters.troubles import build_trouble_view_models
from settlements.presenters.visits import build_visit_view_model

SUMMARY_TEMPLATE = "settlements/panels/summary.html"
MAX_TROUBLES = 4


@DESK_PANELS.register_panel(60, SUMMARY_TEMPLATE, rule_set=SETTLEMENTS)
@HOME_PANELS.register_panel(60, SUMMARY_TEMPLATE, rule_set=SETTLEMENTS)
@BOARD_PANELS.register_panel(60, SUMMARY_TEMPLATE, rule_set=SETTLEMENTS, aside=True)
def build_summary_panel(game: Game) -> PanelContext:
    """Return the current visit, the most urgent troubles and the visible settlements."""
    settlements = game.list_visible(Settlement)
    if not (settlements or game.is_gm) and game.is_rule_set_enabled(DESTINY):
        return None
    return {
        "visit": build_visit_view_model(game),
        "trouble_views": build_trouble_view_models(game)[:MAX_TROUBLES],
        "places": settlements,
    }


@COMMUNITY_PANELS.register_panel(65, "settlements/panels/community.html", rule_set=SETTLEMENTS)
def build_community_settlement_panel(game: Game, community: Community) -> PanelContext:
    settlement = game.first(Settlement, community=community)
    return {"settlement": settlement} if settlement or game.is_gm else None
