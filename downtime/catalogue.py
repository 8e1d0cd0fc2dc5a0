"""Looks up a campaign's task and event kinds, both built-in and custom."""

from campaigns.persistence.game import Game
from downtime.models import CustomEvent, CustomTask, Event, Task
from downtime.rules import house_rules
from downtime.rules.events import build_event_kinds
from downtime.rules.events.kinds import EventKind, Stage
from downtime.rules.tasks import TASK_KINDS
from downtime.rules.tasks.kinds import TaskKind


def get_task_kinds(game: Game) -> dict[str, TaskKind]:
    return TASK_KINDS | {custom_kind.key: custom_kind.kind for custom_kind in game.all(CustomTask)}


def get_task_kind(game: Game, task: Task) -> TaskKind:
    if kind := TASK_KINDS.get(task.kind):
        return kind
    return {custom_kind.key: custom_kind for custom_kind in game.all(CustomTask)}[task.kind].kind


def get_event_kinds(game: Game) -> dict[str, EventKind]:
    return build_event_kinds(house_rules.get_event_amounts(game.get_rule_value)) | {
        custom_kind.key: custom_kind.kind for custom_kind in game.all(CustomEvent)
    }


def get_event_kind(game: Game, event: Event) -> EventKind:
    return (
        build_event_kinds(house_rules.get_event_amounts(game.get_rule_value)).get(event.kind)
        or get_event_kinds(game)[event.kind]
    )


def get_event_stage(game: Game, event: Event) -> Stage:
    """Return the current stage of `event` or, for a draft, the stage that it would open in."""
    kind = get_event_kind(game, event)
    return kind.get_stage(kind.get_cause(event.cause).stage if event.draft else event.stage)


def format_event_qualifier(game: Game, event: Event) -> str:
    """Return text that distinguishes `event` from other open events of the same name, or "".

    Secret events are not counted for a public one, so the text does not reveal them.
    """
    same_name_events = game.where(Event, community=event.community, name=event.name, draft=False)
    duplicates = [other for other in same_name_events if event.is_secret or not other.is_secret]
    if event.draft or len(duplicates) < 2:
        return ""
    parts = [] if event.start_day is None else [f"since {game.calendar.format_date(event.start_day)}"]
    if not parts or sum(other.start_day == event.start_day for other in duplicates) > 1:
        parts.insert(0, f"{duplicates.index(event) + 1} of {len(duplicates)}")
    return ", ".join(parts)


def format_event_name(game: Game, event: Event) -> str:
    return f"{event} ({qualifier})" if (qualifier := format_event_qualifier(game, event)) else event.name
