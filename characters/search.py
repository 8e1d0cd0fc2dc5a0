"""Searchable fields of characters, their belongings and their rolls."""

from campaigns.declarations.search_sources import (
    ANY_RULE_SET,
    LogSource,
    RowSource,
    SearchSource,
    build_detail_route,
    build_parent_route,
)
from characters.models import Ability, Character, CheckRoll, Follower, Holding, Item, KnownPlan, Skill

SHEET_ROUTE = build_parent_route("character", "characters:sheet")

SEARCH_SOURCES: list[SearchSource] = [
    RowSource(
        Character,
        "user",
        build_detail_route("characters:sheet"),
        fields=("descriptor", "focus", "notes"),
        gm_fields=("gm_notes",),
        rule_set=ANY_RULE_SET,
    ),
    RowSource(Holding, "gem", build_parent_route("holder", "characters:sheet"), get_kind=lambda row: "stock"),
    RowSource(Follower, "users", SHEET_ROUTE, fields=("modifications",), rule_set=ANY_RULE_SET),
    RowSource(Item, "package", SHEET_ROUTE, fields=("notes",), rule_set=ANY_RULE_SET),
    RowSource(Ability, "sparkles", SHEET_ROUTE, fields=("notes",), rule_set=ANY_RULE_SET),
    RowSource(Skill, "graduation-cap", SHEET_ROUTE, rule_set=ANY_RULE_SET),
    RowSource(KnownPlan, "lightbulb", SHEET_ROUTE),
    LogSource(
        CheckRoll,
        "dices",
        build_parent_route("character_id", "characters:rolls"),
        fields=("text",),
        rule_set=ANY_RULE_SET,
        is_visible=lambda game, row: game.get(Character, row.character_id) is not None,
        get_kind=lambda row: "roll",
    ),
]
