"""Commands that change a PC's task queue. Each returns the summary for its ledger entry."""

from typing import Any
from uuid import UUID

from django.http import Http404

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list
from characters.models import Character
from communities.services.allegiance import get_home_community
from downtime.catalogue import get_task_kind, get_task_kinds
from downtime.models import PayoutRecord, Scene, Task
from downtime.rules import house_rules
from downtime.task_queue.context import GameTaskContext
from downtime.task_queue.delegation import get_apprentice
from downtime.task_queue.handlers.base import get_task_handler
from downtime.task_queue.scheduler import get_character_slot_count, get_queue, needs_concurrency_permission

MAX_QUEUED_TASKS = 12
State = Task.State


def build_task(game: Game, character: Character, kind: str, choices: dict[str, Any]) -> Task:
    """Return a task that has not been added to the game."""
    return Task(
        character=character, kind=kind, choices=choices, community=get_home_community(game, character)
    )


def _count_towards_limit(game: Game, task: Task) -> int:
    """Count the queued tasks that share a length limit with `task`.

    Each bond and treaty has a separate limit, so a long queue never prevents upkeep, or the reverse.
    """
    queue = get_queue(game, task.character)
    if get_task_kind(game, task).is_upkeep:
        return sum(other.kind == task.kind and other.choices == task.choices for other in queue)
    return sum(not get_task_kind(game, other).is_upkeep for other in queue)


def validate_new_task(game: Game, task: Task) -> None:
    """Raise RuleViolationError if `task` cannot be queued."""
    if (task_count := _count_towards_limit(game, task)) >= MAX_QUEUED_TASKS:
        slot_count = format_count(get_character_slot_count(game, task.character), "slot")
        usage = f"{task.character} has {task_count} tasks for {slot_count}"
        raise RuleViolationError(f"{usage}, which is as many as a queue holds.", code="queue_full")
    context = GameTaskContext(game, task)
    if reason := context.get_ineligibility_reason():
        raise RuleViolationError(reason, code="ineligible")
    if context.is_selection_missing(optional=True):
        raise RuleViolationError("What that task was for is gone.", code="selection_missing")
    if reason := context.get_limit_violation():
        raise RuleViolationError(reason, code="limit_reached")
    if reason := get_task_handler(task).get_enqueue_violation(game, task):
        raise RuleViolationError(reason, code="no_benefit")


def get_enqueue_violation(game: Game, task: Task) -> str | None:
    """Return why `task` cannot be queued, or None."""
    try:
        validate_new_task(game, task)
    except RuleViolationError as error:
        return str(error)
    return None


def needs_approval(game: Game) -> bool:
    """Return whether the tasks that the viewer queues must be approved by a GM."""
    return bool(game.get_rule_value(house_rules.APPROVAL)) and not game.is_gm


def enqueue_task(
    game: Game,
    character: UUID | str,
    kind: str,
    choices: dict[str, Any] | None = None,
    *,
    repeat: bool = False,
    proposed: bool = False,
) -> str:
    """Add a task to the end of the PC's queue.

    `choices` is not validated here: use TaskForm for user input.
    """
    pc = game.get_visible_or_404(Character, character)
    if kind not in get_task_kinds(game):
        raise Http404
    task = build_task(game, pc, kind, choices or {})
    validate_new_task(game, task)
    task.position = max((other.position for other in game.where(Task, character=pc)), default=0) + 1
    task.repeat, task.state = repeat, State.PROPOSED if proposed else State.QUEUED
    get_task_handler(task).handle_enqueue(game, game.add(task))
    return f"{pc} {'asked for' if proposed else 'queued'} {get_task_kind(game, task).name}"


def _format_task_name(game: Game, task: Task) -> str:
    return f"{task.character}'s {get_task_kind(game, task).name}"


def cancel_task(game: Game, task: UUID | str) -> str:
    row = game.get_visible_or_404(Task, task)
    summary = f"Cancelled {_format_task_name(game, row)}"
    get_task_handler(row).handle_cancellation(game, row)
    game.remove(row)
    return summary


def set_repeat(game: Game, task: UUID | str, *, repeat: bool) -> str:
    row = game.get_visible_or_404(Task, task)
    row.repeat = repeat
    return f"{_format_task_name(game, row)} {'repeats' if repeat else 'no longer repeats'}"


