"""The planner page, which estimates and starts a project or a repair."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import (
    add_form_error,
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    render_page,
)
from characters.models import Character
from characters.rules.types import CRAFTING
from characters.services import checks, roster
from crafting.forms.fields import list_playable_characters
from crafting.forms.planner import PlannerForm
from crafting.models import Repairable
from crafting.presenters.estimate import build_estimate_context
from crafting.rules.blueprint import Blueprint
from crafting.services import placement, plans, projects, repairs
from crafting.views import member


@member
def plan_project(request: Request, game: Game, key: str, crafter_pk: UUID | None = None) -> HttpResponse:
    """Show the planner for the plan `key`. A POST starts the project."""
    return _handle_planner_request(
        request, game, plans.get_plan_or_404(game, key), crafter_pk, route="crafting:planner", subject=key
    )


@member
def plan_repair(request: Request, game: Game, pk: UUID, crafter_pk: UUID | None = None) -> HttpResponse:
    """Show the planner for repairing the structure or item `pk`. A POST starts the repair."""
    target = repairs.get_repairable_or_404(game, pk)
    try:
        plan = repairs.build_repair_plan(game, target)
    except RuleViolationError as error:
        return render_page(request, game, "crafting/no_repair.html", target=target, reason=error)
    return _handle_planner_request(
        request, game, plan, crafter_pk, target, route="crafting:repair", subject=pk
    )


def _handle_planner_request(
    request: Request,
    game: Game,
    plan: Blueprint,
    crafter_pk: UUID | None,
    repairing: Repairable | None = None,
    **context: Any,
) -> HttpResponse:
    """Render the planner or its live estimate (a GET with form values), or start the project (a POST)."""
    crafters = list_playable_characters(game)
    crafter = (
        roster.find_playable_character(game, crafter_pk)
        if crafter_pk
        else _choose_default_crafter(game, plan, crafters)
    )
    context |= {"plan": plan, "crafter": crafter, "crafters": crafters, "repairing": repairing}
    if crafter is None:
        return render_page(request, game, "crafting/planner.html", **context)
    is_live = "assets" in request.GET
    data = request.GET if is_live and request.method == "GET" else get_post_data(request)
    form = PlannerForm(data, game=game, plan=plan, crafter=crafter, repairing=repairing)
    if form.is_valid() and request.method == "POST":
        draft = form.build_draft()
        try:
            return commit_and_redirect(
                request,
                game,
                projects.start_project(game, draft),
                success_url=build_campaign_url(game, "crafting:project", draft.project),
            )
        except RuleViolationError as error:
            # `game.reset()` discards the loaded rows, so look them up again for the estimate.
            game.reset()
            crafter, repairing = (
                game.get_visible_or_404(Character, crafter.pk),
                repairing and repairs.get_repairable_or_404(game, repairing.pk),
            )
            form = PlannerForm(data, game=game, plan=plan, crafter=crafter, repairing=repairing)
            add_form_error(form, error)
    template = "crafting/estimate.html" if is_live and request.htmx else "crafting/planner.html"
    draft = form.build_draft()
    hindrances = placement.update_interference(game, draft.project)
    context |= build_estimate_context(game, draft, hindrances, form.get_deadline())
    return render_page(request, game, template, form=form, **context)


def _choose_default_crafter(game: Game, plan: Blueprint, crafters: list[Character]) -> Character | None:
    """Return the most skilled of `crafters`, preferring those who know `plan`."""
    return max(
        crafters,
        key=lambda pc: (plans.can_use_plan(game, pc, plan), checks.get_skill_level(game, pc, CRAFTING)),
        default=None,
    )
