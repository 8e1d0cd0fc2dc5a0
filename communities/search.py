"""Searchable fields of communities and their parts."""

from campaigns.declarations.search_sources import (
    RowSource,
    SearchSource,
    build_detail_route,
    build_parent_route,
)
from communities.models import Area, Community, Feud, Modifier, Resident, Structure

COMMUNITY_ROUTE = build_parent_route("community", "communities:detail")

SEARCH_SOURCES: list[SearchSource] = [
    RowSource(
        Community,
        "castle",
        build_detail_route("communities:detail"),
        fields=("government", "overview", "combat"),
        gm_fields=("gm_notes", "intrusions"),
    ),
    RowSource(Resident, "users", COMMUNITY_ROUTE, fields=("role", "notes"), gm_fields=("gm_notes",)),
    RowSource(Structure, "building-2", COMMUNITY_ROUTE, fields=("note",)),
    RowSource(Area, "compass", COMMUNITY_ROUTE, fields=("notes",), gm_fields=("gm_notes",)),
    RowSource(Feud, "split", COMMUNITY_ROUTE, fields=("notes",)),
    RowSource(Modifier, "activity", COMMUNITY_ROUTE),
]
