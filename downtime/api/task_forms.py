"""Adapts task forms to the API: lists a kind's choices, and queues a task from JSON."""

from typing import Any

from django import forms

from campaigns.api.validation import build_validation_error, validate_choice_types, validate_form
from campaigns.persistence.game import Game
from characters.models import Character
from downtime.api import planner, schemas
from downtime.catalogue import get_task_kinds
from downtime.forms.tasks import TaskForm
from downtime.rules.tasks.kinds import TaskKind
from downtime.task_queue import queue_commands

CHOICES_LOCATION = ("body", "task", "choices")


def build_choice_fields(game: Game, pc: Character, kind: TaskKind) -> dict[str, forms.Field]:
    """Return the fields that the offer of `kind` lists."""
    if kind.is_project:
        return planner.build_subject_fields(game, pc)
    return _get_choice_fields(TaskForm(game=game, character=pc, kind=kind))


def enqueue_task(game: Game, pc: Character, task: schemas.NewTask) -> str:
    """Validate and queue `task`, and return the ledger summary."""
    if (kind := get_task_kinds(game).get(task.kind)) is None:
        raise build_validation_error(
            "There is no such task. The character’s offers list them.", "body", "task", "kind"
        )
    if kind.is_project:
        _validate_repeat(task, kind, can_repeat=False)
        return planner.start_project(game, pc, task.choices, *CHOICES_LOCATION)
    choices = _clean_choices(game, pc, task, kind)
    proposed = queue_commands.needs_approval(game)
    return queue_commands.enqueue_task(game, pc.pk, task.kind, choices, repeat=task.repeat, proposed=proposed)


def _clean_choices(game: Game, pc: Character, task: schemas.NewTask, kind: TaskKind) -> dict[str, Any]:
    """Return `task.choices` over the defaults of `kind`, as `TaskForm` cleans them."""
    unbound_form = TaskForm(game=game, character=pc, kind=kind)
    validate_choice_types(task.choices, _get_choice_fields(unbound_form), kind.name, *CHOICES_LOCATION)
    _validate_repeat(task, kind, can_repeat="repeat" in unbound_form.fields)
    form = TaskForm(unbound_form.get_choice_values() | task.choices, game=game, character=pc, kind=kind)
    validate_form(form, *CHOICES_LOCATION)
    return form.get_choice_values()


def _validate_repeat(task: schemas.NewTask, kind: TaskKind, *, can_repeat: bool) -> None:
    """Raise a validation error if `task.repeat` is set and `can_repeat` is false."""
    if task.repeat and not can_repeat:
        raise build_validation_error(f"{kind.name} cannot repeat.", "body", "task", "repeat")


def _get_choice_fields(form: TaskForm) -> dict[str, forms.Field]:
    """Return the fields of `form` except `repeat`."""
    return {name: field for name, field in form.fields.items() if name != "repeat"}
