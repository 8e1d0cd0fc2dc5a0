"""The default task handler, the handler registry and the daily work phase."""

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_count
from characters.models import Follower
from downtime.catalogue import get_task_kind
from downtime.models import Task
from downtime.rules.tasks.general import HELP
from downtime.rules.tasks.kinds import Place
from downtime.rules.tasks.type_specific import CULTIVATE
from downtime.task_queue import choice_options
from downtime.task_queue.context import GameTaskContext
from downtime.task_queue.costs import get_shared_effects
from downtime.task_queue.help_tasks import get_helped_task
from downtime.task_queue.payout import MinimumDice, finish_task


class TaskHandler:
    """The behaviour of a task kind. By default a task counts working days up to `task.days`, and pays out."""

    # Within a day, tasks with a lower value work first.
    work_order = 0

    def get_run_blocker(self, game: Game, task: Task) -> str | None:
        """Return why `task` cannot run now, or None.

        It is called only during reconciliation, not every day.
        """
        return None

    def get_enqueue_violation(self, game: Game, task: Task) -> str | None:
        """Return why `task` could never pay out and so cannot be queued, or None."""
        return None

    def can_benefit_from_help(self, game: Game, task: Task) -> bool:
        """Return whether `task` has a check to ease or a personal reward to share."""
        context = GameTaskContext(game, task)
        if context.kind.check:
            return True
        return bool(get_shared_effects(list(context.kind.reward(context, MinimumDice()))))

    def get_progress(self, game: Game, task: Task) -> tuple[int, int]:
        """Return the working days done and the total needed."""
        return task.progress, task.days

    def get_place(self, game: Game, task: Task) -> Place:
        """Return where `task` is done: in the community, away from it, or anywhere."""
        return get_task_kind(game, task).place

    def list_required_tasks(self, game: Game, task: Task) -> list[Task]:
        """Return the tasks that must all run for `task` to progress, including itself."""
        return [task]

    def will_keep_slot(self, game: Game, task: Task) -> bool:
        """Return whether `task` still holds its slot after a payout."""
        return task.repeat and get_task_kind(game, task).repeats

    def get_help_rejection_reason(self, game: Game, task: Task, help_task: Task) -> str | None:
        """Return why `help_task` cannot help `task`, or None.

        Help must last a month, or all of a shorter task.
        """
        done_days, total_days = self.get_progress(game, task)
        if help_task.progress + total_days - done_days < min(total_days, game.calendar.month):
            days_left = format_count(total_days - done_days, "day is", "days are")
            return f"It is too late to help: {days_left} left, and help takes a month."
        return None

    def handle_enqueue(self, game: Game, task: Task) -> None:
        """Called after `task` is added to its queue."""

    def work_one_day(self, game: Game, task: Task) -> None:
        """Add one day of progress, and pay out `task` if that completes it."""
        task.progress += 1
        if task.progress >= task.days:
            finish_task(game, task)

    def handle_cancellation(self, game: Game, task: Task) -> None:
        """Called before the unfinished `task` is removed from its queue."""


class HelpHandler(TaskHandler):
    # First, so that the day's help counts if the helped task ends today.
    work_order = -1

    def get_enqueue_violation(self, game: Game, task: Task) -> str | None:
        """Return a message if the helped task gains nothing from help, or None."""
        helped = get_helped_task(game, task)
        if helped and not get_task_handler(helped).can_benefit_from_help(game, helped):
            return f"{get_task_kind(game, helped).name} has no roll to ease and no personal reward to share."
        return None

    def get_run_blocker(self, game: Game, task: Task) -> str | None:
        """Return a message if the helped task is not running or rejects this help, or None."""
        helped = get_helped_task(game, task)
        if helped is None or not helped.is_running:
            return "The task to help with is not running."
        return get_task_handler(helped).get_help_rejection_reason(game, helped, task)

    def get_progress(self, game: Game, task: Task) -> tuple[int, int]:
        """Return the working days done and needed of the helped task."""
        helped = get_helped_task(game, task)
        return get_task_handler(helped).get_progress(game, helped) if helped else (0, 0)

    def list_required_tasks(self, game: Game, task: Task) -> list[Task]:
        """Return this help task and the task that it helps."""
        return [task, helped] if (helped := get_helped_task(game, task)) else [task]

    def work_one_day(self, game: Game, task: Task) -> None:
        """Add one day of progress. The payout comes when the helped task finishes."""
        task.progress += 1


class CultivationHandler(TaskHandler):
    def get_run_blocker(self, game: Game, task: Task) -> str | None:
        """Block the task while its follower cannot be trained, or it would pay out a new follower instead."""
        follower = game.get(Follower, task.choices.get("follower"))
        if follower and follower not in choice_options.list_trainable_followers(game, task.character):
            return f"{follower} can gain 1 level a year, up to level {choice_options.MAX_FOLLOWER_LEVEL}."
        return None


DEFAULT_HANDLER = TaskHandler()
TASK_HANDLERS: dict[str, TaskHandler] = {HELP.key: HelpHandler(), CULTIVATE.key: CultivationHandler()}


def get_task_handler(task: Task) -> TaskHandler:
    return TASK_HANDLERS.get(task.kind, DEFAULT_HANDLER)


def run_work_phase(game: Game) -> None:
    """Apply one working day to every running task."""
    running_tasks = game.where(Task, state=Task.State.RUNNING)
    for task in sorted(running_tasks, key=lambda task: get_task_handler(task).work_order):
        if game.get(Task, task.pk) and task.is_running:
            get_task_handler(task).work_one_day(game, task)
