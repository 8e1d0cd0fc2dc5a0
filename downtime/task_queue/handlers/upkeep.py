"""Upkeep tasks for bonds and treaties. They are dormant until needed, and then preempt other tasks."""

from campaigns.models import GameRow
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from campaigns.rules.text_formatting import format_list
from characters.models import Character
from downtime.catalogue import get_task_kind
from downtime.models import Bond, Task, Treaty
from downtime.rules.tasks.kinds import Place
from downtime.task_queue import queue_commands
from downtime.task_queue.context import GameTaskContext
from downtime.task_queue.delegation import get_proxy
from downtime.task_queue.handlers.base import TaskHandler
from downtime.task_queue.scheduler import find_place_conflict, get_queue, get_slot_blocker

type UpkeepTarget = Bond | Treaty
State = Task.State


def list_upkeep_targets(game: Game) -> list[UpkeepTarget]:
    """Return every bond and treaty."""
    return [*game.all(Bond), *game.all(Treaty)]


def get_upkeep_subjects(upkeep_target: UpkeepTarget) -> list[GameRow]:
    """Return the rows that a chronicle entry on `upkeep_target` is about."""
    return (
        [upkeep_target, upkeep_target.character]
        if isinstance(upkeep_target, Bond)
        else [upkeep_target, upkeep_target.community, upkeep_target.neighbour]
    )


def list_upkeep_tasks(game: Game, upkeep_target: UpkeepTarget) -> list[Task]:
    return [
        task
        for task in game.where(Task, kind=upkeep_target.upkeep.key)
        if str(upkeep_target.pk) in task.choices.values()
    ]


def get_upkeep_target(game: Game, task: Task) -> UpkeepTarget | None:
    """Return the bond or treaty that `task` maintains, or None."""
    return game.get(Bond, task.choices.get("bond")) or game.get(Treaty, task.choices.get("treaty"))


def is_due_within_month(game: Game, upkeep_target: UpkeepTarget) -> bool:
    return upkeep_target.due <= game.calendar.add_duration(game.today, 1, Unit.MONTH)


def get_dormancy_end_day(game: Game, task: Task) -> int | None:
    """Return the day on which a dormant upkeep `task` is next needed, or None if it is not dormant."""
    upkeep_target = get_upkeep_target(game, task) if task.repeat and not task.progress else None
    return (
        game.calendar.add_duration(upkeep_target.due, -1, Unit.MONTH)
        if upkeep_target and not is_due_within_month(game, upkeep_target)
        else None
    )


def is_upkeep_covered(game: Game, task: Task) -> bool:
    """Return whether `task` holds a slot, is not yet due, or is excused by an interrupted task."""
    if task.state != State.QUEUED:
        return task.takes_slot
    if GameTaskContext(game, task).get_absence_reason():
        return False
    if get_dormancy_end_day(game, task) is not None:
        return True
    interrupted = game.first(Task, character=task.character, state=State.INTERRUPTED)
    return interrupted is not None and get_task_kind(game, task).is_excused_by_interruption


class UpkeepHandler(TaskHandler):
    def get_run_blocker(self, game: Game, task: Task) -> str | None:
        """Return a message with its next start date while `task` is dormant, or None."""
        day = get_dormancy_end_day(game, task)
        return (
            None
            if day is None
            else f"Not needed until {game.calendar.format_date(day)}. It takes a slot then."
        )

    def get_place(self, game: Game, task: Task) -> Place:
        """Return the place of the task's kind, or ANYWHERE while the task is dormant."""
        return super().get_place(game, task) if get_dormancy_end_day(game, task) is None else Place.ANYWHERE

    def will_keep_slot(self, game: Game, task: Task) -> bool:
        """A bond that needs less than monthly upkeep leaves its task dormant, which frees the slot."""
        upkeep_target = get_upkeep_target(game, task)
        goes_dormant = isinstance(upkeep_target, Bond) and upkeep_target.every > 1
        return super().will_keep_slot(game, task) and not goes_dormant

    def handle_enqueue(self, game: Game, task: Task) -> None:
        """Start `task` at once if its bond or treaty is due within a month."""
        if (upkeep_target := get_upkeep_target(game, task)) and is_due_within_month(game, upkeep_target):
            _start_upkeep_task(game, task, upkeep_target)

    def work_one_day(self, game: Game, task: Task) -> None:
        """Add one day of progress, and requeue `task` if its payout makes it dormant."""
        super().work_one_day(game, task)
        # Requeue it now, or the scheduler would report it as blocked.
        if get_dormancy_end_day(game, task) is not None:
            task.state = State.QUEUED


def enqueue_upkeep(game: Game, character: Character, upkeep_target: UpkeepTarget) -> None:
    """Add a repeating upkeep task for `upkeep_target` at the front of the queue of `character`."""
    kind = upkeep_target.upkeep
    task = queue_commands.build_task(game, character, kind.key, {kind.choices[0].name: str(upkeep_target.pk)})
    task.repeat = True
    queue_commands.move_to_front(game, game.add(task).pk)


def start_due_upkeep(game: Game) -> None:
    """Start the upkeep tasks whose target is due in exactly a month, and retry those that are due now."""
    in_a_month = game.calendar.add_duration(game.today, 1, Unit.MONTH)
    for upkeep_target in list_upkeep_targets(game):
        if upkeep_target.due <= game.today or upkeep_target.due == in_a_month:
            for task in list_upkeep_tasks(game, upkeep_target):
                _start_upkeep_task(game, task, upkeep_target)


def _start_upkeep_task(game: Game, task: Task, upkeep_target: UpkeepTarget) -> None:
    """Run the queued upkeep `task` if it is eligible, preempting the tasks that block it."""
    context = GameTaskContext(game, task)
    if (
        task.state != State.QUEUED
        or upkeep_target.is_secret
        or context.get_absence_reason()
        or context.get_limit_violation()
    ):
        return
    if (preempted_tasks := _preempt_tasks(game, task)) is None:
        return
    task.state = State.RUNNING
    game.mutation_count += 1
    if preempted_tasks:
        names = format_list(get_task_kind(game, other).name for other in preempted_tasks)
        text = f"{task.character} sets aside {names}, to see to {upkeep_target}."
        game.add_chronicle_entry(
            text, "pause", topic="task", subjects=[task.character, *get_upkeep_subjects(upkeep_target)]
        )


def _preempt_tasks(game: Game, task: Task) -> list[Task] | None:
    """Set aside the tasks that block `task`, crafting last, and return them.

    If that would not suffice, change nothing and return None.
    """
    proxy, queue = get_proxy(game, task), reversed(get_queue(game, task.character))
    preemptible_tasks = [
        candidate
        for candidate in queue
        if candidate.is_running
        and not get_task_kind(game, candidate).is_upkeep
        and get_proxy(game, candidate) is proxy
    ]
    preemptible_tasks.sort(key=lambda other: get_task_kind(game, other).is_project)
    preempted_tasks: list[Task] = []
    while get_slot_blocker(game, task):
        other = find_place_conflict(game, task) or next(iter(preemptible_tasks), None)
        if other is None or other not in preemptible_tasks:
            for preempted in preempted_tasks:
                preempted.state = State.RUNNING
            return None
        preemptible_tasks.remove(other)
        other.state = State.QUEUED
        preempted_tasks.append(other)
    return preempted_tasks
