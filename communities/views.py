"""Views that list, show and edit communities."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.access import gm_required as any_gm
from campaigns.web.access import require_gm_access, require_member_access
from campaigns.web.shortcuts import build_campaign_url, commit_and_redirect, process_row_form, render_page
from characters.services import roster
from characters.steppers import apply_steps
from communities.forms import PART_FORMS, AllegianceForm, CommunityForm, FoundingForm
from communities.models import Allegiance, Community, Fate, Standing
from communities.services import founding, places
from communities.services.allegiance import get_home_community
from communities.services.pools import adjust_pool
from communities.services.stats import compute_stat_block

member, gm = require_member_access(DESTINY), require_gm_access(DESTINY)


@member
def list_communities(request: Request, game: Game) -> HttpResponse:
    """Show the list of visible communities, or the detail page if there is only one."""
    communities = sorted(
        game.list_visible(Community), key=lambda community: community.standing != Standing.FOSTERED
    )
    if len(communities) == 1:
        return render_page(request, game, "communities/detail.html", community=communities[0], is_only=True)
    return render_page(
        request,
        game,
        "communities/region.html",
        communities=[(c, compute_stat_block(game, c)) for c in communities],
    )


@member
def show_community(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return render_page(
        request, game, "communities/detail.html", community=game.get_visible_or_404(Community, pk)
    )


@gm
def create_community(request: Request, game: Game) -> HttpResponse:
    success_url = build_campaign_url(game, "communities:region" if game.all(Community) else "campaigns:home")
    return process_row_form(request, game, FoundingForm, Community(), success_url=success_url)


@gm
def edit_community(request: Request, game: Game, pk: UUID) -> HttpResponse:
    success_url, region_url = (
        build_campaign_url(game, "communities:detail", pk),
        build_campaign_url(game, "communities:region"),
    )
    return process_row_form(
        request,
        game,
        CommunityForm,
        game.get_visible_or_404(Community, pk),
        success_url=success_url,
        after_removal=region_url,
    )


@gm
def edit_part(request: Request, game: Game, pk: UUID, kind: str, row_pk: UUID | None = None) -> HttpResponse:
    """Create or edit a structure, resident, modifier, feud or area, as selected by `kind`."""
    community = game.get_visible_or_404(Community, pk)
    if kind not in PART_FORMS:
        raise Http404
    form_class = PART_FORMS[kind]
    row = (
        game.get_visible_or_404(form_class._meta.model, row_pk)
        if row_pk
        else form_class._meta.model(community=community)
    )
    if row.community is not community:
        raise Http404
    return process_row_form(
        request, game, form_class, row, success_url=build_campaign_url(game, "communities:detail", pk)
    )


@gm
@require_POST
def adjust_community_pool(request: Request, game: Game, pk: UUID, pool: str, *, points: int) -> HttpResponse:
    """Change the remaining health or infrastructure from a − or + control."""
    if pool not in {"health", "infrastructure"}:
        raise Http404
    return apply_steps(
        request,
        game,
        points,
        lambda amount: adjust_pool(game, game.get_visible_or_404(Community, pk), pool, amount),
    )


@gm
@require_POST
def set_founding_requirement(request: Request, game: Game, pk: UUID, key: str) -> HttpResponse:
    """Mark one requirement of a base, such as housing, as met or unmet."""
    base, is_met = game.get_visible_or_404(Community, pk), request.POST.get("met") == "yes"
    if key not in founding.REQUIREMENTS:
        raise Http404
    setattr(base, key, is_met)
    return commit_and_redirect(
        request, game, f"{base} {'has' if is_met else 'lacks'} {founding.REQUIREMENTS[key].lower()}"
    )


@gm
@require_POST
def promote_base(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Turn a base into a community now, without waiting for its countdown."""
    base = game.get_visible_or_404(Community, pk)
    if not base.is_base:
        raise RuleViolationError(f"{base} is a community already.")
    if base.is_abandoned:
        raise RuleViolationError(f"{base} is abandoned. Revive it first.")
    founding.promote_base(game, base)
    return commit_and_redirect(request, game, f"{base} emerged")


@gm
@require_POST
def start_rebuilding(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Mark a displaced community as rebuilding, so that it recovers each day."""
    community = game.get_visible_or_404(Community, pk)
    if community.fate != Fate.DISPLACED:
        raise RuleViolationError(f"{community} is not displaced.")
    community.rebuilding = True
    return commit_and_redirect(request, game, f"{community} starts to rebuild")


@any_gm
@require_POST
def revive_community(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Clear a community's fate. Other rule sets post here, so Destiny is not required."""
    community = game.get_visible_or_404(Community, pk)
    places.revive_place(game, community)
    return commit_and_redirect(request, game, f"Revived {community}")


@gm
@require_POST
def make_satellite_independent(request: Request, game: Game, pk: UUID) -> HttpResponse:
    satellite = game.get_visible_or_404(Community, pk)
    if satellite.standing != Standing.SATELLITE:
        raise RuleViolationError(f"{satellite} is not a satellite.")
    founding.make_satellite_independent(game, satellite)
    return commit_and_redirect(request, game, f"{satellite} became independent")


@member
def edit_allegiance(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Edit which community the character `pk` works for."""
    character = roster.find_playable_character(game, pk)
    row = game.first(Allegiance, character=character)
    row = row or Allegiance(character=character, community=get_home_community(game, character))
    success_url, title = build_campaign_url(game, "characters:sheet", pk), f"{character}'s community"
    return process_row_form(
        request, game, AllegianceForm, row, success_url=success_url, removable=False, title=title
    )
