"""The fight page, and the actions of the GM and the active fighter."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.persistence.game import Game
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    render_page,
)
from characters.services import roster
from minimal_d6.forms.fights import AttackForm, EnemyForm
from minimal_d6.models import Enemy, FightLogEntry, Sheet
from minimal_d6.presenters import fight_tracker
from minimal_d6.services import attacks, fights, sheets
from minimal_d6.views.sheets import get_controlled_fighter, get_playable_sheet, gm, member

TEMPLATE = "minimal_d6/fight.html"
FIGHTS_PER_PAGE, LOG_ENTRIES_PER_PAGE = 10, 100


def _build_turn_context(game: Game, data: QueryDict | None = None) -> dict[str, Any]:
    """Return the attack form and odds of the active fighter, or nothing if the viewer does not control it."""
    active_fighter = fights.find_active_fighter(game)
    sheet = active_fighter if isinstance(active_fighter, Sheet) else None
    if active_fighter is None or not (
        roster.can_play_character(game, sheet.character) if sheet else game.is_gm
    ):
        return {}
    form = AttackForm(data, game=game, attacker=active_fighter)
    attack_odds = attacks.compute_attack_odds(game, form.build_attack()) if form.targets else None
    return {"form": form, "odds": attack_odds, "devices": sheet and sheets.list_devices(game, sheet)}


@member
def show_fight(request: Request, game: Game) -> HttpResponse:
    past_fights = Paginator(fight_tracker.get_past_fights(game), FIGHTS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    return render_page(
        request,
        game,
        TEMPLATE,
        tracker=fight_tracker.build_fight_tracker(game),
        past_fights=past_fights,
        **_build_turn_context(game),
    )


@member
def show_log(request: Request, game: Game, number: int) -> HttpResponse:
    """Show the paginated log of the fight with this `number`."""
    paginator = Paginator(game.query_history(FightLogEntry).filter(fight=number), LOG_ENTRIES_PER_PAGE)
    if not paginator.count:
        raise Http404
    log_entries = paginator.get_page(request.GET.get("page"))
    return render_page(request, game, "minimal_d6/log.html", number=number, log_entries=log_entries)


@member
def preview_attack_odds(request: Request, game: Game) -> HttpResponse:
    return render_page(
        request, game, "minimal_d6/parts/attack.html#odds", **_build_turn_context(game, request.GET)
    )


@member
def submit_attack(request: Request, game: Game, pk: UUID) -> HttpResponse:
    fights.require_turn(game, get_controlled_fighter(game, pk))
    turn_context = _build_turn_context(game, get_post_data(request))
    form = turn_context.pop("form")
    return process_form_page(
        request,
        game,
        form,
        lambda: attacks.resolve_attack(game, form.build_attack()),
        title="Fight",
        success_url="",
        template=TEMPLATE,
        tracker=lambda: fight_tracker.build_fight_tracker(game),  # lazy, so it is built after a rollback
        **turn_context,
    )


@member
@require_POST
def end_turn(request: Request, game: Game, pk: UUID) -> HttpResponse:
    fighter = get_controlled_fighter(game, pk)
    fights.require_turn(game, fighter)
    fights.advance_turn(game)
    return commit_and_redirect(request, game, f"{fighter}'s turn is over")


@gm
@require_POST
def start_fight(request: Request, game: Game) -> HttpResponse:
    fights.start_fight(game)
    return commit_and_redirect(
        request, game, "A fight begins", success_url=build_campaign_url(game, "minimal_d6:add_enemy")
    )


@gm
@require_POST
def end_fight(request: Request, game: Game) -> HttpResponse:
    fights.end_fight(game)
    return commit_and_redirect(request, game, "The fight is over")


@gm
def edit_enemy(request: Request, game: Game, pk: UUID | None = None) -> HttpResponse:
    """Edit the enemy `pk`, or add enemies to the fight if `pk` is None."""
    row = game.get_visible_or_404(Enemy, pk) if pk else Enemy()
    intro = "An enemy has as much health as its level."
    return process_row_form(
        request, game, EnemyForm, row, success_url=build_campaign_url(game, "minimal_d6:fight"), intro=intro
    )


@gm
@require_POST
def reveal_enemy(request: Request, game: Game, pk: UUID) -> HttpResponse:
    enemy = game.get_visible_or_404(Enemy, pk)
    enemy.secret = False
    return commit_and_redirect(request, game, fights.add_log_entry(game, f"{enemy} joins the fight.", enemy))


@gm
@require_POST
def add_character_to_fight(request: Request, game: Game, pk: UUID) -> HttpResponse:
    sheet = get_playable_sheet(game, pk)
    fights.add_fighter(game, sheet)
    return commit_and_redirect(request, game, fights.add_log_entry(game, f"{sheet} joins the fight.", sheet))


@gm
@require_POST
def remove_character_from_fight(request: Request, game: Game, pk: UUID) -> HttpResponse:
    sheet = get_playable_sheet(game, pk)
    sheet.turn_position = 0
    return commit_and_redirect(request, game, fights.add_log_entry(game, f"{sheet} leaves the fight.", sheet))


@gm
@require_POST
def give_turn(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Make it the turn of the fighter `pk`, without changing the turn order."""
    fighter = get_controlled_fighter(game, pk)
    fights.give_turn(game, fighter)
    return commit_and_redirect(request, game, f"It is {fighter}'s turn")


@gm
@require_POST
def move_fighter_earlier(request: Request, game: Game, pk: UUID) -> HttpResponse:
    fighter = get_controlled_fighter(game, pk)
    fights.move_fighter_earlier(game, fighter)
    return commit_and_redirect(request, game, f"{fighter} acts earlier")
