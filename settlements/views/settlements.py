"""Generating, showing and editing settlements, their districts and their locations."""

from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_signed
from campaigns.web.access import require_gm_access, require_member_access
from campaigns.web.shortcuts import build_campaign_url, commit_and_redirect, process_row_form, render_page
from characters.steppers import apply_steps
from settlements.forms import DistrictForm, LocationForm, RerollForm, SettlementForm
from settlements.models import SETTLEMENTS, District, Location, Settlement
from settlements.presenters import settlements, visit_logs
from settlements.presenters.visits import build_visit_view_model
from settlements.services import community_links, drafts, troubles

gm, member = require_gm_access(SETTLEMENTS), require_member_access(SETTLEMENTS)


def get_settlement_url(game: Game, settlement: Settlement) -> str:
    return build_campaign_url(game, "settlements:detail", settlement)


@member
def list_settlements(request: Request, game: Game) -> HttpResponse:
    return render_page(
        request,
        game,
        "settlements/list.html",
        entries=settlements.build_settlement_view_models(game),
        visit=build_visit_view_model(game),
        visit_summaries=visit_logs.get_visit_summaries(game),
    )


@member
def show_settlement(request: Request, game: Game, pk: UUID) -> HttpResponse:
    settlement = game.get_visible_or_404(Settlement, pk)
    template = "settlements/draft.html" if settlement.draft else "settlements/detail.html"
    return render_page(
        request,
        game,
        template,
        settlement=settlement,
        entry=settlements.build_settlement_view_model(game, settlement),
        visit=build_visit_view_model(game),
        visit_summaries=visit_logs.get_visit_summaries(game, settlement_id=settlement.pk),
        status_range=troubles.get_status_range(game, settlement),
        rank=community_links.compute_settlement_rank(game, settlement)
        if game.is_rule_set_enabled(DESTINY)
        else None,
    )


@gm
@require_POST
def generate_draft(request: Request, game: Game) -> HttpResponse:
    """Generate a random draft settlement, and redirect to it."""
    settlement = drafts.generate_draft(game)
    return commit_and_redirect(
        request, game, f"Rolled up {settlement}", success_url=get_settlement_url(game, settlement)
    )


@gm
@require_POST
def reroll_draft(request: Request, game: Game, pk: UUID) -> HttpResponse:
    settlement, form = game.get_visible_or_404(Settlement, pk), RerollForm(request.POST)
    if not form.is_valid():
        raise BadRequest("A settlement has no such part.")
    summary = f"Rerolled the {form.cleaned_data['part'] or 'unlocked parts'} of {settlement}"
    drafts.reroll_draft(game, settlement, **form.cleaned_data)
    return commit_and_redirect(request, game, summary)


@gm
@require_POST
def keep_draft(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Turn a draft into a permanent settlement, optionally a secret one."""
    settlement = game.get_visible_or_404(Settlement, pk)
    drafts.keep_draft(settlement, secret="secret" in request.POST)
    return commit_and_redirect(request, game, f"Kept {settlement}")


@gm
def edit_settlement(request: Request, game: Game, pk: UUID | None = None) -> HttpResponse:
    settlement = game.get_visible_or_404(Settlement, pk) if pk else Settlement()
    list_url = build_campaign_url(game, "settlements:list")
    success_url = get_settlement_url(game, settlement) if pk else list_url
    return process_row_form(
        request, game, SettlementForm, settlement, success_url=success_url, after_removal=list_url
    )


@gm
@require_POST
def change_status(request: Request, game: Game, pk: UUID, step: int) -> HttpResponse:
    """Change the party's numeric status in a settlement from a − or + control."""

    def adjust_status(amount: int) -> str:
        settlement = game.get_visible_or_404(Settlement, pk)
        troubles.validate_status(game, settlement, settlement.status + amount)
        settlement.status += amount
        return f"Status in {settlement} is now {format_signed(settlement.status)}"

    return apply_steps(request, game, step, adjust_status)


@gm
@require_POST
def end_shift(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Clear the settlement's `shift`, the text of a temporary change to the whole place."""
    settlement = game.get_visible_or_404(Settlement, pk)
    settlement.shift = ""
    return commit_and_redirect(request, game, f"{settlement} is back to normal")


@gm
def add_district(request: Request, game: Game, pk: UUID) -> HttpResponse:
    settlement = game.get_visible_or_404(Settlement, pk)
    return process_row_form(
        request,
        game,
        DistrictForm,
        District(settlement=settlement),
        success_url=get_settlement_url(game, settlement),
    )


@gm
def edit_district(request: Request, game: Game, pk: UUID) -> HttpResponse:
    district = game.get_visible_or_404(District, pk)
    return process_row_form(
        request, game, DistrictForm, district, success_url=get_settlement_url(game, district.settlement)
    )


@gm
def add_location(request: Request, game: Game, pk: UUID) -> HttpResponse:
    settlement = game.get_visible_or_404(Settlement, pk)
    return process_row_form(
        request,
        game,
        LocationForm,
        Location(settlement=settlement),
        success_url=get_settlement_url(game, settlement),
    )


@gm
def edit_location(request: Request, game: Game, pk: UUID) -> HttpResponse:
    location = game.get_visible_or_404(Location, pk)
    return process_row_form(
        request, game, LocationForm, location, success_url=get_settlement_url(game, location.settlement)
    )
