"""The panel that lists a GM's deleted campaigns, each with its deadline for restoring."""

from accounts.models import User
from archive.deletion import services
from campaigns.web.panel_registry import ACCOUNT_PANELS, PanelContext


@ACCOUNT_PANELS.register_panel(50, "archive/deletion/account_panel.html")
def build_deleted_campaigns_panel(game: None, user: User) -> PanelContext:
    campaigns = services.get_restorable_campaigns(user)
    return {
        "deleted": [
            (campaign, campaign.deleted_at + services.RETENTION_PERIOD)
            for campaign in campaigns
            if campaign.deleted_at
        ]
    }
