"""Searchable fields of projects, automatons, plans and common stock."""

from collections.abc import Iterator

from campaigns.declarations.search_sources import (
    DocumentSource,
    LogSource,
    RowSource,
    SearchDocument,
    SearchSource,
    build_detail_route,
    build_parent_route,
)
from campaigns.persistence.game import Game
from communities.models import CommonHolding
from crafting.models import Automaton, Project, ProjectNote
from crafting.services import plans, supplies


def _is_common_stock_visible(game: Game, row: CommonHolding) -> bool:
    return row.holder in supplies.list_visible_holders(game)


def _iter_plan_documents(game: Game) -> Iterator[SearchDocument]:
    """Yield the library's plans. They include the starter plans, which are not rows."""
    for plan in plans.list_visible_plans(game):
        yield SearchDocument(
            title=plan.name,
            kind=f"level {plan.level} plan",
            icon="lightbulb",
            route=("crafting:planner", plan.key),
            texts={"about": plan.about},
            secret=plan.secret,
        )


SEARCH_SOURCES: list[SearchSource] = [
    RowSource(Project, "hammer", build_detail_route("crafting:project"), fields=("about",)),
    RowSource(Automaton, "bot", build_parent_route("character", "characters:sheet"), fields=("notes",)),
    # Declared here because this app decides whose stock a viewer may see.
    RowSource(
        CommonHolding,
        "gem",
        build_parent_route("holder", "communities:detail"),
        is_visible=_is_common_stock_visible,
        get_kind=lambda row: "stock",
    ),
    DocumentSource(_iter_plan_documents),
    LogSource(
        ProjectNote,
        "hammer",
        build_parent_route("project_id", "crafting:project"),
        fields=("title", "text"),
        get_kind=lambda row: "project log",
        get_title=lambda game, row: row.title,
    ),
]
