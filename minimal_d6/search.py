"""Searchable fields of fight logs."""

from campaigns.declarations.search_sources import LogSource, SearchSource, build_parent_route
from minimal_d6.models import MINIMAL_D6, FightLogEntry

SEARCH_SOURCES: list[SearchSource] = [
    LogSource(
        FightLogEntry,
        "swords",
        build_parent_route("fight", "minimal_d6:log"),
        fields=("text",),
        rule_set=MINIMAL_D6,
        get_kind=lambda row: "fight",
    ),
]
