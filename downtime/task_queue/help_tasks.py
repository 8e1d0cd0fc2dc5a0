"""Lookups between a Help Another PC task and the task that it helps."""

from campaigns.persistence.game import Game
from downtime.models import Task
from downtime.rules.tasks.general import HELP


def get_helped_task(game: Game, help_task: Task) -> Task | None:
    return game.get(Task, help_task.choices.get("task"))


def list_help_tasks(game: Game, task: Task) -> list[Task]:
    return [other for other in game.where(Task, kind=HELP.key) if other.choices.get("task") == str(task.pk)]


def list_running_help_tasks(game: Game, task: Task) -> list[Task]:
    return [help_task for help_task in list_help_tasks(game, task) if help_task.is_running]
