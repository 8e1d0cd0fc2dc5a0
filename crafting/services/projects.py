"""Starts, pauses, moves and cancels projects."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from campaigns.models import Row, Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count
from characters.models import Character
from characters.services import stock
from crafting.models import Project
from crafting.rules import material_costs
from crafting.rules.blueprint import Blueprint
from crafting.rules.difficulty import MAX_DIFFICULTY
from crafting.services import placement, plans, staffing
from crafting.services.project_log import add_project_note, announce_project_event, get_subjects
from crafting.services.project_state import ProjectState, rescale_progress
from maps.services import sites


@dataclass(frozen=True)
class ProjectDraft:
    """An unsaved project, with the plan and options that determine its material cost."""

    plan: Blueprint
    project: Project
    choices: material_costs.CostOptions
    # Set by a GM when an ability or equipment allows more projects than the crafter's tier.
    over_limit: bool = False


def list_start_errors(game: Game, draft: ProjectDraft) -> list[RuleViolationError]:
    """Return every rule violation that prevents `draft` from starting."""
    errors = []
    for check in (_check_plan, _check_difficulty, _check_stock, _check_workers):
        try:
            check(game, draft)
        except RuleViolationError as error:
            errors.append(error)
    return errors


def _check_plan(game: Game, draft: ProjectDraft) -> None:
    """Raise unless the plan can be built, or the repair target is public and not in repair."""
    project, crafter = draft.project, draft.project.crafter
    if project.repairs:
        if any(other.repairs is project.repairs for other in game.all(Project)):
            raise RuleViolationError(f"{project.repairs} is being repaired already.")
        if project.is_secret:
            raise RuleViolationError(
                f"{project.repairs} is secret. Reveal it, or set its condition yourself."
            )
        return
    plans.check_plan_is_public(draft.plan)
    if not plans.can_use_plan(game, crafter, draft.plan):
        raise RuleViolationError(f"{crafter} does not know the plan for {draft.plan}.", code="unknown_plan")
    if project.crafting_kind.definition.joins_community and not project.community:
        raise RuleViolationError(
            f"{draft.plan} needs a base or a community to stand in, and there is none yet."
        )


def _check_difficulty(game: Game, draft: ProjectDraft) -> None:
    _check_max_difficulty(ProjectState(game, draft.project).assessment.difficulty)


def _check_max_difficulty(difficulty: int) -> None:
    if difficulty > MAX_DIFFICULTY:
        raise RuleViolationError(
            f"The difficulty is {difficulty}, and work cannot be done above {MAX_DIFFICULTY}. "
            f"Ease it by {format_count(difficulty - MAX_DIFFICULTY, 'step')}."
        )


def _check_stock(game: Game, draft: ProjectDraft) -> None:
    ProjectState(game, draft.project).supply.check(
        material_costs.compute_material_cost(draft.plan, draft.choices, game.get_rule_value)
    )


def is_at_project_limit(game: Game, crafter: Character) -> bool:
    """Return whether `crafter` has at least as many projects as their tier."""
    return len(game.where(Project, crafter=crafter)) >= crafter.tier


def _check_workers(game: Game, draft: ProjectDraft) -> None:
    """Raise if the crafter is at the project limit, or the helper or ally is unavailable."""
    crafter = draft.project.crafter
    if is_at_project_limit(game, crafter) and not draft.over_limit:
        running = format_count(len(game.where(Project, crafter=crafter)), "project")
        raise RuleViolationError(
            f"{crafter} has {running} under way, the limit at tier {crafter.tier}. The GM can allow more.",
            code="project_limit",
        )
    staffing.check_staffing(game, draft.project)


def start_project(game: Game, draft: ProjectDraft) -> str:
    """Validate `draft`, take its materials from stock, add the project and announce it."""
    project = draft.project
    placement.update_interference(game, project, secrets=True)
    if errors := list_start_errors(game, draft):
        raise errors[0]
    project.held = dict(material_costs.compute_material_cost(draft.plan, draft.choices, game.get_rule_value))
    project.borrowed = dict(
        ProjectState(game, project).supply.draw(project.held, f"Went into {project}", get_subjects(project))
    )
    game.add(project)
    staffing.schedule_project_tasks(game, project)
    return announce_project_event(game, project, f"{project.crafter} starts work on {project}", project.icon)


def cancel_project(game: Game, project: Project) -> str:
    """Refund the unused stock, remove `project` and return the chronicle text."""
    text = return_stock(game, project)
    game.remove(project)
    return text


def return_stock(game: Game, project: Project, *, removed: Row | None = None) -> str:
    """Return what an unfinished project has not used, to the community first, and announce its end.

    `removed` is a holder that is being removed, and so receives nothing.
    """
    refund = Counter(ProjectState(game, project).refund)
    common = project.community if project.community is not removed else None
    repayment = refund & Counter(project.borrowed if common else {})
    shares = []
    for holder, units in ((common, repayment), (project.crafter, refund - repayment)):
        if holder and holder is not removed:
            reason, subjects = f"Back from {project}", get_subjects(project)
            added = {key: stock.add_stock(game, holder, key, units[key], reason, subjects) for key in units}
            if returned := +Counter(added):
                shares.append(f"{holder} gets back {material_costs.format_materials(returned)}")
    return announce_project_event(
        game, project, ". ".join([f"{project.crafter} gives up {project}", *shares]), "x"
    )


def set_project_paused(game: Game, project: Project, *, paused: bool) -> str:
    """Pause or resume `project`, and return the log text. Pausing clears its delegate."""
    project.paused = paused
    if paused:
        staffing.clear_delegate(game, project)
    verb, icon = ("sets aside", "pause") if paused else ("takes up", "play")
    return add_project_note(game, project, f"{project.crafter} {verb} {project}", icon)


def reconcile_interference(game: Game) -> None:
    """Recompute each placed project's interference, since a neighbour may have moved, appeared or gone."""
    for project in game.all(Project):
        if not placement.is_on_map(game, project):
            continue
        public, hidden = placement.split_hindrance_steps(
            placement.get_hindrances(game, project, secrets=True)
        )
        # A player's forecast copy has no secret structures, so keep the stored value.
        hidden = project.hidden if game.is_forecast and not game.is_gm else hidden
        if (public, hidden) == (project.interference, project.hidden):
            continue
        before = ProjectState(game, project)
        old_job, old_difficulty = before.job, before.assessment.difficulty
        cause = "Reactive fields change" if public != project.interference else "Something changes"
        project.interference, project.hidden = public, hidden
        if (difficulty := rescale_progress(game, project, old_job).assessment.difficulty) != old_difficulty:
            text = f"{cause} the difficulty of {project} from {old_difficulty} to {difficulty}"
            announce_project_event(
                game, project, text, "map-pin", Tone.BAD if difficulty > old_difficulty else Tone.GOOD
            )


def move_project(game: Game, project: Project, **site: Any) -> str:
    """Set the `Project` fields in `site`, and recompute the interference from reactive fields."""
    before = ProjectState(game, project)
    old_job, old_difficulty = before.job, before.assessment.difficulty
    project.interference = project.hidden = 0
    for name, value in site.items():
        setattr(project, name, value)
    if "interference" not in site:
        placement.update_interference(game, project, secrets=True)
    if (difficulty := rescale_progress(game, project, old_job).assessment.difficulty) > old_difficulty:
        _check_max_difficulty(difficulty)
    return add_project_note(
        game, project, f"The site of {project} changes: difficulty {difficulty}", "map-pin"
    )


def move_project_to_safe_site(game: Game, project: Project) -> str:
    """Move `project` to the nearest position that is free of reactive field interference."""
    site = placement.find_safe_project_site(game, project)
    if not (site and project.community and placement.has_map(game, project.community)):
        raise RuleViolationError(f"{project} has no reactive field on the map.")
    if site == project.position and not project.interference:
        raise RuleViolationError(f"{project} is clear of every field already.")
    sites.check_on_map(game, project.community, site.x, site.y)
    return move_project(game, project, x=site.x, y=site.y)
