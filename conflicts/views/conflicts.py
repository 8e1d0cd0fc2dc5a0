"""Planning a conflict, playing it and closing it."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from conflicts.forms.conflict import ConflictForm, NewConflictForm
from conflicts.models import Conflict, Report
from conflicts.presenters.conflict import ConflictViewModel
from conflicts.services import closing, commands
from conflicts.views.access import gm, member


@member
def list_conflicts(request: Request, game: Game) -> HttpResponse:
    conflicts = sorted(game.list_visible(Conflict), key=lambda conflict: not conflict.under_way)
    reports = Paginator(game.query_history(Report).defer("log", "gm_log"), 10).get_page(
        request.GET.get("page")
    )
    view_models = [ConflictViewModel(game, conflict) for conflict in conflicts]
    return render_page(request, game, "conflicts/index.html", conflict_views=view_models, reports=reports)


@member
def show_conflict(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Show the conflict, or its report once it is closed, so that a live page shows the result."""
    if game.get(Conflict, pk):
        return render_page(
            request,
            game,
            "conflicts/conflict.html",
            conflict_view=ConflictViewModel(game, game.get_visible_or_404(Conflict, pk)),
        )
    if (report := game.query_history(Report).filter(conflict_id=pk).first()) is None:
        raise Http404
    result, log = (report.gm_result, report.gm_log) if game.is_gm else (report.result, report.log)
    return render_page(
        request, game, "conflicts/report.html", report=report, result=result, exchange_logs=log
    )


@gm
def create_conflict(request: Request, game: Game) -> HttpResponse:
    form = NewConflictForm(get_post_data(request), game=game, instance=Conflict(secret=True))

    def save_form() -> HttpResponse:
        conflict = form.save()
        return commit_and_redirect(
            request,
            game,
            f"Planned {conflict}",
            success_url=build_campaign_url(game, "conflicts:detail", conflict),
        )

    success_url = build_campaign_url(game, "conflicts:index")
    return process_form_page(
        request,
        game,
        form,
        save_form,
        title="New conflict",
        submit="Draw up the sides",
        success_url=success_url,
    )


@gm
def edit_conflict(request: Request, game: Game, pk: UUID) -> HttpResponse:
    conflict = game.get_visible_or_404(Conflict, pk)
    return process_row_form(
        request,
        game,
        ConflictForm,
        conflict,
        success_url=build_campaign_url(game, "conflicts:detail", pk),
        removable=not conflict.played,
        after_removal=build_campaign_url(game, "conflicts:index"),
    )


@gm
@require_POST
def set_forecast_visibility(request: Request, game: Game, pk: UUID, *, shown: bool) -> HttpResponse:
    conflict = game.get_visible_or_404(Conflict, pk)
    conflict.forecast_shown = shown
    return commit_and_redirect(request, game, f"{'Showed' if shown else 'Hid'} the forecast of {conflict}")


@gm
@require_POST
def start_conflict(request: Request, game: Game, pk: UUID, *, openly: bool) -> HttpResponse:
    return commit_and_redirect(
        request, game, commands.start_conflict(game, game.get_visible_or_404(Conflict, pk), openly=openly)
    )


@gm
@require_POST
def resolve_exchange(request: Request, game: Game, pk: UUID, exchange: int) -> HttpResponse:
    """Play the conflict's next exchange and apply its damage."""
    return commit_and_redirect(
        request, game, commands.resolve_exchange(game, game.get_visible_or_404(Conflict, pk), exchange)
    )


@gm
@require_POST
def close_conflict(request: Request, game: Game, pk: UUID, side: int | None = None) -> HttpResponse:
    """Replace the conflict with its report. `side` is the winner of a tie."""
    return commit_and_redirect(
        request,
        game,
        f"Closed {closing.close_conflict(game, game.get_visible_or_404(Conflict, pk), last_standing=side)}",
    )
