"""Searchable fields of settlements, their parts and visit logs."""

from campaigns.declarations.search_sources import (
    LogSource,
    RowSource,
    SearchSource,
    build_detail_route,
    build_parent_route,
)
from settlements.models import SETTLEMENTS, District, Location, Settlement, Trouble, VisitLogEntry

SETTLEMENT_ROUTE = build_parent_route("settlement", "settlements:detail")

SEARCH_SOURCES: list[SearchSource] = [
    RowSource(
        Settlement,
        "store",
        build_detail_route("settlements:detail"),
        fields=("shift", "notes"),
        gm_fields=("gm_notes",),
        rule_set=SETTLEMENTS,
    ),
    RowSource(District, "map-pin", SETTLEMENT_ROUTE, fields=("text",), rule_set=SETTLEMENTS),
    RowSource(Location, "map-pin", SETTLEMENT_ROUTE, fields=("text",), rule_set=SETTLEMENTS),
    RowSource(Trouble, "map-pin", SETTLEMENT_ROUTE, fields=("text",), rule_set=SETTLEMENTS),
    LogSource(
        VisitLogEntry,
        "map-pin",
        build_parent_route("visit", "settlements:visit_log"),
        fields=("action", "found", "effect"),
        rule_set=SETTLEMENTS,
        get_kind=lambda row: " · ".join(filter(None, ["visit", row.settlement_name])),
    ),
]
