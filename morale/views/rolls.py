"""Views that roll group checks, First Impressions and Recruitment Checks."""

from collections.abc import Callable
from dataclasses import replace
from uuid import UUID

from django.http import Http404, HttpResponse

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    render_page,
)
from morale.forms.rolls import MeetingForm, RallyForm, RecruitForm, RollForm
from morale.models import Group, Person
from morale.presenters.groups import CheckPreview
from morale.rules.worksheet import CheckType
from morale.services import group_checks, recruitment
from morale.services.membership import get_roster
from morale.services.recruitment import Interaction
from morale.views import gm, member


@gm
def roll_check(request: Request, game: Game, pk: UUID, need: str) -> HttpResponse:
    """Roll the check `need`: from a button on the worksheet, or from the form for entering dice."""
    if need not in CheckType:
        raise Http404
    group, name = game.get_visible_or_404(Group, pk), f"{need.capitalize()} Check"
    form = RollForm(get_post_data(request), game=game, attempt=group.checks_made)

    def submit_roll() -> str:
        result = group_checks.roll_group_check(game, group, CheckType(need), form.get_entered_dice())
        return form.format_summary(f"{name} in {group}: {result}")

    if request.htmx and form.is_valid():
        return commit_and_redirect(request, game, submit_roll())
    return process_form_page(
        request,
        game,
        form,
        submit_roll,
        title=name,
        success_url=build_campaign_url(game, "morale:group", group),
        submit="Roll",
    )


@gm
def roll_remnant_check(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Show and process one leader's check to keep part of a dissolving group together."""
    group = game.get_visible_or_404(Group, pk)
    leaders, initial = (
        group_checks.list_remnant_leaders(get_roster(game, group)),
        {"leader": request.GET.get("leader")},
    )
    form = RallyForm(get_post_data(request), game=game, leaders=leaders, initial=initial)

    def submit_roll() -> str:
        leader = form.cleaned_data["leader"]
        result = group_checks.roll_remnant_check(game, group, leader, form.get_entered_dice())
        return form.format_summary(f"{leader} rallies {group}: {result}")

    success_url = build_campaign_url(game, "morale:group", group)
    return process_form_page(
        request, game, form, submit_roll, title="Keep a remnant", success_url=success_url, submit="Roll"
    )


@member
def roll_first_impression(request: Request, game: Game, pk: UUID) -> HttpResponse:
    form = MeetingForm(get_post_data(request), game=game, npc=_get_npc(game, pk))
    return _handle_interaction(
        request,
        game,
        form,
        lambda interaction: recruitment.roll_first_impression(game, interaction),
        f"Meet {form.npc}",
    )


@member
def recruit_npc(request: Request, game: Game, pk: UUID) -> HttpResponse:
    form = RecruitForm(get_post_data(request), game=game, npc=_get_npc(game, pk))

    def submit_offer(interaction: Interaction) -> str:
        return recruitment.attempt_recruitment(
            game, interaction, form.cleaned_data["approach"], form.cleaned_data["pitch"]
        )

    return _handle_interaction(request, game, form, submit_offer, f"Recruit {form.npc}")


def _get_npc(game: Game, pk: UUID) -> Person:
    if (person := game.get_visible_or_404(Person, pk)).is_pc:
        raise RuleViolationError(f"{person} is a PC, and makes up their own mind.")
    return person


def _handle_interaction(
    request: Request, game: Game, form: MeetingForm, attempt: Callable[[Interaction], str], title: str
) -> HttpResponse:
    """Render the odds for an htmx request, or else process `form` by calling `attempt`."""
    prospects = CheckPreview.from_terms(form.build_interaction().list_terms(game))
    if request.htmx:
        return render_page(request, game, "morale/parts/odds.html", prospects=prospects)
    return process_form_page(
        request,
        game,
        form,
        lambda: form.format_summary(
            attempt(replace(form.build_interaction(), entered_dice=form.get_entered_dice()))
        ),
        title=title,
        success_url=build_campaign_url(game, "morale:person", form.npc),
        template="morale/approach.html",
        prospects=prospects,
        submit="Roll",
    )
