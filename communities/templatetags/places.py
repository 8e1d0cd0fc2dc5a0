"""The template filter that labels a community's fate."""

from django import template

from campaigns.persistence.game import Game
from communities.models import Community
from communities.services.places import get_pending_fate

register = template.Library()


@register.filter
def format_fate(community: Community | None, game: Game) -> str:
    """Return the label that every rule set's page shows for the place's fate, or an empty string."""
    if community is None:
        return ""
    if community.fate:
        return community.get_fate_display() + (", and rebuilding" if community.rebuilding else "")
    return get_pending_fate(game, community)
