"""The Markdown chronicle and the printable community sheet. Both omit secrets unless a GM requests them."""

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_GET

from accounts.access import Request
from archive.handouts.chronicle import render_chronicle_markdown
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.web.access import member_required, require_member_access
from campaigns.web.downloads import build_download_response, get_file_stem
from campaigns.web.shortcuts import build_campaign_url, render_page
from characters.rules.iotum import MATERIAL_NAMES
from characters.services import stock
from communities.models import Area, Community, Resident, Structure
from communities.presenters.stat_block import build_stat_block_context
from crafting.services import supplies
from maps.presenters import compass
from maps.presenters.chart import MapChart
from maps.services import layouts

MODELS_BY_HEADING = {"Built": Structure, "Residents": Resident, "Areas of interest": Area}


def _get_viewer_game(game: Game, *, include_secrets: bool) -> Game:
    """Return `game` if `include_secrets`, or else the same campaign as an anonymous viewer sees it."""
    return game if include_secrets else Game(game.campaign)


@member_required
@require_GET
def download_chronicle(request: Request, game: Game) -> HttpResponse:
    viewer_game = _get_viewer_game(game, include_secrets="secrets" in request.GET)
    file_name = f"{get_file_stem(game.campaign)}-chronicle{'-with-secrets' * viewer_game.is_gm}.md"
    return build_download_response(
        render_chronicle_markdown(viewer_game), file_name, "text/markdown; charset=utf-8"
    )


@require_member_access(DESTINY)
@require_GET
def show_community_sheet(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Render a community's printable sheet: its stat block, contents, stock and map."""
    viewer_game = _get_viewer_game(
        game, include_secrets="secrets" in request.GET or game.get_visible_or_404(Community, pk).secret
    )
    community = viewer_game.get_visible_or_404(Community, pk)
    layout = layouts.get_layout(viewer_game, community)
    has_map = viewer_game.can_see(layout) and layouts.has_content(viewer_game, layout)
    units_by_material = (
        stock.get_stock(viewer_game, community)
        if community in supplies.list_visible_holders(viewer_game)
        else {}
    )
    return render_page(
        request,
        game,
        "archive/handouts/community_sheet.html",
        with_secrets=viewer_game.is_gm,
        **build_stat_block_context(viewer_game, community),
        lists={
            title: viewer_game.list_visible(model, community=community)
            for title, model in MODELS_BY_HEADING.items()
        },
        stock={MATERIAL_NAMES[key]: units for key, units in units_by_material.items() if units},
        layout=layout if has_map else None,
        chart=MapChart(viewer_game, layout),
        compass=compass.build_compass(viewer_game, community),
        picture_url=build_campaign_url(game, "maps:picture", community),
    )
