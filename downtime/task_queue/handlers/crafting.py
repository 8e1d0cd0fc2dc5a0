"""Runs a crafting project as a long-term task: it takes a slot, and progresses only while that task runs."""

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list
from characters.models import Character
from crafting.models import Project
from crafting.services import progress, projects, staffing
from crafting.services.project_state import ProjectState
from downtime.catalogue import get_task_kind
from downtime.models import Task
from downtime.rules.tasks.general import CRAFT, HELP
from downtime.rules.tasks.kinds import Place
from downtime.task_queue import queue_commands, queue_warnings
from downtime.task_queue.delegation import get_proxy
from downtime.task_queue.handlers.base import TaskHandler
from downtime.task_queue.help_tasks import list_help_tasks, list_running_help_tasks
from downtime.task_queue.scheduler import (
    get_character_slot_count,
    get_queue,
    get_slot_blocker,
    get_task_place,
)


def get_task_project(game: Game, task: Task) -> Project | None:
    return game.get(Project, task.choices.get("project"))


def get_project_task(game: Game, project: Project) -> Task | None:
    tasks = game.where(Task, kind=CRAFT.key, character=project.crafter)
    return next((task for task in tasks if task.choices.get("project") == str(project.pk)), None)


def _get_project_place(project: Project) -> Place:
    """Return HOME if the crafter builds `project` in a community, and else ANYWHERE."""
    return Place.HOME if project.community_id and not project.delegate_name else Place.ANYWHERE


def _get_project_blocker(game: Game, project: Project) -> str:
    """Return why `project` cannot progress, or ""."""
    if _get_project_place(project) is Place.HOME and not project.crafter.present:
        return f"{project.crafter} is away"
    return ProjectState(game, project).blocked_reason or _get_ally_blocker(game, project)


def _get_ally_blocker(game: Game, project: Project) -> str:
    """Return why the PC who stands in cannot work on `project`, or "". That PC needs a running help task."""
    ally, task = project.ally_character, project.ally_character and get_project_task(game, project)
    if not (ally and task):
        return ""
    if not ally.present or (project.community_id and _has_task_away(game, ally)):
        return f"{ally} is away"
    if ProjectState(game, project).is_table_job:
        return ""
    ally_task = _get_help_task(game, task, ally)
    if ally_task is None or ally_task.state == Task.State.PROPOSED:
        return f"Waiting for {ally} to take up {HELP.name} on it"
    is_ready = ally_task.is_running or (not ally_task.takes_slot and not get_slot_blocker(game, ally_task))
    return "" if is_ready else f"Waiting for a task slot of {ally}’s"


def _get_help_task(game: Game, task: Task, character: Character) -> Task | None:
    return next((other for other in list_help_tasks(game, task) if other.character is character), None)


def _get_helpers(game: Game, task: Task, project: Project) -> list[Character]:
    """Return the PCs with a running help task for `task`, except the one who stands in."""
    return [
        other.character
        for other in list_running_help_tasks(game, task)
        if other.character is not project.ally_character
    ]


def _has_task_away(game: Game, character: Character) -> bool:
    """Return whether one of the PC's own slots holds a task done away from the community."""
    return any(get_task_place(game, other) is Place.AWAY for other in _list_slot_tasks(game, character))


class CraftingHandler(TaskHandler):
    def get_run_blocker(self, game: Game, task: Task) -> str | None:
        """Return why the task's crafting project cannot progress, or None."""
        project = get_task_project(game, task)
        return f"{reason}." if project and (reason := _get_project_blocker(game, project)) else None

    def get_place(self, game: Game, task: Task) -> Place:
        """Return where the task's crafting project is worked on."""
        return _get_project_place(project) if (project := get_task_project(game, task)) else CRAFT.place

    def get_progress(self, game: Game, task: Task) -> tuple[int, int]:
        """Return the working days done and needed of the task's crafting project."""
        return ProjectState(game, project).days if (project := get_task_project(game, task)) else (0, 0)

    def can_benefit_from_help(self, game: Game, task: Task) -> bool:
        return True

    def get_help_rejection_reason(self, game: Game, task: Task, help_task: Task) -> str | None:
        """Unlike the default, accept late help, since it eases the project for as long as it runs."""
        project, character = get_task_project(game, task), help_task.character
        if project is None or character is project.ally_character:
            return None
        if project.is_away(character):
            return f"{character} is away."
        others = [other for other in _get_helpers(game, task, project) if other is not character]
        return f"A project has 1 helper, and {others[0]} is it." if others else None

    def work_one_day(self, game: Game, task: Task) -> None:
        """Advance the task's crafting project by one day."""
        if project := get_task_project(game, task):
            progress.advance_project_one_day(game, project)

    def handle_cancellation(self, game: Game, task: Task) -> None:
        """Cancel the task's crafting project."""
        if project := get_task_project(game, task):
            projects.cancel_project(game, project)


def _list_slot_tasks(game: Game, character: Character) -> list[Task]:
    """Return the tasks in the PC's own slots, without the delegated ones."""
    return [task for task in get_queue(game, character) if task.takes_slot and not get_proxy(game, task)]


