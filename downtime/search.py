"""Searchable fields of events, tasks, festivals, treaties and bonds."""

from campaigns.declarations.search_sources import (
    RowSource,
    SearchSource,
    build_list_route,
    build_parent_route,
)
from campaigns.persistence.game import Game
from downtime.models import Bond, Event, Festival, Task, Treaty
from downtime.task_queue.context import GameTaskContext


def _format_task_title(game: Game, task: Task) -> str:
    """Return the task's title as the queue pages show it."""
    context = GameTaskContext(game, task)
    return ": ".join(filter(None, [f"{task.character}’s {context.kind.name}", context.detail]))


SEARCH_SOURCES: list[SearchSource] = [
    RowSource(Event, "flag", build_list_route("downtime:events"), fields=("story",), gm_fields=("gm_notes",)),
    RowSource(Task, "hourglass", build_list_route("downtime:tasks"), get_title=_format_task_title),
    RowSource(Festival, "party-popper", build_list_route("downtime:events")),
    RowSource(Treaty, "handshake", build_parent_route("community", "communities:detail")),
    RowSource(Bond, "heart-handshake", build_parent_route("character", "characters:sheet")),
]
