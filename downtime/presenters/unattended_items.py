"""Lists the unresolved events, pending decisions and idle PCs that a GM should see before an advance."""

from collections.abc import Iterator

from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_count, format_list
from characters.models import Character
from communities.models import Community
from communities.presenters.stat_block import list_growth_blockers
from downtime.catalogue import format_event_name, get_event_stage
from downtime.models import Event, Scene, Task
from downtime.rules.events.kinds import Nature
from downtime.task_queue.scheduler import needs_gm_decision

MAX_LISTED_NAMES = 6


def list_idle_characters(game: Game) -> list[Character]:
    """Return the characters who have no running or interrupted task."""
    if not game.is_rule_set_enabled(DESTINY):
        return []
    busy_ids = {task.character_id for task in game.all(Task) if task.takes_slot}
    return [character for character in game.all(Character) if character.pk not in busy_ids]


def iter_unattended_notes(game: Game) -> Iterator[str]:
    """Yield reminders of open needs, drafts, pending GM decisions and idle PCs."""
    if not game.is_rule_set_enabled(DESTINY):
        return
    open_events = game.where(Event, draft=False)
    if needs := [event for event in open_events if get_event_stage(game, event).nature is Nature.NEED]:
        names = [f"{format_event_name(game, event)} in {event.community}" for event in needs]
        yield f"Unresolved: {_format_truncated_list(names)}."
        if stunted := [c.name for c in game.where(Community, is_base=False) if list_growth_blockers(game, c)]:
            yield f"Population does not grow in {_format_truncated_list(stunted)} while a need is open."
    if drafts := game.where(Event, draft=True):
        yield f"Not accepted, so without effect: {_format_truncated_list([draft.name for draft in drafts])}."
    pending_counts = {
        "scene": len(game.all(Scene)),
        "request": sum(needs_gm_decision(task) for task in game.all(Task)),
    }
    if pending := [format_count(count, noun) for noun, count in pending_counts.items() if count]:
        yield f"Waiting for you: {format_list(pending)}."
    if characters := list_idle_characters(game):
        yield f"Nothing running for {_format_truncated_list([character.name for character in characters])}."


def _format_truncated_list(names: list[str]) -> str:
    extra_count = len(names) - MAX_LISTED_NAMES
    return format_list([*names[:MAX_LISTED_NAMES], f"{extra_count} more"] if extra_count > 1 else names)
