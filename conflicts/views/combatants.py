"""The GM's orders to one force in a conflict."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
)
from conflicts.forms.conflict import AddCombatantForm, CombatantModifierForm, DamageSharesForm, OrdersForm
from conflicts.models import Combatant, CombatantModifier, Conflict
from conflicts.rules.force_rank import ForceForm
from conflicts.rules.traits import Pool
from conflicts.services import commands
from conflicts.views.access import gm


def _find_combatant(game: Game, pk: UUID) -> Combatant:
    """Return the visible combatant `pk`. Raise a 404 if it is missing or detached."""
    combatant = game.get_visible_or_404(Combatant, pk)
    if combatant.is_detached:
        raise Http404
    return combatant


def _get_conflict_url(game: Game, combatant: Combatant) -> str:
    return build_campaign_url(game, "conflicts:detail", combatant.conflict)


@gm
def add_combatant(request: Request, game: Game, pk: UUID) -> HttpResponse:
    conflict = game.get_visible_or_404(Conflict, pk)
    form = AddCombatantForm(get_post_data(request), game=game, conflict=conflict)
    return process_form_page(
        request,
        game,
        form,
        lambda: f"{form.save()} joins {conflict}",
        title="Add a force",
        submit="Add",
        success_url=build_campaign_url(game, "conflicts:detail", pk),
        template="conflicts/join.html",
        conflict=conflict,
        force_forms=list(ForceForm),
    )


@gm
def edit_orders(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Edit a combatant's orders. Removing one that has fought withdraws it instead."""
    combatant = _find_combatant(game, pk)
    success_url = _get_conflict_url(game, combatant)
    if "remove" in request.POST and combatant.has_fought:
        return commit_and_redirect(
            request, game, commands.withdraw_combatant(combatant), success_url=success_url
        )
    return process_row_form(
        request, game, OrdersForm, combatant, title=f"Orders for {combatant}", success_url=success_url
    )


@gm
def edit_damage_shares(request: Request, game: Game, pk: UUID, exchange: int) -> HttpResponse:
    """Let the GM divide a combatant's damage in `exchange` between its targets."""
    combatant = _find_combatant(game, pk)
    form = DamageSharesForm(get_post_data(request), game=game, combatant=combatant)
    return process_form_page(
        request,
        game,
        form,
        lambda: commands.set_damage_shares(game, combatant, exchange, form.cleaned_data),
        title=f"Share out the damage of {combatant}",
        intro=f"It deals {form.damage} in exchange {exchange}. What you leave over follows its orders.",
        success_url=_get_conflict_url(game, combatant),
    )


@gm
@require_POST
def order_retreat(request: Request, game: Game, pk: UUID, exchange: int) -> HttpResponse:
    return commit_and_redirect(
        request, game, commands.order_retreat(game, _find_combatant(game, pk), exchange)
    )


@gm
@require_POST
def set_odd_point_pool(request: Request, game: Game, pk: UUID, pool: str) -> HttpResponse:
    """Choose the pool that takes the extra point when odd damage is next split."""
    combatant = _find_combatant(game, pk)
    if pool not in Pool:
        raise Http404
    combatant.odd_point = pool
    return commit_and_redirect(request, game, f"The next odd point on {combatant} goes to {pool}")


@gm
@require_POST
def reveal_combatant(request: Request, game: Game, pk: UUID) -> HttpResponse:
    combatant = _find_combatant(game, pk)
    commands.reveal_combatant(combatant)
    return commit_and_redirect(request, game, f"Revealed {combatant}")


@gm
def add_combatant_modifier(request: Request, game: Game, pk: UUID) -> HttpResponse:
    combatant = _find_combatant(game, pk)
    modifier = CombatantModifier(combatant=combatant, first=combatant.conflict.next_exchange)
    return process_row_form(
        request,
        game,
        CombatantModifierForm,
        modifier,
        title=f"A modifier for {combatant}",
        success_url=_get_conflict_url(game, combatant),
    )


@gm
def edit_combatant_modifier(request: Request, game: Game, pk: UUID) -> HttpResponse:
    row = game.get_visible_or_404(CombatantModifier, pk)
    return process_row_form(
        request, game, CombatantModifierForm, row, success_url=_get_conflict_url(game, row.combatant)
    )
