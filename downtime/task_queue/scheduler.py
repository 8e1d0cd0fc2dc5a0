"""Decides which queued tasks run, given slots, places and each task's blockers."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from campaigns.models import GameRow, Tone
from campaigns.persistence.game import Game
from characters.models import Character
from communities.models import Community
from communities.rules.stats import Bonus
from communities.services.allegiance import get_home_community
from downtime.catalogue import get_task_kind
from downtime.models import Scene, Task
from downtime.rules import house_rules
from downtime.rules.tasks import TASK_KINDS
from downtime.rules.tasks.kinds import Place
from downtime.task_queue.context import BeneficiaryCache, GameTaskContext
from downtime.task_queue.delegation import PROXY_SLOTS, get_proxy
from downtime.task_queue.handlers.base import get_task_handler
from downtime.task_queue.help_tasks import get_helped_task

State = Task.State
Reason = Task.BlockedReason
# One task starting can let another start, such as its helper's.
MAX_SCHEDULING_PASSES = 4
STARVED_MESSAGE = "Every slot holds a task that repeats, so this waits until one stops or is set aside."


class Blocker(NamedTuple):
    """Why a task cannot run. `message` is empty if it only waits for its turn."""

    reason: Reason
    message: str = ""


SECRET_TARGET = Blocker(Reason.SECRET_TARGET, "What it is for is out of reach for now.")


def get_queue(game: Game, character: Character) -> list[Task]:
    """Return all the tasks of `character`, in queue order."""
    return sorted(game.where(Task, character=character), key=attrgetter("position", "serial"))


def get_character_slot_count(game: Game, character: Character) -> int:
    return house_rules.get_slot_count(character.tier, game.get_rule_value)


def list_slot_holders(game: Game, task: Task) -> list[Task]:
    """Return the tasks in the slots of whoever does `task`: its PC or the PC's apprentice."""
    proxy = get_proxy(game, task)
    return [
        other
        for other in get_queue(game, task.character)
        if other.takes_slot and get_proxy(game, other) is proxy
    ]


def get_slot_count(game: Game, task: Task) -> int:
    """Return the number of task slots of whoever does `task`: its PC or the apprentice."""
    return PROXY_SLOTS if get_proxy(game, task) else get_character_slot_count(game, task.character)


def get_task_place(game: Game, task: Task) -> Place:
    """Return where `task` is done. A help task has the place of the task that it helps."""
    main_task = get_helped_task(game, task) or task
    return get_task_handler(main_task).get_place(game, main_task)


def find_place_conflict(game: Game, task: Task) -> Task | None:
    """Return a task of the same worker in another place that blocks `task` without GM permission, or None."""
    place = get_task_place(game, task)
    for other in list_slot_holders(game, task):
        is_allowed = task.allow_concurrent or other.allow_concurrent
        if not is_allowed and {place, get_task_place(game, other)} == {Place.HOME, Place.AWAY}:
            return other
    return None


def get_slot_blocker(game: Game, task: Task) -> Blocker | None:
    """Return why `task` cannot take a slot now, or None if it can."""
    if duplicate := next((other for other in list_duplicate_tasks(game, task) if other.takes_slot), None):
        will_repeat = get_task_handler(duplicate).will_keep_slot(game, duplicate)
        until = "repeats, so this waits until it stops" if will_repeat else "has to end first"
        message = f"{task.character} can run only one of these at a time. The other {until}."
        return Blocker(Reason.DUPLICATE, message)
    if are_slots_full(game, task):
        return Blocker(Reason.SLOTS_FULL)
    if other := find_place_conflict(game, task):
        name = get_task_kind(game, other).name
        message = f"This and {name} are done in different places, so both at once need the GM's leave."
        return Blocker(Reason.NEEDS_LEAVE, message)
    return None


def are_slots_full(game: Game, task: Task) -> bool:
    return len(list_slot_holders(game, task)) >= get_slot_count(game, task)


def list_duplicate_tasks(game: Game, task: Task) -> list[Task]:
    """Return the PC's other tasks of the same kind, unless that kind allows duplicates."""
    candidates = (
        [] if get_task_kind(game, task).allows_duplicates else game.where(Task, character=task.character)
    )
    return [other for other in candidates if other.kind == task.kind and other is not task]


def is_starved(game: Game, task: Task) -> bool:
    """Return whether `task` would wait forever, because every slot holds a repeating task."""
    return are_slots_full(game, task) and all(
        get_task_handler(other).will_keep_slot(game, other) for other in list_slot_holders(game, task)
    )