def move_to_front(game: Game, task: UUID | str) -> str:
    """Move the task ahead of all the other waiting tasks of its PC."""
    row = game.get_visible_or_404(Task, task)
    queue = sorted(get_queue(game, row.character), key=lambda other: (not other.takes_slot, other is not row))
    for position, other in enumerate(queue, 1):
        other.position = position
    return f"{_format_task_name(game, row)} is up next"


def set_task_aside(game: Game, task: UUID | str) -> str:
    """Move the task to the end of its queue, keeping its progress."""
    row = game.get_visible_or_404(Task, task)
    row.position = get_queue(game, row.character)[-1].position + 1
    row.state = State.QUEUED if row.is_running else row.state
    return f"Set {_format_task_name(game, row)} aside"


def delegate_task(game: Game, task: UUID | str, *, to_apprentice: bool) -> str:
    """Assign the task to the apprentice, or back to the PC. It keeps its progress, and waits for a slot."""
    row = game.get_visible_or_404(Task, task)
    kind, apprentice = get_task_kind(game, row), get_apprentice(game, row.character)
    if to_apprentice and apprentice is None:
        raise RuleViolationError(f"{row.character} has no apprentice.")
    if to_apprentice and kind.in_person:
        raise RuleViolationError(f"{kind.name} is something that {row.character} must do in person.")
    row.proxy = apprentice if to_apprentice else None
    row.state = State.QUEUED if row.is_running else row.state
    return f"{row.proxy or row.character} takes over {kind.name}"


def approve_task(game: Game, task: UUID | str) -> str:
    row = game.get_visible_or_404(Task, task)
    row.state = State.QUEUED if row.state == State.PROPOSED else row.state
    return f"Approved {_format_task_name(game, row)}"


def allow_concurrent_run(game: Game, task: UUID | str) -> str:
    """Allow the task to run at the same time as a task in another place."""
    row = game.get_visible_or_404(Task, task)
    row.allow_concurrent = True
    return f"{_format_task_name(game, row)} may run beside a task elsewhere"


def refuse_concurrent_run(game: Game, task: UUID | str) -> str:
    """Deny the request to run beside a task in another place. The task stays queued until that one stops."""
    row = game.get_visible_or_404(Task, task)
    if not needs_concurrency_permission(row):
        raise RuleViolationError(f"{_format_task_name(game, row)} no longer needs your leave.")
    row.concurrency_refused = True
    return f"{_format_task_name(game, row)} must wait for the task elsewhere"


def interrupt_task(game: Game, task: UUID | str) -> str:
    """Pause a running task, which keeps its slot, and add a scene for the GM to play."""
    row = game.get_visible_or_404(Task, task)
    if not row.is_running:
        raise RuleViolationError(f"{_format_task_name(game, row)} is not running.")
    row.state = State.INTERRUPTED
    game.add(
        Scene(text=f"Called away from {get_task_kind(game, row).name}.", character=row.character, task=row)
    )
    return f"Interrupted {_format_task_name(game, row)}"


def mark_session_played(game: Game) -> str:
    """Record a played session: reset the limit on Focus on an Ability, and resume interrupted tasks."""
    payout_records, scenes = game.where(PayoutRecord, expires=None), game.all(Scene)
    changes = []
    if reset_names := format_list(dict.fromkeys(record.character.name for record in payout_records)):
        changes.append(f"{reset_names} can Focus on an Ability again")
    if closed_count := sum(not scene.parley for scene in scenes):
        changes.append(f"{format_count(closed_count, 'scene')} left the desk")
    if resumed_names := format_list(
        dict.fromkeys(_format_task_name(game, scene.task) for scene in scenes if scene.task)
    ):
        changes.append(f"{resumed_names} can go on")
    for record in payout_records:
        game.remove(record)
    for scene in scenes:
        # A parley scene is kept until the GM enters its result.
        scene.task = None
        if not scene.parley:
            game.remove(scene)
    no_change_text = "nothing changes, as no task is interrupted and nobody has used Focus on an Ability"
    return f"Played a session: {'; '.join(changes) or no_change_text}"