def _find_tasks_to_preempt(game: Game, project: Project) -> list[Task] | None:
    """Return the crafter's tasks to set aside so that `project` can run, or None if that cannot help."""
    slot_tasks = _list_slot_tasks(game, project.crafter)
    preemptible_tasks = [
        task for task in slot_tasks if task.is_running and not get_task_kind(game, task).is_project
    ]
    away_tasks = [
        other
        for other in slot_tasks
        if _get_project_place(project) is Place.HOME
        and get_task_place(game, other) is Place.AWAY
        and not other.allow_concurrent
    ]
    excess = max(0, len(slot_tasks) - len(away_tasks) + 1 - get_character_slot_count(game, project.crafter))
    preempted_tasks = (
        away_tasks + [task for task in reversed(preemptible_tasks) if task not in away_tasks][:excess]
    )
    return (
        preempted_tasks
        if set(preempted_tasks) <= set(preemptible_tasks) and len(preempted_tasks) == len(away_tasks) + excess
        else None
    )


def _preempt_for_project(game: Game, project: Project, task: Task) -> None:
    """Set aside the tasks that block `task`, if that suffices, and move it to the front of the queue."""
    if get_slot_blocker(game, task):
        for other in _find_tasks_to_preempt(game, project) or ():
            other.state = Task.State.QUEUED
    queue_commands.move_to_front(game, task.pk)


class TaskQueueProjectScheduler:
    """The crafting app's project scheduler, implemented with the task queues."""

    def check_staffing(self, game: Game, project: Project) -> None:
        """Raise RuleViolationError if the helper or the stand-in of `project` has no free slot or is away."""
        if ProjectState(game, project).is_table_job:
            return
        task = get_project_task(game, project)
        roles = (("helper", "Helping", project.helper), ("ally", "Standing in", project.ally_character))
        for field_name, activity, character in roles:
            if character is None or (task and _get_help_task(game, task, character)):
                continue
            if (taken_count := len(_list_slot_tasks(game, character))) >= (
                slot_count := get_character_slot_count(game, character)
            ):
                usage = f"{character} has {format_count(taken_count, 'task')} for {slot_count}"
                raise RuleViolationError(f"{activity} takes a slot, and {usage}.", field_name)
            if project.community_id and _has_task_away(game, character):
                raise RuleViolationError(f"{character} has a task away from the community.", field_name)

    def get_ruin_warning(self, game: Game, project: Project) -> str:
        """Return a warning if the community is forecast to end before `project` does, or ""."""
        if not (project.community and project.needs_community):
            return ""
        project_state = ProjectState(game, project)
        end_day = project_state.get_finish_day(
            project_state.job, project_state.job.stages - project_state.passed
        )
        return queue_warnings.get_ending_warning(game, project.community, project.title, end_day) or ""

    def get_start_warning(self, game: Game, project: Project) -> str:
        """Return a warning if `project` would wait or would preempt other tasks, or ""."""
        if ProjectState(game, project).is_table_job:
            return ""
        date_note = "The dates count from today, as if it began now."
        if queue_commands.needs_approval(game):
            return f"The work will wait for the GM’s approval. {date_note}"
        if _get_project_place(project) is Place.HOME and not project.crafter.present:
            return f"The work will wait until {project.crafter} is back. {date_note}"
        if (preempted_tasks := _find_tasks_to_preempt(game, project)) is None:
            return f"{project.crafter} has no slot free, so the work will wait its turn. {date_note}"
        names = format_list(get_task_kind(game, task).name for task in preempted_tasks)
        return (
            f"To make room, {project.crafter} will set aside {names}, keeping the progress."
            if preempted_tasks
            else ""
        )

    def schedule_tasks(self, game: Game, project: Project) -> None:
        """Queue the tasks of the crafter, the helper and the stand-in of `project`."""
        is_long, proposed = not ProjectState(game, project).is_table_job, queue_commands.needs_approval(game)
        if (task := get_project_task(game, project)) is None:
            queue_commands.enqueue_task(
                game, project.crafter_id, CRAFT.key, {"project": str(project.pk)}, proposed=proposed
            )
            task = game.all(Task)[-1]
            if is_long and not proposed and not _get_project_blocker(game, project):
                _preempt_for_project(game, project, task)
        for other in list_help_tasks(game, task):
            if other.character not in {project.helper, project.ally_character}:
                game.remove(other)
        for character in (project.helper, project.ally_character):
            if is_long and character and not _get_help_task(game, task, character):
                queue_commands.enqueue_task(game, character.pk, HELP.key, {"task": str(task.pk)})

    def get_delay_reason(self, game: Game, project: Project) -> str:
        """Return why the task of `project` is not running, or ""."""
        task = get_project_task(game, project)
        if task is None or task.is_running or ProjectState(game, project).is_table_job:
            return ""
        states = {Task.State.PROPOSED: "Waiting for the GM’s approval", Task.State.INTERRUPTED: "Interrupted"}
        return (
            states.get(Task.State(task.state))
            or _get_project_blocker(game, project)
            or "Waiting for a task slot"
        )


def reconcile_project_tasks(game: Game) -> None:
    """Remove the tasks of ended projects, and reclaim a slot for each project that is no longer blocked."""
    for task in game.where(Task, kind=CRAFT.key):
        if (project := get_task_project(game, task)) is None:
            for row in (task, *list_help_tasks(game, task)):
                game.remove(row)
        elif task.blocked_reason == Task.BlockedReason.UNMET_CONDITION and not _get_project_blocker(
            game, project
        ):
            _preempt_for_project(game, project, task)


def reconcile_project_helpers(game: Game) -> None:
    """Set each running project's helper from its help tasks. A job done at the table needs no help task."""
    for task in game.where(Task, kind=CRAFT.key, state=Task.State.RUNNING):
        if project := get_task_project(game, task):
            helpers = _get_helpers(game, task, project)
            if helpers or (project.helper_id and not ProjectState(game, project).is_table_job):
                staffing.replace_helper(game, project, helpers[0] if helpers else None)