def needs_concurrency_permission(task: Task) -> bool:
    """Return whether `task` waits only for GM permission to run beside a task in another place."""
    return task.blocked_reason == Reason.NEEDS_LEAVE


def needs_gm_decision(task: Task) -> bool:
    """Return whether `task` awaits approval, or permission to run beside a task elsewhere."""
    return task.state == State.PROPOSED or (
        needs_concurrency_permission(task) and not task.concurrency_refused
    )


def schedule_tasks(game: Game) -> None:
    """Pause the running tasks that are blocked, and start the queued tasks that can run."""
    if not (tasks := game.all(Task)):
        return
    was_running = [task for task in tasks if task.is_running]
    interrupted_ids = {scene.task_id for scene in game.all(Scene)}
    for task in tasks:
        if task.state == State.INTERRUPTED and task.pk not in interrupted_ids:
            task.state = State.RUNNING
        if task.community is None or task.community.secret:
            task.community = get_home_community(game, task.character)
    beneficiary_cache: BeneficiaryCache = {}
    for _ in range(MAX_SCHEDULING_PASSES):
        if not sum(_schedule_queue(game, character, beneficiary_cache) for character in game.all(Character)):
            break
    for task in was_running:
        if task.blocked_reason not in {"", Reason.SLOTS_FULL} and game.contains(task):
            text = f"{task.character}'s {get_task_kind(game, task).name} waits. {task.blocked_message}"
            game.add_chronicle_entry(
                text, "pause", tone=Tone.BAD, topic="task", subjects=_get_pause_subjects(game, task)
            )


def _get_pause_subjects(game: Game, task: Task) -> list[GameRow | None]:
    """Return the rows that the chronicle entry for a paused `task` is about."""
    context = GameTaskContext(game, task)
    if task.blocked_reason == Reason.SECRET_TARGET:
        return [task.character]
    return [*context.get_subjects(), task.community if context.get_ineligibility_reason() else None]


def _schedule_queue(game: Game, character: Character, beneficiary_cache: BeneficiaryCache) -> bool:
    """Update the state of each task of `character`, and return whether any state changed."""
    queue = get_queue(game, character)
    before = [task.state for task in queue]
    for task in queue:
        if task.is_running and task in list_slot_holders(game, task)[get_slot_count(game, task) :]:
            task.state = State.QUEUED
    for task in sorted(queue, key=lambda task: not task.is_running):
        _update_task_state(game, task, beneficiary_cache)
    return before != [task.state for task in queue]


def _update_task_state(game: Game, task: Task, beneficiary_cache: BeneficiaryCache) -> None:
    """Start, pause or remove `task`, and store why it is blocked."""
    context = GameTaskContext(game, task, beneficiary_cache=beneficiary_cache)
    is_target_secret = context.is_target_secret()
    if context.is_selection_missing() and not is_target_secret:
        text = f"{task.character} drops {context.kind.name}: what it was for is gone."
        game.add_chronicle_entry(text, "x", topic="task", subjects=[task.character])
        get_task_handler(task).handle_cancellation(game, task)
        task.state = State.QUEUED
        game.remove(task)
        return
    if not is_target_secret:
        task.days = (context.months or 0) * game.calendar.month
    if task.state in {State.PROPOSED, State.INTERRUPTED}:
        return
    blocker = SECRET_TARGET if is_target_secret else _get_blocker(context)
    task.state = State.QUEUED if blocker else State.RUNNING
    task.blocked_reason, task.blocked_message = blocker or ("", "")
    if blocker is None:
        task.concurrency_refused = False


def _get_blocker(context: GameTaskContext) -> Blocker | None:
    """Return why the task of `context` cannot run now, or None."""
    game, task = context.game, context.task
    if message := (
        context.get_ineligibility_reason()
        or context.get_limit_violation()
        or context.get_absence_reason()
        or get_task_handler(task).get_run_blocker(game, task)
    ):
        return Blocker(Reason.UNMET_CONDITION, message)
    return None if task.is_running else get_slot_blocker(game, task)


def iter_running_task_bonuses(game: Game, community: Community) -> Iterator[Bonus]:
    """Yield the bonuses that tasks, such as a workshop, give `community` while they run."""
    for task in game.where(Task, community=community, state=State.RUNNING):
        # Custom kinds have no running bonuses, and are too slow to build for every stat block.
        kind = TASK_KINDS.get(task.kind)
        for stat, amount, label in kind.running if kind else ():
            yield Bonus(stat, amount, f"{task.character}'s {label}")
