"""Presents a community's layout on the map page, the board and the shared link."""

from typing import Any

from campaigns.persistence.game import Game
from communities.models import Structure
from maps.models import Layout
from maps.presenters.chart import MapChart
from maps.presenters.compass import build_compass
from maps.services import layouts, sites

DRAWING_TOOL_ICONS = {"wall": "castle", "road": "footprints", "river": "waves", "area": "tent"}


def list_nonempty_layouts(game: Game) -> list[Layout]:
    return [layout for layout in layouts.list_visible_layouts(game) if layouts.has_content(game, layout)]


def build_layout_context(game: Game, layout: Layout) -> dict[str, Any]:
    """Return the context that draws `layout`, as a scale map and as districts."""
    compass = build_compass(game, layout.community)
    return {"layout": layout, "chart": MapChart(game, layout), "compass": compass}


def build_map_page_context(game: Game, layout: Layout, selected_key: str) -> dict[str, Any]:
    """Return the map page's context. `selected_key` is a structure's or shape's primary key, or ""."""
    context = build_layout_context(game, layout)
    chart: MapChart = context["chart"]
    placed_serials = {marker.structure.serial for marker in chart.markers}
    structures = game.list_visible(Structure, community=layout.community)
    return context | {
        "community": layout.community,
        "layouts": layouts.list_visible_layouts(game),
        "may_draw": layouts.may_edit_layout(game, layout),
        "tools": DRAWING_TOOL_ICONS,
        "unplaced": [structure for structure in structures if structure.serial not in placed_serials],
        **_build_selection_context(game, chart, selected_key),
    }


def _build_selection_context(game: Game, chart: MapChart, key: str) -> dict[str, Any]:
    """Return the marker or outline whose row has `key`, and a marker's exempt partners."""
    if not key:
        return {"selected": None}
    for marker in chart.markers:
        if str(marker.structure.pk) == key:
            exempt = sites.list_exemptions(game, marker.structure)
            partners = [row.second if row.first is marker.structure else row.first for row in exempt]
            return {"selected": marker, "partners": partners}
    return {"selected": next((outline for outline in chart.outlines if str(outline.shape.pk) == key), None)}
