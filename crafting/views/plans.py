"""Views that list, edit and teach plans."""

from django.http import HttpResponse

from accounts.access import Request
from campaigns.persistence import removal
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from characters.models import Character
from characters.rules.types import CRAFTING
from characters.services import checks
from crafting.forms.fields import list_playable_characters
from crafting.forms.plans import PlanForm
from crafting.forms.projects import CheckForm, LearnPlanForm
from crafting.models import Plan
from crafting.presenters import library
from crafting.rules.starter import STARTER_PLANS
from crafting.services import plans
from crafting.views import gm, member


@member
def show_library(request: Request, game: Game) -> HttpResponse:
    """Show the crafting plans that match the search, grouped by whether they can be started."""
    crafters = list_playable_characters(game)
    requested_crafter = _get_requested_character(request, game, "by")
    crafter = requested_crafter or max(
        crafters, key=lambda pc: checks.get_skill_level(game, pc, CRAFTING), default=None
    )
    query, kind = request.GET.get("q", "").strip(), request.GET.get("kind")
    context = library.build_library_context(game, crafter, query, kind)
    context |= {"crafters": crafters, "requested_crafter": requested_crafter}
    return render_page(request, game, "crafting/library.html", **context)


@gm
def create_plan(request: Request, game: Game) -> HttpResponse:
    return process_row_form(
        request,
        game,
        PlanForm,
        Plan(),
        success_url=build_campaign_url(game, "crafting:library"),
        template="crafting/plan_form.html",
    )


@gm
def edit_plan(request: Request, game: Game, key: str) -> HttpResponse:
    """Edit a custom or starter plan. Posting "restore" discards the edits to a starter plan."""
    row, planner_url = plans.get_editable_row(game, key), build_campaign_url(game, "crafting:planner", key)
    template = "crafting/plan_form.html"
    if (starter := STARTER_PLANS.get(row.replaces)) is None:
        library_url = build_campaign_url(game, "crafting:library")
        return process_row_form(
            request,
            game,
            PlanForm,
            row,
            success_url=planner_url,
            after_removal=library_url,
            template=template,
        )
    if "restore" in request.POST:
        removal.remove_row(game, row)
        summary = f"Restored the starter plan for {starter}"
        return commit_and_redirect(request, game, summary, success_url=planner_url)
    # The first edit of a starter plan creates its row, which `process_row_form` would log as an addition.
    form = PlanForm(get_post_data(request), game=game, instance=row)
    return process_form_page(
        request,
        game,
        form,
        lambda: f"Edited {form.save()}",
        title=f"Edit {row}",
        success_url=planner_url,
        template=template,
        restorable=bool(row.serial),
    )


@member
def learn_plan(request: Request, game: Game, key: str) -> HttpResponse:
    """Show and process the form that gives a character the plan `key`, without a roll."""
    plan = plans.get_plan_or_404(game, key)
    form = LearnPlanForm(get_post_data(request), game=game, initial=request.GET.dict())
    return process_form_page(
        request,
        game,
        form,
        lambda: plans.learn_plan(game, form.cleaned_data["character"], plan),
        title=f"Learn the plan for {plan}",
        intro="For a plan that came with a new tier, or was found, bought or taught in play. "
        "It takes no time and no roll, so it is for the GM to say that it happened.",
        success_url=_get_planner_url(request, game, key),
        submit="Learn it",
    )


@member
def develop_seed(request: Request, game: Game, key: str) -> HttpResponse:
    """Show and process the roll that turns a plan seed into knowledge of the plan `key`."""
    plan = plans.get_plan_or_404(game, key)
    form = CheckForm(
        get_post_data(request), game=game, check=plans.build_seed_check(plan), initial=request.GET.dict()
    )
    return process_form_page(
        request,
        game,
        form,
        lambda: plans.develop_seed(game, plan=plan, **form.cleaned_data),
        title=f"Develop a seed into {plan}",
        intro=f"It takes 1 plan seed and a difficulty {plan.level} roll to understand numenera.",
        success_url=_get_planner_url(request, game, key),
        submit="Roll",
    )


def _get_requested_character(request: Request, game: Game, parameter_name: str) -> Character | None:
    requested_pk = request.POST.get(parameter_name) or request.GET.get(parameter_name)
    return next((pc for pc in list_playable_characters(game) if str(pc.pk) == requested_pk), None)


def _get_planner_url(request: Request, game: Game, key: str) -> str:
    """Return the planner URL for plan `key` and the character that the request names, if any."""
    crafter = _get_requested_character(request, game, "character")
    arguments = (key, crafter) if crafter else (key,)
    return build_campaign_url(game, "crafting:planner", *arguments)
