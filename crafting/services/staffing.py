"""Assigns a project's helper and its delegate: a follower or an ally who works instead of the crafter."""

import re

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import normalize_name
from characters.models import Character, Follower
from crafting.models import Project
from crafting.services.project_log import add_project_note, announce_project_event
from crafting.services.project_state import PROJECT_SCHEDULERS, ProjectState, rescale_progress

NUMENERA_TRAINING = re.compile("craft", re.IGNORECASE)
COMMONPLACE_TRAINING = re.compile("craft|build|carpent|mason|smith|armor|wood|stone", re.IGNORECASE)


def check_staffing(game: Game, project: Project) -> None:
    """Raise if the helper or the ally has another role on `project`, or is unavailable."""
    helper, ally = project.helper, project.ally_character
    if helper is project.crafter:
        raise RuleViolationError(f"{helper} cannot be their own helper.", "helper")
    if helper and project.is_away(helper):
        raise RuleViolationError(f"{helper} is away, and cannot help.", "helper", code="helper_absent")
    if ally and ally in {project.crafter, helper}:
        role = "helper" if ally is helper else "crafter"
        raise RuleViolationError(
            f"{ally} cannot be both the {role} and the ally.", "ally", code="ally_has_role"
        )
    for scheduler in PROJECT_SCHEDULERS:
        scheduler.check_staffing(game, project)


def schedule_project_tasks(game: Game, project: Project) -> None:
    """Update the downtime task queues of the PCs who work on `project`."""
    for scheduler in PROJECT_SCHEDULERS:
        scheduler.schedule_tasks(game, project)


def set_helper(game: Game, project: Project, helper: Character | None) -> None:
    """Replace the helper, then validate the staffing and update the task queues."""
    if helper is not project.helper:
        replace_helper(game, project, helper)
        check_staffing(game, project)
        schedule_project_tasks(game, project)


def replace_helper(game: Game, project: Project, helper: Character | None) -> str:
    """Replace the helper and announce the new difficulty. Return that line, or "" if nothing changed."""
    if helper is project.helper:
        return ""
    old_job = ProjectState(game, project).job
    project.helper = helper
    difficulty = rescale_progress(game, project, old_job).assessment.difficulty
    change = f"{helper} helps with {project}" if helper else f"{project} has no helper now"
    return announce_project_event(game, project, f"{change}: difficulty {difficulty}", "hand-helping")


def release_absent_helpers(game: Game) -> None:
    for project in game.all(Project):
        if project.helper and project.is_away(project.helper):
            replace_helper(game, project, None)


def delegate_project(game: Game, project: Project, follower: Follower | None, ally: str = "") -> None:
    """Let a trained `follower` or an `ally` work instead of the crafter, without Effort.

    `ally` is a name that the user entered. If it matches a PC, the project refers to that character.
    """
    candidates = filter(None, [project.ally_character, *game.all(Character)])
    character = next((pc for pc in candidates if normalize_name(pc.name) == normalize_name(ally)), None)
    delegate = follower, character, "" if character else ally
    if delegate == (project.follower, project.ally_character, project.ally):
        return
    if follower and ally:
        raise RuleViolationError(f"Hand it to {follower} or to {ally}, not to both.", "ally")
    if follower:
        _check_follower(game, project, follower)
    involves_pc = character or project.ally_character
    project.follower, project.ally_character, project.ally = delegate
    project.paused = False
    if involves_pc:
        check_staffing(game, project)
        schedule_project_tasks(game, project)
    add_project_note(game, project, f"{project.worker} takes over the work", "hand-helping")


def _check_follower(game: Game, project: Project, follower: Follower) -> None:
    """Raise if `follower` lacks a suitable crafting modification or has another project."""
    training = NUMENERA_TRAINING if project.crafting_kind.is_numenera else COMMONPLACE_TRAINING
    if not training.search(follower.modifications):
        skill = "crafting numenera" if project.crafting_kind.is_numenera else "a craft such as carpentry"
        raise RuleViolationError(f"{follower} has no modification in {skill}.", "follower")
    if other_project := game.first(Project, follower=follower):
        raise RuleViolationError(f"{follower} is working on {other_project} already.", "follower")


def clear_delegate(game: Game, project: Project) -> None:
    """Remove the follower or ally who works on `project` instead of its crafter."""
    had_pc_ally = project.ally_character_id is not None
    project.follower, project.ally_character, project.ally = None, None, ""
    if had_pc_ally:
        schedule_project_tasks(game, project)
