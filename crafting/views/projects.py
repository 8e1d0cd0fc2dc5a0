"""Views for the workshop, projects in progress, damaged items and automatons."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence import removal
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from characters.services import roster
from characters.steppers import apply_steps
from crafting.forms.fields import list_damageable_belongings, list_playable_characters
from crafting.forms.projects import AutomatonForm, CheckForm, ConditionForm, ProjectSettingsForm, SubtaskForm
from crafting.forms.site import SiteForm
from crafting.models import Automaton, Project, ProjectNote
from crafting.presenters.projects import ProjectViewModel, build_project_context, build_workshop_context
from crafting.services import placement, progress, projects, repairs
from crafting.services.project_state import ProjectState
from crafting.views import member

MAX_LOG_LINES = 60


@member
def show_workshop(request: Request, game: Game) -> HttpResponse:
    context = build_workshop_context(game, list_playable_characters(game))
    may_mark = bool(list_damageable_belongings(game))
    return render_page(request, game, "crafting/workshop.html", may_mark=may_mark, **context)


@member
def show_project(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Show a project in progress, or only its log if it has ended."""
    lines = list(game.query_history(ProjectNote).filter(project_id=pk)[:MAX_LOG_LINES])
    if game.get(Project, pk) is None:
        if not lines:
            raise Http404
        return render_page(request, game, "crafting/finished.html", lines=lines)
    state = ProjectViewModel(game, game.get_visible_or_404(Project, pk))
    context = build_project_context(state)
    may_roll = context["mine"] and state.is_table_job and not state.suspension
    form = SubtaskForm(state=state) if may_roll else None
    return render_page(request, game, "crafting/project.html", form=form, lines=lines, **context)


def _get_editable_project(game: Game, pk: UUID) -> Project:
    if game.get(Project, pk) is None and game.query_history(ProjectNote).filter(project_id=pk).exists():
        raise RuleViolationError("That project is over already.")
    project = game.get_visible_or_404(Project, pk)
    roster.find_playable_character(game, project.crafter_id)
    return project


@member
@require_POST
def roll_subtask(request: Request, game: Game, pk: UUID) -> HttpResponse:
    project = _get_editable_project(game, pk)
    form = SubtaskForm(request.POST, state=ProjectState(game, project))
    if not form.is_valid():
        raise RuleViolationError(" ".join(str(error) for errors in form.errors.values() for error in errors))
    values = form.cleaned_data
    return commit_and_redirect(
        request, game, progress.roll_next_subtask(game, project, values.get("effort"), values.get("face"))
    )


@member
def edit_project_settings(request: Request, game: Game, pk: UUID) -> HttpResponse:
    project = _get_editable_project(game, pk)
    form = ProjectSettingsForm(get_post_data(request), state=ProjectState(game, project))
    return process_form_page(
        request,
        game,
        form,
        form.save,
        title=f"Work on {project}",
        success_url=build_campaign_url(game, "crafting:project", pk),
    )


@member
def edit_site(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Edit a project's map position and its reactive field settings."""
    project = _get_editable_project(game, pk)
    if not (project.community and placement.may_edit_site(game, project)):
        raise Http404
    form = SiteForm(get_post_data(request), game=game, project=project, community=project.community)
    return process_form_page(
        request,
        game,
        form,
        form.save,
        title=f"Where {project} is built",
        intro="The subtasks passed stay passed, and reactive fields are counted again.",
        success_url=build_campaign_url(game, "crafting:project", pk),
        template="crafting/site.html",
        project=project,
        radius=placement.compute_project_field_radius(game, project),
    )


@member
@require_POST
def move_to_safe_site(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Move a project to the nearest position that is free of reactive field interference."""
    return commit_and_redirect(
        request,
        game,
        projects.move_project_to_safe_site(game, _get_editable_project(game, pk)),
        success_url=build_campaign_url(game, "crafting:project", pk),
    )


@member
@require_POST
def set_paused(request: Request, game: Game, pk: UUID, *, paused: bool) -> HttpResponse:
    return commit_and_redirect(
        request, game, projects.set_project_paused(game, _get_editable_project(game, pk), paused=paused)
    )


@member
@require_POST
def cancel_project(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Cancel without a confirmation page, since the project page's dialog has shown the refund."""
    summary, *_ = removal.remove_row(game, _get_editable_project(game, pk))
    return commit_and_redirect(request, game, summary.removesuffix("."))


@member
def restart_disabled_target(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Show and process the roll that makes a disabled structure or item work again."""
    target = repairs.get_repairable_or_404(game, pk)
    check = repairs.build_restart_check(game, target)
    form = CheckForm(get_post_data(request), game=game, check=check)
    return process_form_page(
        request,
        game,
        form,
        lambda: repairs.attempt_restart(game, target=target, **form.cleaned_data),
        title=f"Get {target} working",
        intro=f"One roll at difficulty {check.difficulty}, and no iotum.",
        success_url=build_campaign_url(game, "crafting:workshop"),
        submit="Roll",
    )


@member
def edit_item_condition(request: Request, game: Game) -> HttpResponse:
    form = ConditionForm(get_post_data(request), game=game)
    return process_form_page(
        request,
        game,
        form,
        lambda: repairs.set_condition(game, **form.cleaned_data),
        title="An item’s condition",
        intro="For something on a character’s sheet. A structure’s condition is set on its community’s page.",
        success_url=build_campaign_url(game, "crafting:workshop"),
    )


def _get_editable_automaton(game: Game, pk: UUID) -> Automaton:
    automaton = game.get_visible_or_404(Automaton, pk)
    roster.find_playable_character(game, automaton.character_id)
    return automaton


@member
def edit_automaton(request: Request, game: Game, pk: UUID) -> HttpResponse:
    row = _get_editable_automaton(game, pk)
    return process_row_form(
        request,
        game,
        AutomatonForm,
        row,
        success_url=build_campaign_url(game, "characters:sheet", row.character),
    )


@member
@require_POST
def adjust_automaton_health(request: Request, game: Game, pk: UUID, *, points: int) -> HttpResponse:
    return apply_steps(
        request,
        game,
        points,
        lambda amount: repairs.adjust_automaton_health(game, _get_editable_automaton(game, pk), amount),
    )
