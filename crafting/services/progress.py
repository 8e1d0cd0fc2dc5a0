"""Advances a project: by a day of work as time passes, or by one subtask rolled on request."""

from collections import Counter

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from characters.rules.checks import Check
from characters.services import checks
from crafting.models import Project
from crafting.rules import material_costs
from crafting.rules.subtasks import Progress
from crafting.services import rolls
from crafting.services.completion import complete_project
from crafting.services.project_log import add_project_note, announce_project_event, get_subjects
from crafting.services.project_state import ProjectState


def is_in_progress(game: Game, project: Project) -> bool:
    """Return whether `project` still exists. Completing or cancelling it removes its row."""
    return game.get(Project, project.pk) is not None


def advance_project_one_day(game: Game, project: Project) -> None:
    """Roll each subtask whose interval ends today. In a forecast, every roll that can pass does."""
    state = ProjectState(game, project)
    if state.blocked_reason:
        return
    job = state.job
    _replace_iotum(state)
    project.ticks += job.to_ticks(state.minutes_per_day)
    while project.ticks >= job.minutes and is_in_progress(game, project):
        project.ticks -= job.minutes
        attempt = job.plan_attempt(state.subtask, state.pool)
        if game.is_forecast:
            _record_roll(state, success=True)
        elif job.get_attempt_chance(attempt):
            _roll_subtask(state, Check(attempt.difficulty + attempt.effort, effort=attempt.effort), None)
        if is_in_progress(game, project) and state.blocked_reason:
            project.ticks = 0
            add_project_note(game, project, f"The work stops. {state.blocked_reason}", "hourglass", Tone.BAD)


def roll_next_subtask(
    game: Game, project: Project, effort: int | None = None, face: int | None = None
) -> str:
    """Roll one subtask of a job shorter than a day, without advancing time.

    `effort` defaults to the project's Effort policy.
    """
    state = ProjectState(game, project)
    if not state.is_table_job:
        raise RuleViolationError(f"{project} takes a day or more, so it is rolled as time advances.")
    if reason := state.suspension:
        raise RuleViolationError(f"{project} cannot be rolled. {reason}.")
    effort = state.default_effort if effort is None else effort
    if effort and not state.allows_effort:
        raise RuleViolationError(f"Effort cannot be applied to {project}.", "effort")
    check = state.get_table_check(effort)
    if not checks.compute_success_chance(game, project.crafter, check):
        raise RuleViolationError(
            f"No roll can pass subtask {state.subtask} without more Effort or easing.", "effort"
        )
    _replace_iotum(state)
    project.ticks, project.table_rolls = 0, project.table_rolls + 1
    return _roll_subtask(state, check, face)


def _roll_subtask(state: ProjectState, check: Check, face: int | None) -> str:
    game, project = state.game, state.project
    if not state.job.difficulty:
        return _record_roll(state, success=True)
    outcome = rolls.roll_check(
        game, project.crafter, check, face, f"{project}, subtask {state.subtask}", "craft"
    )
    effort = f", using {format_count(check.effort, 'level')} of Effort" if check.effort else ""
    verb, icon, tone = ("passes", "check", Tone.GOOD) if outcome.success else ("fails", "x", Tone.BAD)
    text = f"{project.worker} {verb} subtask {state.subtask}: {outcome.text}{effort}"
    add_project_note(game, project, text, icon, tone)
    return ". ".join(filter(None, [text, _record_roll(state, success=outcome.success)]))


def _record_roll(state: ProjectState, *, success: bool) -> str:
    """Update the project's progress, and return the text of a resulting completion or mishap, or ""."""
    project = state.project
    next_progress = state.job.apply_roll(Progress(state.passed, project.failures), success=success)
    project.passed, project.failures = next_progress.passed, next_progress.failures
    if next_progress.passed == state.job.stages:
        return complete_project(state.game, project)
    return _apply_mishap(state) if next_progress.mishaps else ""


def _apply_mishap(state: ProjectState) -> str:
    """Destroy 1 unit of the highest-level iotum, replace it if possible, and return the text."""
    game, project = state.game, state.project
    if (lost := material_costs.find_iotum_at_risk(project.held, game.get_rule_value)) is None:
        return ""
    project.held[lost] -= 1
    project.lost_iotum = lost
    text = announce_project_event(
        game,
        project,
        f"A mishap on {project} destroys 1 {material_costs.get_lowercase_name(lost)}",
        "flame",
        Tone.BAD,
    )
    if state.supply.get_available_units()[lost]:
        _replace_iotum(state)
    return text


def _replace_iotum(state: ProjectState) -> None:
    """Draw 1 unit from stock to replace the iotum that a mishap destroyed, if any."""
    project = state.project
    if project.lost_iotum:
        borrowed = state.supply.draw({project.lost_iotum: 1}, f"Replaced in {project}", get_subjects(project))
        project.borrowed = dict(Counter(project.borrowed) + Counter(borrowed))
        project.held[project.lost_iotum] = project.held.get(project.lost_iotum, 0) + 1
        project.lost_iotum = ""
