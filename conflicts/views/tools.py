"""The rank comparison page and the what-if page."""

from uuid import UUID

from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import build_campaign_url, commit_and_redirect, render_page
from communities.services.allegiance import list_fostered_communities
from conflicts.forms import what_if
from conflicts.forms.comparison import ComparisonForm
from conflicts.forms.conflict import SubjectChoices
from conflicts.models import ALLIES, Conflict
from conflicts.presenters import force_specs, forecast
from conflicts.rules.force_spec import ForceSpec
from conflicts.rules.winning_changes import MAX_HELPERS
from conflicts.services import character_actions, commands, comparison
from conflicts.views.access import gm, member


@gm
def compare_ranks(request: Request, game: Game) -> HttpResponse:
    """Show the comparison in the query string. A POST records its verdict in the chronicle."""
    form = ComparisonForm(request.GET or None, game=game)
    rank_comparison = form.build_comparison() if form.is_valid() else None
    if rank_comparison and request.method == "POST":
        actor_wins = {"actor": True, "opponent": False}.get(request.POST.get("winner", ""))
        verdict = comparison.record_verdict(game, rank_comparison, actor_wins=actor_wins)
        return commit_and_redirect(
            request, game, verdict, success_url=build_campaign_url(game, "conflicts:index")
        )
    return render_page(request, game, "conflicts/compare.html", form=form, comparison=rank_comparison)


def _build_initial_query(game: Game, specs: list[ForceSpec]) -> QueryDict:
    """Build the what-if query string for `specs`, adding default forces until there are two."""
    query = QueryDict(mutable=True)
    query["hands"] = str(min(len(character_actions.list_participating_pcs(game)), MAX_HELPERS))
    for spec in specs:
        what_if.add_force_spec(query, spec)
    while len(what_if.list_spec_indexes(query)) < 2:
        what_if.add_force_spec(query, what_if.build_default_spec(query))
    return query


def _redirect_to_what_if(game: Game, query: QueryDict) -> HttpResponse:
    return redirect(f"{build_campaign_url(game, 'conflicts:what_if')}?{query.urlencode()}")


@member
def show_what_if(request: Request, game: Game) -> HttpResponse:
    """Forecast the hypothetical battle in the query string, without saving anything."""
    subjects = SubjectChoices(game, commands.list_eligible_subjects(game))
    home_communities = [
        community for community in list_fostered_communities(game) if str(community.pk) in subjects.by_key
    ][:1]
    query = request.GET.copy() or _build_initial_query(
        game, [force_specs.build_subject_spec(game, community) for community in home_communities]
    )
    if "add" in query:
        subjects.reject_foreign_keys([key := query.get("known", "")])
        subject = subjects.by_key.get(key)
        what_if.add_force_spec(
            query,
            force_specs.build_subject_spec(game, subject) if subject else what_if.build_default_spec(query),
        )
    what_if.remove_force_spec(query, query.get("remove", "none"))
    what_if_forms = what_if.WhatIfForms(game, query)
    battle = what_if_forms.build_battle()
    forecast_view = battle and forecast.build_battle_forecast(
        game, battle, str(ALLIES), helper_count=what_if_forms.helper_count_form.cleaned_data["hands"]
    )
    return render_page(
        request,
        game,
        "conflicts/what_if.html",
        what_if=what_if_forms,
        forecast_view=forecast_view,
        subject_choices=subjects.choices,
    )


@member
def open_conflict_in_what_if(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Redirect to the what-if page, prefilled with the conflict's standing forces."""
    conflict = game.get_visible_or_404(Conflict, pk)
    if not forecast.can_see_forecast(game, conflict):
        raise Http404
    return _redirect_to_what_if(
        game, _build_initial_query(game, force_specs.build_conflict_specs(game, conflict))
    )
