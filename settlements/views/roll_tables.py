"""Listing, editing and rolling on the settlement roll tables."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import (
    build_campaign_url,
    get_post_data,
    process_form_page,
    redirect_to_url,
    render_page,
)
from settlements.forms import RollTableForm
from settlements.presenters.roll_tables import list_table_summaries
from settlements.rules.roll_tables import TABLE_DESCRIPTIONS, RollTable
from settlements.services import roll_tables
from settlements.views.settlements import gm


@gm
def list_tables(request: Request, game: Game) -> HttpResponse:
    return render_page(request, game, "settlements/tables.html", rows=list_table_summaries(game))


@gm
def edit_table(request: Request, game: Game, key: str) -> HttpResponse:
    table = _get_table_or_404(key)
    form = RollTableForm(
        get_post_data(request),
        game=game,
        initial={"entries": "\n".join(roll_tables.get_table_entries(game, table))},
    )

    def save_form() -> str:
        roll_tables.replace_table_entries(game, table, form.cleaned_data["entries"].splitlines())
        return f"Edited the {table.label} table"

    success_url = build_campaign_url(game, "settlements:tables")
    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=f"{table.label} table",
        intro=TABLE_DESCRIPTIONS[table],
        success_url=success_url,
    )


@gm
@require_POST
def roll_table_entry(request: Request, game: Game, key: str) -> HttpResponse:
    table = _get_table_or_404(key)
    entry = roll_tables.roll_table_entry(game, table, game.get_next_attempt_dice(table.label, "table", table))
    ledger.commit_changes(game, f"Rolled on the {table.label} table: {entry}")
    # An info message stays on screen until dismissed, unlike a success message.
    messages.info(request, entry)
    return redirect_to_url(request, game)


def _get_table_or_404(key: str) -> RollTable:
    if key not in RollTable:
        raise Http404
    return RollTable(key)
