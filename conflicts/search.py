"""Searchable fields of conflicts, threats and reports."""

from campaigns.declarations.search_sources import (
    LogSource,
    RowSource,
    SearchSource,
    build_detail_route,
    build_list_route,
    build_parent_route,
)
from conflicts.models import Conflict, Report, Threat

SEARCH_SOURCES: list[SearchSource] = [
    RowSource(Conflict, "swords", build_detail_route("conflicts:detail"), gm_fields=("gm_notes",)),
    RowSource(
        Threat, "skull", build_list_route("conflicts:bestiary"), fields=("notes",), gm_fields=("gm_notes",)
    ),
    LogSource(
        Report,
        "swords",
        build_parent_route("conflict_id", "conflicts:detail"),
        fields=("name", "result", "log"),
        gm_fields=("gm_result", "gm_log"),
        get_kind=lambda row: "closed conflict",
    ),
]
