"""The panel that lists a user's API tokens, on the list of campaigns."""

from accounts.models import User
from campaigns.web.panel_registry import ACCOUNT_PANELS, PanelContext


@ACCOUNT_PANELS.register_panel(60, "api/tokens_panel.html")
def build_tokens_panel(game: None, user: User) -> PanelContext:
    return {"tokens": user.tokens.order_by("made_at")}
