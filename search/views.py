"""The search page and its query form."""

from typing import Any

from django import forms
from django.http import HttpResponse

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.rules.text_normalization import fold_text
from campaigns.web.access import member_required
from campaigns.web.shortcuts import render_page
from search.query import MAX_HITS, MAX_QUERY_LENGTH, CampaignSearch


class SearchForm(forms.Form):
    q = forms.CharField(
        max_length=MAX_QUERY_LENGTH, required=False, widget=forms.SearchInput({"autofocus": True})
    )


@member_required
def search_campaign(request: Request, game: Game) -> HttpResponse:
    """Render the search form, and the rows, chronicle entries and logs that match `q`."""
    form = SearchForm(request.GET)
    results: dict[str, Any] = {}
    if form.is_valid() and fold_text(query := form.cleaned_data["q"]).strip():
        search = CampaignSearch(game, query)
        hits = search.search_rows()
        results = {
            "query": query,
            "hits": hits[:MAX_HITS],
            "count": len(hits),
            "lines": search.search_chronicle(),
            "log_hits": search.search_logs(),
        }
    return render_page(request, game, "search/search.html", form=form, most=MAX_HITS, **results)
