"""Views that show, transfer, adjust and salvage stock."""

from collections.abc import Callable
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import build_campaign_url, get_post_data, process_form_page, render_page
from characters.models import StockEntry
from crafting.forms.stock import AdjustStockForm, SalvageForm, TransferForm
from crafting.presenters import shortages, stock
from crafting.services import supplies
from crafting.services.supplies import StockHolder
from crafting.views import member

PAGE_SIZE = 60


@member
def show_stock(request: Request, game: Game) -> HttpResponse:
    """Show each visible holder's crafting materials, and the history of their changes."""
    holders = supplies.list_visible_holders(game)
    entries = game.query_history(StockEntry).filter(holder_id__in=[holder.pk for holder in holders])
    pages = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    inventories = [stock.build_inventory(game, holder) for holder in holders]
    return render_page(
        request,
        game,
        "crafting/stock.html",
        inventories=inventories,
        pages=pages,
        movements=stock.group_stock_entries(pages),
    )


def _get_permitted_holder(
    game: Game, pk: UUID, is_allowed: Callable[[Game, StockHolder], bool]
) -> StockHolder:
    """Return the stock holder `pk`. Raise a 404 if it is hidden, or a 403 unless `is_allowed`."""
    holder = next((holder for holder in supplies.list_visible_holders(game) if holder.pk == pk), None)
    if holder is None:
        raise Http404
    if not is_allowed(game, holder):
        raise PermissionDenied(f"{holder}’s stock is not yours to change.")
    return holder


@member
def transfer_stock(request: Request, game: Game, pk: UUID) -> HttpResponse:
    giver = _get_permitted_holder(game, pk, supplies.may_take_stock)
    form = TransferForm(get_post_data(request), game=game, holder=giver, initial=request.GET.dict())
    suggestions = shortages.suggest_outgoing_transfers(game, giver)
    return process_form_page(
        request,
        game,
        form,
        form.save,
        title=f"Give from {giver}’s stock",
        success_url=build_campaign_url(game, "crafting:stock"),
        submit="Give",
        template="crafting/give.html",
        suggested_transfers=suggestions,
    )


@member
def adjust_stock(request: Request, game: Game, pk: UUID) -> HttpResponse:
    holder = _get_permitted_holder(game, pk, supplies.may_adjust_stock)
    form = AdjustStockForm(get_post_data(request), game=game, holder=holder)
    return process_form_page(
        request,
        game,
        form,
        lambda: supplies.adjust_stock(game, holder, **form.cleaned_data),
        title=f"Add to {holder}’s stock",
        success_url=build_campaign_url(game, "crafting:stock"),
    )


@member
def salvage_source(request: Request, game: Game) -> HttpResponse:
    """Show and process the form that rolls a salvaged source's yield and adds it to stock."""
    form = SalvageForm(get_post_data(request), game=game)
    return process_form_page(
        request,
        game,
        form,
        lambda: supplies.salvage_source(game, **form.cleaned_data),
        title="Salvage",
        intro="Once a salvaging check has succeeded, this rolls what the source gives and puts it in stock.",
        success_url=build_campaign_url(game, "crafting:stock"),
        submit="Roll",
    )
