"""The chronicle and outlook pages."""

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY, ChronicleEntry
from campaigns.persistence.game import Game
from campaigns.persistence.history_search import HistorySearch
from campaigns.rules.search_patterns import SearchQuery
from campaigns.web.access import gm_required, member_required, require_member_access
from campaigns.web.shortcuts import build_campaign_url, process_row_form, redirect_to_url, render_page
from communities.services.allegiance import list_fostered_communities
from downtime.forms.time import ChronicleEntryForm, SearchForm
from downtime.presenters import chronicle
from downtime.presenters.outlook import build_outlook


@member_required
def show_chronicle(request: Request, game: Game) -> HttpResponse:
    form = SearchForm(request.GET)
    query_text = form.cleaned_data["q"] if form.is_valid() else ""
    search = HistorySearch(game.query_history(ChronicleEntry), SearchQuery(query_text))
    charted_communities = (
        [c for c in list_fostered_communities(game) if game.can_see(c)]
        if game.is_rule_set_enabled(DESTINY) and not query_text
        else []
    )
    return render_page(
        request,
        game,
        "downtime/chronicle.html",
        lines=search.get_page(request.GET.get("page"), 50),
        words=query_text,
        charts=list(
            filter(None, (chronicle.build_stat_chart(game, community) for community in charted_communities))
        ),
    )


@gm_required
def edit_chronicle_entry(request: Request, game: Game, pk: UUID | None = None) -> HttpResponse:
    new_entry = ChronicleEntry(icon="pencil", topic=chronicle.GM_ENTRY_TOPIC)
    row = (
        game.load_history_row_or_404(ChronicleEntry, pk=pk, topic=chronicle.GM_ENTRY_TOPIC)
        if pk
        else new_entry
    )
    return process_row_form(
        request,
        game,
        ChronicleEntryForm,
        row,
        success_url=build_campaign_url(game, "downtime:chronicle"),
        title="Chronicle entry",
    )


@member_required
@require_POST
def mark_news_read(request: Request, game: Game, revision: int) -> HttpResponse:
    """Mark the chronicle entries up to the campaign `revision` as read by the viewer."""
    if membership := game.member:
        membership.last_read_entry_number = min(revision, game.campaign.revision)
        membership.save(update_fields=["last_read_entry_number"])
    return redirect_to_url(request, game)


@require_member_access(DESTINY)
def show_outlook(request: Request, game: Game) -> HttpResponse:
    """Show the forecast of the next twelve months."""
    return render_page(request, game, "downtime/outlook.html", outlook=build_outlook(game))
