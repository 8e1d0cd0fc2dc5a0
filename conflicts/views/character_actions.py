"""A PC's action in the next exchange. Every URL identifies the conflict, the character and the exchange."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import Request, View
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.shortcuts import (
    build_campaign_url,
    commit_and_redirect,
    get_post_data,
    process_form_page,
    process_row_form,
    redirect_to_url,
    render_page,
)
from characters.models import Ability, Character
from characters.services import roster
from conflicts.forms.character_actions import AbilityForm, RollForm, RulingForm
from conflicts.models import CharacterAction, Conflict
from conflicts.presenters.character_actions import build_roll_odds, format_action_effect
from conflicts.presenters.conflict import ConflictViewModel
from conflicts.rules.community_tasks import COMMUNITY_TASKS
from conflicts.services import character_actions, commands
from conflicts.views.access import gm, member


@dataclass(frozen=True)
class CharacterTurn:
    """The conflict, character and exchange that a URL identifies."""

    game: Game
    conflict: Conflict
    character: Character
    exchange: int

    @property
    def conflict_url(self) -> str:
        return build_campaign_url(self.game, "conflicts:detail", self.conflict)

    def build_url(self, name: str) -> str:
        """Return the URL of the route `name` for this conflict, character and exchange."""
        return build_campaign_url(self.game, name, self.conflict, self.character, self.exchange)

    def declare(self, key: str, words: str = "") -> CharacterAction:
        """Declare the character's action: a task key, "sits_out", or "ability" with `words`."""
        return character_actions.declare_action(
            self.game, self.conflict, self.character, self.exchange, key, words
        )

    def get_unrolled_action(self) -> CharacterAction:
        action = character_actions.find_declared_action(self.game, self.conflict, self.character)
        if action is None:
            raise RuleViolationError(f"{self.character} has not declared anything for this exchange.")
        character_actions.validate_action_unrolled(action)
        return action

    def build_roll_form(self, data: Any) -> RollForm:
        action = self.get_unrolled_action()
        if action.target is None or action.target.is_hidden:
            raise RuleViolationError(f"{self.character} has nothing to roll for yet.")
        return RollForm(data, game=self.game, action=action)


def require_current_turn(view: Callable[..., HttpResponse]) -> View:
    """Decorate `view` to take a `CharacterTurn`. A rule violation redirects to the conflict's page."""

    @wraps(view)
    def run_view(
        request: Request, game: Game, pk: UUID, character: UUID, exchange: int, **kwargs: Any
    ) -> HttpResponse:
        turn = CharacterTurn(
            game,
            game.get_visible_or_404(Conflict, pk),
            roster.find_playable_character(game, character),
            exchange,
        )
        try:
            commands.validate_next_exchange(turn.conflict, exchange)
            return view(request, game, turn, **kwargs)
        except RuleViolationError as error:
            messages.error(request, str(error))
            return redirect_to_url(request, game, turn.conflict_url)

    return run_view


@member
@require_current_turn
def show_action_choices(request: Request, game: Game, turn: CharacterTurn) -> HttpResponse:
    return render_page(
        request,
        game,
        "conflicts/choose.html",
        conflict_view=ConflictViewModel(game, turn.conflict),
        pc=turn.character,
    )


@member
@require_POST
@require_current_turn
def declare_task(request: Request, game: Game, turn: CharacterTurn, task: str) -> HttpResponse:
    """Declare the community task `task` as the PC's action, and redirect to its roll."""
    if task not in COMMUNITY_TASKS:
        raise Http404
    ledger.commit_changes(game, f"{turn.character} declares {turn.declare(task)}")
    return redirect_to_url(request, game, turn.build_url("conflicts:roll"))


@member
@require_POST
@require_current_turn
def skip_exchange(request: Request, game: Game, turn: CharacterTurn) -> HttpResponse:
    """Record that the PC takes no action in this exchange."""
    turn.declare(CharacterAction.SITS_OUT)
    return commit_and_redirect(
        request, game, f"{turn.character} sits out exchange {turn.exchange}", success_url=turn.conflict_url
    )


@member
@require_current_turn
def declare_ability(request: Request, game: Game, turn: CharacterTurn) -> HttpResponse:
    """Show and process the form for a free-text action, on which the GM then rules."""
    form = AbilityForm(get_post_data(request), game=game)
    return process_form_page(
        request,
        game,
        form,
        lambda: (
            f"{turn.character} declares {turn.declare(CharacterAction.ABILITY, form.cleaned_data['words'])}"
        ),
        title=f"{turn.character} tries something else",
        submit="Ask the GM",
        success_url=turn.conflict_url,
        template="conflicts/ability.html",
        abilities=game.list_visible(Ability, character=turn.character),
    )


@gm
@require_current_turn
def edit_ruling(request: Request, game: Game, turn: CharacterTurn) -> HttpResponse:
    """Let the GM set the effect, target and difficulty of a PC's declared action."""
    action, rank = turn.get_unrolled_action(), character_actions.get_great_act_rank(turn.character)
    great_act = f" At tier {turn.character.tier}, a great act is rank {rank}: a blow of {rank} damage."
    return process_row_form(
        request,
        game,
        RulingForm,
        action,
        title=f"{turn.character}: {action}",
        intro=f"Say what a success is worth, for this exchange.{great_act if rank else ''}",
        success_url=turn.conflict_url,
    )


@member
@require_current_turn
def roll_action(request: Request, game: Game, turn: CharacterTurn) -> HttpResponse:
    form = turn.build_roll_form(get_post_data(request))
    effect_text = format_action_effect(form.action, form.fight, with_target="target" not in form.fields)
    return process_form_page(
        request,
        game,
        form,
        form.save,
        title=f"{turn.character}: {form.action}",
        intro=f"A success gives {effect_text}, in exchange {turn.exchange}.",
        submit="Roll",
        success_url=turn.conflict_url,
        template="conflicts/roll.html",
        odds=build_roll_odds(game, form.action, form.fight, form.build_check()),
        odds_url=turn.build_url("conflicts:odds"),
    )


@member
@require_current_turn
def preview_odds(request: Request, game: Game, turn: CharacterTurn) -> HttpResponse:
    """Render the odds fragment for the roll form's values in the query string."""
    form = turn.build_roll_form(request.GET)
    return render_page(
        request,
        game,
        "conflicts/roll.html#odds",
        odds=build_roll_odds(game, form.action, form.fight, form.build_check()) if form.is_valid() else None,
    )
