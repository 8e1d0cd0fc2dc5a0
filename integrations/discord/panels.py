"""The panel on the GM's dashboard that reports Discord errors and dropped posts."""

from campaigns.persistence.game import Game
from campaigns.web.panel_registry import DESK_PANELS, PanelContext
from integrations.models import Webhook


@DESK_PANELS.register_panel(25, "integrations/discord/error_panel.html")
def build_webhook_error_panel(game: Game) -> PanelContext:
    webhooks = Webhook.objects.filter(campaign=game.campaign)
    webhook = webhooks.exclude(error_message="", dropped_post_notice="").first()
    return {"webhook": webhook} if webhook else None
