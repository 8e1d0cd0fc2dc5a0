"""Pages for custom task and event kinds, and for the event table."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse

from accounts.access import Request
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.web.access import require_gm_access
from campaigns.web.shortcuts import (
    build_campaign_url,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from downtime.events import roll_table
from downtime.forms.custom import CustomKindForm
from downtime.forms.events import EventTableForm
from downtime.models import CustomEvent, CustomTask
from downtime.rules.events import roll_ranges

gm = require_gm_access(DESTINY)


@gm
def list_custom_kinds(request: Request, game: Game) -> HttpResponse:
    return render_page(
        request, game, "downtime/custom.html", tasks=game.all(CustomTask), events=game.all(CustomEvent)
    )


@gm
def edit_custom_kind(
    request: Request, game: Game, form: type[CustomKindForm[Any]], pk: UUID | None = None
) -> HttpResponse:
    model = form._meta.model
    row = game.get_visible_or_404(model, pk) if pk else model()
    return process_row_form(request, game, form, row, success_url=build_campaign_url(game, "downtime:custom"))


@gm
def edit_event_table(request: Request, game: Game) -> HttpResponse:
    form = EventTableForm(get_post_data(request), game=game)

    def save_form() -> str:
        form.save()
        return "Changed the event table"

    return process_form_page(
        request,
        game,
        form,
        save_form,
        title="Event table",
        success_url=build_campaign_url(game, "downtime:event_table"),
        template="downtime/event_table.html",
        faults=list(
            roll_ranges.iter_table_warnings(roll_table.get_roll_table(game), lambda key: form.kinds[key].name)
        ),
    )
