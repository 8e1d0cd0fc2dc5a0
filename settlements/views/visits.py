"""The visit page, its log, and the GM's actions during a visit."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from settlements.forms import PartyForm, VisitActionForm
from settlements.models import Settlement, VisitLogEntry
from settlements.presenters import visit_logs
from settlements.presenters.visits import build_visit_view_model
from settlements.services import visits
from settlements.services.visits import Visit
from settlements.views.settlements import get_settlement_url, gm, member

TEMPLATE = "settlements/visit.html"


@member
def show_visit(request: Request, game: Game) -> HttpResponse:
    visit = build_visit_view_model(game)
    form = VisitActionForm(visit=visit) if visit and game.is_gm else None
    return render_page(request, game, TEMPLATE, visit=visit, form=form)


@member
def show_visit_log(request: Request, game: Game, number: int) -> HttpResponse:
    if not (summaries := visit_logs.get_visit_summaries(game, visit=number)):
        raise Http404
    log_entries = game.query_history(VisitLogEntry).filter(visit=number).reverse()
    return render_page(
        request, game, "settlements/visit_log.html", summary=summaries[0], log_entries=log_entries
    )


@gm
@require_POST
def start_visit(request: Request, game: Game, pk: UUID) -> HttpResponse:
    settlement = visits.start_visit(game, game.get_visible_or_404(Settlement, pk)).settlement
    return commit_and_redirect(
        request,
        game,
        f"The party is in {settlement}",
        success_url=build_campaign_url(game, "settlements:visit"),
    )


@gm
@require_POST
def end_visit(request: Request, game: Game) -> HttpResponse:
    current_visit = _require_current_visit(game)
    visits.end_visit(current_visit)
    return commit_and_redirect(
        request,
        game,
        f"The party left {current_visit.settlement}",
        success_url=get_settlement_url(game, current_visit.settlement),
    )


@gm
def submit_action(request: Request, game: Game) -> HttpResponse:
    """Perform one action of the current visit, such as exploring or resting."""
    current_visit = _require_current_visit(game)
    form = VisitActionForm(get_post_data(request), visit=current_visit)

    def save_form() -> HttpResponse:
        log_entry = form.save()
        outcome = f": {log_entry.get_complication_display()}" if log_entry.complication else ""
        dice_note = " (dice from the table)" if form.submitted_faces != visits.NO_SUBMITTED_FACES else ""
        return commit_and_redirect(request, game, f"{log_entry}{outcome}{dice_note}")

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title="Visit",
        success_url="",
        template=TEMPLATE,
        visit=lambda: build_visit_view_model(game),
    )


@gm
def edit_party(request: Request, game: Game) -> HttpResponse:
    """Edit the party's Tension Pool and Fatigue."""
    success_url = build_campaign_url(game, "settlements:visit")
    return process_row_form(
        request, game, PartyForm, _require_current_visit(game).party, success_url=success_url, removable=False
    )


def _require_current_visit(game: Game) -> Visit:
    if current_visit := visits.find_current_visit(game):
        return current_visit
    raise RuleViolationError("The party is not in a settlement. Open one and choose Visit.")
