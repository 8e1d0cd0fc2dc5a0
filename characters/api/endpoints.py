"""API endpoints that read characters."""

from uuid import UUID

from ninja import Router

from campaigns.api.operations import TokenRequest, run_campaign_operation
from characters.api import schemas, serializers
from characters.models import Character

router = Router(tags=["Reading"])


@router.get("/{slug:slug}/characters", response=list[schemas.Character], summary="List the characters")
def list_characters(request: TokenRequest, slug: str) -> list[schemas.Character]:
    return run_campaign_operation(
        request,
        slug,
        lambda game: [serializers.serialize_character(game, pc) for pc in game.list_visible(Character)],
    )


@router.get("/{slug:slug}/characters/{uuid:pk}", response=schemas.Sheet, summary="Read a character's sheet")
def get_character_sheet(request: TokenRequest, slug: str, pk: UUID) -> schemas.Sheet:
    return run_campaign_operation(
        request, slug, lambda game: serializers.serialize_sheet(game, game.get_visible_or_404(Character, pk))
    )
