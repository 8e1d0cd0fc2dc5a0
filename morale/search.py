"""Searchable fields of morale groups and their members."""

from campaigns.declarations.search_sources import RowSource, SearchSource, build_detail_route
from morale import RULE_SET
from morale.models import Group, Person

SEARCH_SOURCES: list[SearchSource] = [
    RowSource(Group, "flame", build_detail_route("morale:group"), gm_fields=("gm_notes",), rule_set=RULE_SET),
    RowSource(
        Person,
        "user",
        build_detail_route("morale:person"),
        fields=("profession", "background"),
        gm_fields=("gm_notes",),
        rule_set=RULE_SET,
        get_kind=lambda person: "morale sheet" if person.character_id else "NPC",
    ),
]
