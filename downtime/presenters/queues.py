"""Builds the view models of task queues and of the task picker."""

from dataclasses import dataclass

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_count
from characters.models import Character
from characters.services import checks
from conflicts.services import hordes
from downtime.catalogue import get_task_kind, get_task_kinds
from downtime.models import Task
from downtime.rules.tasks.kinds import HORDE, Number, Pick, Purpose, TaskKind, format_type_with_article
from downtime.task_queue import choice_options, queue_commands
from downtime.task_queue.context import GameTaskContext
from downtime.task_queue.countdowns import can_upkeep_delay, get_payout_day
from downtime.task_queue.delegation import get_apprentice, get_proxy
from downtime.task_queue.handlers.base import get_task_handler
from downtime.task_queue.handlers.upkeep import get_dormancy_end_day
from downtime.task_queue.help_tasks import list_running_help_tasks
from downtime.task_queue.scheduler import (
    STARVED_MESSAGE,
    find_place_conflict,
    get_character_slot_count,
    get_queue,
    is_starved,
    needs_concurrency_permission,
)
from morale.models import Person

VARIABLE_TIME_LABEL = "Time varies"


@dataclass(frozen=True)
class TaskSummary:
    task: Task
    kind: TaskKind
    detail: str
    done: int
    needed: int
    needs_leave: bool
    blocked_message: str
    rests: bool
    proxy: Person | None
    # Days until it pays out if it is running, year-end days included.
    left: int
    can_be_delayed: bool


@dataclass(frozen=True)
class QueueSummary:
    character: Character
    running: list[TaskSummary]
    waiting: list[TaskSummary]
    free: int
    apprentice: Person | None


def build_task_summary(game: Game, task: Task) -> TaskSummary:
    """Return the view model of one task: its progress, days left and why it is blocked."""
    context = GameTaskContext(game, task)
    blocked_message, is_dormant = (
        _get_blocked_message(game, task),
        get_dormancy_end_day(game, task) is not None,
    )
    progress, proxy = get_task_handler(task).get_progress(game, task), get_proxy(game, task)
    return TaskSummary(
        task,
        context.kind,
        context.detail,
        *progress,
        needs_concurrency_permission(task),
        blocked_message,
        is_dormant,
        proxy,
        left=get_payout_day(game, progress[1] - progress[0]) - game.today,
        can_be_delayed=task.is_running and can_upkeep_delay(game, task),
    )


def _get_blocked_message(game: Game, task: Task) -> str:
    if (
        task.concurrency_refused
        and (other := find_place_conflict(game, task))
        and needs_concurrency_permission(task)
    ):
        return (
            f"The GM has refused both at once, so this waits until {get_task_kind(game, other).name} stops."
        )
    if task.blocked_reason == Task.BlockedReason.SLOTS_FULL and is_starved(game, task):
        return STARVED_MESSAGE
    return task.blocked_message


def build_queue_summary(game: Game, character: Character) -> QueueSummary:
    """Return the view model of a PC's running tasks, waiting tasks and free slots."""
    entries = [build_task_summary(game, task) for task in get_queue(game, character)]
    running = [summary for summary in entries if summary.task.takes_slot]
    waiting = [summary for summary in entries if not summary.task.takes_slot]
    free = get_character_slot_count(game, character) - sum(summary.proxy is None for summary in running)
    return QueueSummary(character, running, waiting, max(0, free), get_apprentice(game, character))


@dataclass(frozen=True)
class TaskOffer:
    """A task kind in the picker. `refusal` is why it cannot be queued, or None."""

    kind: TaskKind
    time: str
    chance: float | None
    refusal: str | None


def build_offer(game: Game, task: Task) -> TaskOffer:
    """Return the duration and the odds of `task`, and why it cannot be queued, if so."""
    context = GameTaskContext(game, task)
    check = context.build_check(helped=bool(list_running_help_tasks(game, task)), public=not game.is_gm)
    months = context.months
    return TaskOffer(
        context.kind,
        format_count(months, "month") if months else VARIABLE_TIME_LABEL,
        checks.compute_success_chance(game, task.character, check) if check else None,
        queue_commands.get_enqueue_violation(game, task),
    )


def list_offers(game: Game, character: Character) -> list[TaskOffer]:
    """Return an offer for every task kind."""
    return [_build_best_offer(game, character, kind) for kind in get_task_kinds(game).values()]


def _build_best_offer(game: Game, character: Character, kind: TaskKind) -> TaskOffer:
    """Return an offer for `kind` that is available if any of its options is."""
    pick = next((choice for choice in kind.choices if isinstance(choice, Pick) and not choice.empty), None)
    best_offer = build_offer(game, task := queue_commands.build_task(game, character, kind.key, {}))
    if pick and not (ineligibility_reason := GameTaskContext(game, task).get_ineligibility_reason()):
        best_offer = TaskOffer(kind, best_offer.time, None, ineligibility_reason or pick.no_options_message)
        for option in choice_options.list_options(game, character, pick.source):
            best_offer = build_offer(
                game, queue_commands.build_task(game, character, kind.key, {pick.name: option.key})
            )
            if best_offer.refusal is None:
                break
    elif best_offer.refusal and HORDE in kind.choices:
        drafts = (
            queue_commands.build_task(game, character, kind.key, {HORDE.name: str(horde.pk)})
            for horde in hordes.list_allied_hordes(game)
        )
        best_offer = next(
            (task_offer for draft in drafts if not (task_offer := build_offer(game, draft)).refusal),
            best_offer,
        )
    # Odds and durations that depend on a choice are hidden until it is made.
    is_choice_independent = pick is None and not any(isinstance(choice, Number) for choice in kind.choices)
    return (
        best_offer
        if is_choice_independent
        else TaskOffer(
            kind, VARIABLE_TIME_LABEL if callable(kind.months) else best_offer.time, None, best_offer.refusal
        )
    )


def group_available_offers(offers: list[TaskOffer], character: Character) -> dict[str, list[TaskOffer]]:
    """Group the available `offers` by heading: urgent kinds first, then those of the character's type."""
    type_heading, custom_heading = (
        f"Only for {format_type_with_article(character.type)}",
        "This campaign's own",
    )
    called_for, *others = Purpose
    groups: dict[str, list[TaskOffer]] = {
        heading: [] for heading in (called_for, type_heading, *others, custom_heading)
    }
    for task_offer in offers:
        if not task_offer.refusal:
            kind = task_offer.kind
            general_heading = custom_heading if kind.is_custom else kind.purpose
            groups[type_heading if kind.type else general_heading].append(task_offer)
    return {heading: group for heading, group in groups.items() if group}


def group_unavailable_offers(offers: list[TaskOffer], character: Character) -> dict[str, list[str]]:
    """Group the names of the unavailable `offers` by reason. Other character types' kinds come last."""
    names: dict[str, list[str]] = {}
    for task_offer in sorted(
        offers, key=lambda task_offer: task_offer.kind.type not in {None, character.type}
    ):
        if task_offer.refusal:
            names.setdefault(task_offer.refusal, []).append(task_offer.kind.name)
    return names
