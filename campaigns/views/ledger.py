"""Views that list ledger entries, and that undo and redo them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence import undo as service
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.access import gm_required, member_required
from campaigns.web.shortcuts import build_campaign_url, redirect_to_url, render_page

PAGE_SIZE = 30
MAX_LISTED_ENTRIES = 100


@gm_required
def list_entries(request: Request, game: Game) -> HttpResponse:
    """Render one page of the campaign's whole ledger, newest first."""
    entries = game.campaign.ledger.order_by("-number").defer("changes", "undo_changes")
    entry_page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    return render_page(request, game, "campaigns/ledger.html", entries=entry_page)


@member_required
def list_own_entries(request: Request, game: Game) -> HttpResponse:
    """Render one page of the viewer's own ledger entries that they may undo or redo."""
    entries = service.get_entries(game).filter(author=game.member)
    entry_page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    return render_page(request, game, "campaigns/own_changes.html", entries=entry_page)


@member_required
def undo_entry(request: Request, game: Game, number: int) -> HttpResponse:
    """Preview the undo of the ledger entry `number`, or commit it on a POST."""
    return _confirm_revert(request, game, number, "Undo", service.plan_undo)


@member_required
def redo_entry(request: Request, game: Game, number: int) -> HttpResponse:
    """Preview the redo of the ledger entry `number`, or commit it on a POST."""
    return _confirm_revert(request, game, number, "Redo", service.plan_redo)


@gm_required
def rewind_to_entry(request: Request, game: Game, number: int) -> HttpResponse:
    """Preview the undo of the entry `number` and every later one, or commit it on a POST."""
    return _confirm_revert(request, game, number, "Go back to here", service.plan_rewind)


def _confirm_revert(
    request: Request, game: Game, number: int, title: str, plan_revert: service.RevertPlanner
) -> HttpResponse:
    """Commit the revert on a POST if it affects no other entry or was confirmed.

    Otherwise render the affected entries.
    """
    list_url = build_campaign_url(game, "campaigns:ledger" if game.is_gm else "campaigns:own_changes")
    try:
        revert = plan_revert(game, number)
    except RuleViolationError as error:
        if request.method == "POST":
            raise
        return render_page(
            request, game, "campaigns/revert.html", title=title, refusal=error, list_url=list_url
        )
    if request.method == "POST":
        previewed_digest = request.POST.get("previewed")
        if revert.needs_confirmation and previewed_digest != revert.digest:
            if previewed_digest:
                messages.error(request, "Something has changed since that list. This is the new one.")
            return redirect_to_url(request, game, request.path)
        service.commit_revert(game, revert)
        # A GM's desk and ledger have Redo already.
        toast_action = "" if game.is_gm or revert.entry.is_done else f"{number} redo"
        messages.success(request, f"{revert.summary}.", extra_tags=toast_action)
        return redirect_to_url(request, game, game.campaign.get_absolute_url() if previewed_digest else "")
    other_entries = sorted(revert.other_entries, key=lambda entry: entry.number, reverse=True)
    return render_page(
        request,
        game,
        "campaigns/revert.html",
        title=title,
        revert=revert,
        undone_entries=[entry for entry in other_entries[:MAX_LISTED_ENTRIES] if not entry.is_done],
        redone_entries=[entry for entry in other_entries[:MAX_LISTED_ENTRIES] if entry.is_done],
        unlisted_count=max(0, len(other_entries) - MAX_LISTED_ENTRIES),
        list_url=list_url,
    )


@member_required
@require_POST
def dismiss_undo_notices(request: Request, game: Game) -> HttpResponse:
    service.dismiss_notices(game)
    return redirect_to_url(request, game)
