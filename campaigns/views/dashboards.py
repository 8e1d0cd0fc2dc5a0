"""Views for the campaign list, the home pages, the public board and their event streams."""

from collections import Counter

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from accounts.access import AccessRule, Request, declare_access_rule, require_login
from accounts.views import render_invalid_link
from campaigns.forms.settings import NewCampaignForm
from campaigns.persistence.game import Game
from campaigns.realtime import board_cache, streams
from campaigns.rules.text_normalization import get_sort_key
from campaigns.services import memberships
from campaigns.web.access import member_required
from campaigns.web.shortcuts import get_post_data, render_page

SHARED_HEADERS = {"Cache-Control": "no-store", "Vary": "Accept-Encoding", "X-Robots-Tag": "noindex"}


@require_login
def list_campaigns(request: Request) -> HttpResponse:
    """List the user's campaigns. A valid POST creates a campaign and redirects to it."""
    form = NewCampaignForm(get_post_data(request))
    if form.is_valid():
        return redirect(memberships.create_campaign(gm=request.user, **form.cleaned_data).campaign)
    own_memberships = request.user.memberships.filter(campaign__deleted_at=None)
    sorted_memberships = sorted(
        own_memberships.select_related("campaign"),
        key=lambda member: (get_sort_key(member.campaign.name), member.campaign.slug),
    )
    # An imported copy has its original's name.
    duplicate_names = {
        name
        for name, count in Counter(membership.campaign.name for membership in sorted_memberships).items()
        if count > 1
    }
    return render(
        request,
        "campaigns/list.html",
        {"seats": sorted_memberships, "shared_names": duplicate_names, "form": form},
    )


@member_required
def show_home(request: Request, game: Game) -> HttpResponse:
    """Render the campaign's home page: the GM's dashboard, or else the player's."""
    return render_page(request, game, "campaigns/desk.html" if game.is_gm else "campaigns/home.html")


@member_required
def show_board(request: Request, game: Game) -> HttpResponse:
    """Render the board, the public view of the campaign, for a signed-in member."""
    return render_page(request, game, "campaigns/table.html", board=board_cache.render_board(game.campaign))


@member_required
@require_GET
def authorize_member_stream(request: Request, game: Game) -> HttpResponse:
    """Grant a member an event stream that announces each new revision of the campaign."""
    return streams.build_stream_grant(game.campaign.pk, str(game.member and game.member.pk))


@declare_access_rule(AccessRule.LINK)
def show_shared_page(request: HttpRequest, token: str) -> HttpResponse:
    """Serve the cached public board to anyone who has the share `token`."""
    if (cached_page := board_cache.get_shared_page(token)) is None:
        return render_invalid_link(request)
    if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        return HttpResponse(cached_page.gzipped, headers=SHARED_HEADERS | {"Content-Encoding": "gzip"})
    return HttpResponse(cached_page.html, headers=SHARED_HEADERS)


@declare_access_rule(AccessRule.LINK)
@require_GET
def authorize_shared_stream(request: HttpRequest, token: str) -> HttpResponse:
    """Grant the holder of the share `token` an event stream of the board's HTML."""
    if campaign := board_cache.find_shared_campaign(token):
        # A client that already has the current revision is not sent the board again.
        client_revision = campaign.revision if request.GET.get("shown") == str(campaign.revision) else -1
        return streams.build_stream_grant(
            campaign.pk, token, wants_board=True, client_revision=client_revision
        )
    raise Http404
