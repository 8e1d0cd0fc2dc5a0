"""Views that link a settlement with a Destiny community."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import commit_and_redirect
from communities.models import Community
from settlements.models import Settlement
from settlements.services import community_links
from settlements.views.settlements import get_settlement_url, gm


@gm
@require_POST
def create_linked_community(request: Request, game: Game, pk: UUID) -> HttpResponse:
    if not game.is_rule_set_enabled(DESTINY):
        raise Http404
    settlement = game.get_visible_or_404(Settlement, pk)
    community_links.create_linked_community(game, settlement)
    return commit_and_redirect(
        request,
        game,
        f"{settlement} is a neighbour of rank {community_links.compute_settlement_rank(game, settlement)}",
    )


@gm
@require_POST
def create_linked_settlement(request: Request, game: Game, pk: UUID) -> HttpResponse:
    settlement = community_links.create_linked_settlement(game, game.get_visible_or_404(Community, pk))
    return commit_and_redirect(
        request, game, f"Rolled the streets of {settlement}", success_url=get_settlement_url(game, settlement)
    )
