"""Searchable fields of layouts, districts and shapes."""

from campaigns.declarations.search_sources import RowSource, SearchSource, build_parent_route
from campaigns.persistence.game import Game
from maps.models import District, Layout, Shape
from maps.services import layouts

MAP_ROUTE = build_parent_route("community", "maps:map")


def _is_layout_visible(game: Game, row: District | Shape) -> bool:
    return game.can_see(layouts.get_layout(game, row.community))


SEARCH_SOURCES: list[SearchSource] = [
    RowSource(District, "map", MAP_ROUTE, fields=("notes",), is_visible=_is_layout_visible),
    RowSource(Shape, "map", MAP_ROUTE, is_visible=_is_layout_visible),
    RowSource(Layout, "map", MAP_ROUTE, fields=("notes",)),
]
