"""Views for checks, recovery rolls, Pool steppers and counters."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request
from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_signed
from campaigns.web.access import require_member_access
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    render_page,
)
from characters.forms import CheckForm
from characters.models import CYPHER, Character, CheckRoll
from characters.presenters.checks import build_odds_context
from characters.rules.checks import Check, Pool
from characters.services import checks, pools, roster
from characters.steppers import apply_steps

ROLLS_PER_PAGE = 50

member, any_member = require_member_access(DESTINY), require_member_access("")


def _find_cypher_character(game: Game, pk: UUID) -> Character:
    """Return the playable character `pk`, or raise Http404 if its system is not Cypher."""
    character = roster.find_playable_character(game, pk)
    if character.system != CYPHER:
        raise Http404
    return character


def _parse_pool(name: str) -> Pool:
    if name not in Pool:
        raise Http404
    return Pool(name)


@member
def roll_check(request: Request, game: Game, pk: UUID) -> HttpResponse:
    """Show the check form with its odds, and roll the check on submission."""
    character = _find_cypher_character(game, pk)
    form = CheckForm(get_post_data(request), game=game, character=character)
    previewed_check = form.build_check() if form.is_valid() else Check(form["difficulty"].initial, Pool.MIGHT)
    return process_form_page(
        request,
        game,
        form,
        lambda: checks.roll_check(game, character, form.build_check()),
        title=f"A check for {character}",
        success_url=build_campaign_url(game, "characters:sheet", pk),
        template="characters/check.html",
        submit="Roll",
        character=character,
        odds=build_odds_context(game, character, previewed_check),
    )


@any_member
def list_rolls(request: Request, game: Game, pk: UUID) -> HttpResponse:
    character = game.get_visible_or_404(Character, pk)
    paginator = Paginator(game.query_history(CheckRoll).filter(character_id=pk), ROLLS_PER_PAGE)
    rolls = paginator.get_page(request.GET.get("page"))
    return render_page(request, game, "characters/rolls.html", character=character, rolls=rolls)


@member
def show_check_odds(request: Request, game: Game, pk: UUID) -> HttpResponse:
    character = _find_cypher_character(game, pk)
    form = CheckForm(request.GET, game=game, character=character)
    odds_context = build_odds_context(game, character, form.build_check()) if form.is_valid() else None
    return render_page(request, game, "characters/check.html#odds", odds=odds_context)


@member
@require_POST
def adjust_pool(request: Request, game: Game, pk: UUID, pool: str, *, points: int) -> HttpResponse:
    """Spend or restore Pool points from a − or + control. `points` is the sign, 1 or -1."""

    def apply_step(amount: int) -> str:
        character = _find_cypher_character(game, pk)
        change = pools.adjust_pool(game, character, _parse_pool(pool), amount)
        return f"{character}: {format_signed(change)} {pool.capitalize()}"

    return apply_steps(request, game, points, apply_step)


@any_member
@require_POST
def adjust_counter(request: Request, game: Game, pk: UUID, counter: str, *, direction: int) -> HttpResponse:
    """Change the character's XP or shins from a − or + control."""
    if counter not in roster.COUNTER_LABELS:
        raise Http404
    return apply_steps(
        request,
        game,
        direction,
        lambda amount: roster.adjust_counter(game, roster.find_playable_character(game, pk), counter, amount),
    )


@member
@require_POST
def roll_recovery(request: Request, game: Game, pk: UUID, pool: str) -> HttpResponse:
    character = _find_cypher_character(game, pk)
    return commit_and_redirect(
        request,
        game,
        checks.record_roll(game, character, pools.roll_recovery(game, character, _parse_pool(pool))),
    )


@member
@require_POST
def spend_rest_day(request: Request, game: Game, pk: UUID) -> HttpResponse:
    character = roster.find_playable_character(game, pk)
    checks.spend_rest_day(game, character)
    return commit_and_redirect(request, game, f"{character} is well rested: every task is eased today")
