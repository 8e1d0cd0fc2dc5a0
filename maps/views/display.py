"""The map as members and holders of the shared link see it."""

from collections.abc import Callable
from uuid import UUID

from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_GET

from accounts.access import AccessRule, Request, declare_access_rule
from campaigns.models import DESTINY, Campaign
from campaigns.persistence.consistent_reads import read_with_retry
from campaigns.persistence.game import Game
from campaigns.realtime.board_cache import find_shared_campaign
from campaigns.web.access import require_member_access
from campaigns.web.shortcuts import build_campaign_url, render_page
from communities.models import Community
from maps.models import Layout, Picture
from maps.presenters.layouts import build_layout_context, build_map_page_context
from maps.services import layouts, pictures

member = require_member_access(DESTINY)


@member
def show_first_map(request: Request, game: Game) -> HttpResponse:
    """Show the first visible community's map, or a placeholder page if there is none."""
    if visible_layouts := layouts.list_visible_layouts(game):
        return _render_map_page(request, game, visible_layouts[0])
    return render_page(request, game, "maps/no_community.html")


@member
def show_community_map(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return _render_map_page(
        request, game, layouts.get_layout_or_404(game, game.get_visible_or_404(Community, pk))
    )


def _render_map_page(request: Request, game: Game, layout: Layout) -> HttpResponse:
    community = layout.community
    return render_page(
        request,
        game,
        "maps/map.html",
        picture_url=build_campaign_url(game, "maps:picture", community),
        # Hundreds of structures share this URL prefix, so it is reversed once.
        sites_url=build_campaign_url(game, "maps:site", community).removesuffix(f"{community.pk}/"),
        **build_map_page_context(game, layout, request.GET.get("selected", "")),
    )


@member
@require_GET
def serve_picture(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return _build_picture_response(request, game, pk)


@member
@require_GET
def show_board_map(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Return the HTML fragment of a community's map for the board, without secrets."""
    return _render_public_map(game.campaign, pk, build_campaign_url(game, "maps:picture", pk))


@declare_access_rule(AccessRule.LINK)
@require_GET
def show_shared_map(request: HttpRequest, token: str, pk: UUID) -> HttpResponse:
    """Return the public map fragment to a holder of the campaign's shared link `token`."""
    return _render_public_map(
        _find_shared_campaign(token), pk, reverse("shared_maps:picture", args=[token, pk])
    )


@declare_access_rule(AccessRule.LINK)
@require_GET
def serve_shared_picture(request: HttpRequest, token: str, pk: UUID) -> HttpResponse:
    return _read_public(_find_shared_campaign(token), lambda game: _build_picture_response(request, game, pk))


def _find_shared_campaign(token: str) -> Campaign:
    if (campaign := find_shared_campaign(token)) is None:
        raise Http404
    return campaign


def _read_public[T](campaign: Campaign, read: Callable[[Game], T]) -> T:
    """Call `read` on an anonymous viewer's `Game`. Raise Http404 if Destiny is disabled."""

    def read_if_enabled(game: Game) -> T:
        if not game.is_rule_set_enabled(DESTINY):
            raise Http404
        return read(game)

    return read_with_retry(campaign, None, read_if_enabled)


def _render_public_map(campaign: Campaign, pk: UUID, picture_url: str) -> HttpResponse:
    """Return the board's map fragment, which is cached by campaign revision."""

    def render_map(game: Game) -> str:
        layout = layouts.get_layout_or_404(game, game.get_visible_or_404(Community, pk))
        context = {"game": game, "picture_url": picture_url, **build_layout_context(game, layout)}
        return render_to_string("maps/public.html", context)

    cache_key = f"map:{picture_url}:{campaign.revision}"
    html = caches["pages"].get_or_set(cache_key, lambda: _read_public(campaign, render_map), 600)
    return HttpResponse(html, headers={"Cache-Control": "no-store"})


def _build_picture_response(request: HttpRequest, game: Game, pk: UUID) -> HttpResponse:
    """Return the layout's picture. `no-cache` makes a browser revalidate its access on every use."""
    layout = layouts.get_layout_or_404(game, game.get_visible_or_404(Community, pk))
    if not (layout.is_mapped or game.is_gm):
        raise Http404
    headers = {"Cache-Control": "private, no-cache", "ETag": f'"{layout.picture_id}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return HttpResponse(status=304, headers=headers)
    stored_picture = get_object_or_404(Picture, campaign=game.campaign, pk=layout.picture_id)
    return HttpResponse(bytes(stored_picture.data), content_type=pictures.CONTENT_TYPE, headers=headers)
