"""API endpoints that preview and confirm an advance of time."""

from ninja import Query, Router

from campaigns.api.operations import TokenRequest, run_campaign_operation
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from downtime.api import schemas, serializers
from downtime.time import manual_advance

router = Router(tags=["Playing"])


@router.get("/{slug:slug}/advance", response=schemas.Preview, summary="Preview an advance")
def preview_advance(request: TokenRequest, slug: str, span: Query[schemas.Span]) -> schemas.Preview:
    """For GMs. Nothing changes."""

    def build_response(game: Game) -> schemas.Preview:
        until = game.calendar.add_duration(game.today, span.amount, Unit(span.unit))
        advance_result = manual_advance.preview_advance(game, until)
        confirm = schemas.Confirmation(since=advance_result.since, until=until, digest=advance_result.digest)
        return schemas.Preview(
            **dict(serializers.serialize_advance_result(game, advance_result)), confirm=confirm
        )

    return run_campaign_operation(request, slug, build_response, gm_only=True)


@router.post("/{slug:slug}/advance", response=schemas.AdvanceResult, summary="Advance")
def confirm_advance(request: TokenRequest, slug: str, confirm: schemas.Confirmation) -> schemas.AdvanceResult:
    """For GMs. It gives just what the preview showed, or else a 409, so sending it twice advances once."""

    def build_response(game: Game) -> schemas.AdvanceResult:
        try:
            advance_result, _ = manual_advance.confirm_advance(
                game, confirm.since, confirm.until, confirm.digest
            )
        except manual_advance.StalePreviewError:
            raise RuleViolationError("Something has changed since that preview. Ask for a new one.") from None
        return serializers.serialize_advance_result(game, advance_result)

    return run_campaign_operation(request, slug, build_response, gm_only=True)
