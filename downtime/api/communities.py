"""API endpoints that read communities. They are in this app because a response includes open events."""

from uuid import UUID

from ninja import Router

from campaigns.api.operations import TokenRequest, run_campaign_operation
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from communities.models import Community
from downtime.api import schemas, serializers

router = Router(tags=["Reading"])


@router.get("/{slug:slug}/communities", response=list[schemas.Community], summary="List the stat blocks")
def list_communities(request: TokenRequest, slug: str) -> list[schemas.Community]:
    def build_response(game: Game) -> list[schemas.Community]:
        return [
            serializers.serialize_community_with_events(game, row) for row in game.list_visible(Community)
        ]

    return run_campaign_operation(request, slug, build_response, rule_set=DESTINY)


@router.get("/{slug:slug}/communities/{uuid:pk}", response=schemas.Community, summary="Read a stat block")
def get_community(request: TokenRequest, slug: str, pk: UUID) -> schemas.Community:
    return run_campaign_operation(
        request,
        slug,
        lambda game: serializers.serialize_community_with_events(
            game, game.get_visible_or_404(Community, pk)
        ),
        rule_set=DESTINY,
    )
