"""The API endpoint that pages through the chronicle."""

from django.db.models import Q
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from campaigns.api import schemas, serializers
from campaigns.api.operations import TokenRequest, run_campaign_operation
from campaigns.models import ChronicleEntry
from campaigns.persistence.game import Game

router = Router(tags=["Reading"])


@router.get("/{slug:slug}/chronicle", response=schemas.Chronicle, summary="Read the chronicle")
def list_chronicle_entries(request: TokenRequest, slug: str, page: Query[schemas.Page]) -> schemas.Chronicle:
    """Newest first."""
    limit, before = page.limit, page.before

    def build_response(game: Game) -> schemas.Chronicle:
        lines = game.query_history(ChronicleEntry)
        if before:
            # The cursor is a primary key, because gaps between serials would count the secret entries.
            last = get_object_or_404(lines, pk=before)
            lines = lines.filter(Q(entry__lt=last.entry) | Q(entry=last.entry, serial__lt=last.serial))
        rows = list(lines[: limit + 1])
        return schemas.Chronicle(
            lines=[serializers.serialize_chronicle_entry(game, line) for line in rows[:limit]],
            next=rows[limit - 1].pk if len(rows) > limit else None,
        )

    return run_campaign_operation(request, slug, build_response)
