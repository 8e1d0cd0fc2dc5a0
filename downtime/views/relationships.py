"""Pages for treaties, bonds and satellites."""

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY, Tone
from campaigns.persistence.game import Game
from campaigns.web.access import require_gm_access
from campaigns.web.shortcuts import (
    build_campaign_url,
    confirm_removal,
    get_post_data,
    process_form_page,
    process_row_form,
)
from communities.services.allegiance import get_home_community
from downtime import relationships
from downtime.forms.tasks import BondForm, SatelliteForm, TreatyForm
from downtime.models import Bond, Expedition, Scene, Treaty
from downtime.task_queue.handlers import satellites, upkeep

gm = require_gm_access(DESTINY)


@gm
def create_treaty(request: Request, game: Game, pk: UUID | None = None) -> HttpResponse:
    """Create a treaty. `pk` is the parley scene that this ends, if any."""
    scene = game.get_visible_or_404(Scene, pk) if pk else None
    envoy = scene.character if scene else None
    initial = {
        "keeper": envoy,
        "community": envoy and get_home_community(game, envoy),
        "neighbour": scene and scene.neighbour,
    }
    form = TreatyForm(get_post_data(request), game=game, initial=initial)

    def save_form() -> str:
        treaty = form.save()
        relationships.reset_due_day(game, treaty)
        if (keeper := form.cleaned_data["keeper"]) and not treaty.is_secret:
            upkeep.enqueue_upkeep(game, keeper, treaty)
            upkeep.start_due_upkeep(game)
        if scene:
            game.remove(scene)
        relationships.record_treaty_entry(
            game, treaty, f"{treaty.community} makes a treaty: {treaty}.", Tone.GOOD
        )
        return f"Made a treaty: {treaty}"

    to = build_campaign_url(game, "downtime:tasks")
    return process_form_page(
        request, game, form, save_form, title="New treaty", success_url=to, template="downtime/treaty.html"
    )


@gm
def edit_treaty(request: Request, game: Game, pk: UUID) -> HttpResponse:
    return process_row_form(
        request,
        game,
        TreatyForm,
        game.get_visible_or_404(Treaty, pk),
        success_url=build_campaign_url(game, "downtime:tasks"),
    )


@gm
def edit_bond(request: Request, game: Game, pk: UUID) -> HttpResponse:
    row = game.get_visible_or_404(Bond, pk)
    return process_row_form(
        request,
        game,
        BondForm,
        row,
        success_url=build_campaign_url(game, "characters:sheet", row.character),
        removable=False,
    )


@gm
@require_POST
def lose_bond(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Ask for confirmation, and then end a PC's bond with a loved one."""
    row = game.get_visible_or_404(Bond, pk)
    sheet_url = build_campaign_url(game, "characters:sheet", row.character)
    return confirm_removal(request, game, row, success_url=sheet_url, summary=f"{row.character} lost {row}")


@gm
def found_satellite(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Ask for a name and an administrator, and create a finished expedition's satellite."""
    expedition, form = (
        game.get_visible_or_404(Expedition, pk),
        SatelliteForm(get_post_data(request), game=game),
    )

    def save_form() -> str:
        name = form.cleaned_data["name"]
        administrator = form.cleaned_data["follower"] or form.cleaned_data["npc"]
        return f"Founded {satellites.found_satellite(game, expedition, name, administrator)}"

    intro = f"Its administrator is a follower of level {satellites.ADMINISTRATOR_LEVEL} or more, or an NPC."
    to = build_campaign_url(game, "communities:region")
    return process_form_page(
        request,
        game,
        form,
        save_form,
        title=f"Found {expedition}",
        success_url=to,
        intro=intro,
        submit="Found it",
    )
