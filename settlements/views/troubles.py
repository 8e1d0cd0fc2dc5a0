"""The GM's actions on a settlement's troubles."""

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import commit_and_redirect, process_row_form
from settlements.forms import TroubleForm
from settlements.models import Location, Settlement, Trouble
from settlements.services import troubles
from settlements.views.settlements import get_settlement_url, gm


@gm
@require_POST
def roll_trouble(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Start a random trouble from the trouble table in the settlement `pk`."""
    trouble = troubles.start_trouble(
        game, game.get_visible_or_404(Settlement, pk), secret="secret" in request.POST
    )
    return commit_and_redirect(request, game, f"“{trouble}” troubles {trouble.settlement}")


@gm
@require_POST
def start_location_trouble(request: Request, game: Game, pk: UUID) -> HttpResponse:
    trouble = troubles.start_location_trouble(game, game.get_visible_or_404(Location, pk))
    return commit_and_redirect(request, game, f"“{trouble}” troubles {trouble.settlement}")


@gm
def add_trouble(request: Request, game: Game, pk: UUID) -> HttpResponse:
    settlement = game.get_visible_or_404(Settlement, pk)
    troubles.require_inhabited(settlement)
    return process_row_form(
        request,
        game,
        TroubleForm,
        Trouble(settlement=settlement),
        success_url=get_settlement_url(game, settlement),
    )


@gm
def edit_trouble(request: Request, game: Game, pk: UUID) -> HttpResponse:
    trouble = game.get_visible_or_404(Trouble, pk)
    return process_row_form(
        request, game, TroubleForm, trouble, success_url=get_settlement_url(game, trouble.settlement)
    )


@gm
@require_POST
def add_help(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Record help against a trouble, which cancels one of its future marks."""
    trouble = game.get_visible_or_404(Trouble, pk)
    troubles.add_help(game, trouble)
    return commit_and_redirect(request, game, f"Help will cancel a mark of “{trouble}”")


@gm
@require_POST
def impede_trouble(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Worsen a trouble by one mark, regardless of help."""
    return commit_and_redirect(
        request, game, troubles.impede_trouble(game, game.get_visible_or_404(Trouble, pk))
    )


@gm
@require_POST
def abandon_trouble(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Remove a trouble as no longer harmful, and make its settlement stable again."""
    trouble = game.get_visible_or_404(Trouble, pk)
    troubles.abandon_trouble(game, trouble)
    return commit_and_redirect(request, game, f"“{trouble}” is over, and {trouble.settlement} is stable")
