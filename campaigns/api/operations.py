"""Runs an API operation with the access checks and the lock that the pages use."""

from collections.abc import Callable
from typing import Protocol

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from ninja.errors import HttpError

from accounts.models import User
from campaigns.persistence import ledger
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.access import get_membership_or_404, read_as_member


class Credential(Protocol):
    """What an operation needs of the token that authenticated its request."""

    @property
    def user(self) -> User: ...

    @property
    def may_write(self) -> bool: ...


class TokenRequest(HttpRequest):
    auth: Credential


def run_campaign_operation[T](
    request: TokenRequest,
    slug: str,
    handler: Callable[[Game], T],
    *,
    rule_set: str = "",
    gm_only: bool = False,
) -> T:
    """Call `handler` with the campaign as the token's owner sees it.

    Any method but GET holds the campaign's lock.
    """
    member = get_membership_or_404(request.auth.user, slug)
    if gm_only and not member.is_gm:
        raise HttpError(403, "Only a GM can do that.")
    if request.method == "GET":
        return read_as_member(member, lambda game: _run_handler(handler, game, rule_set))
    if not request.auth.may_write:
        raise HttpError(403, "This token may only read.")
    with ledger.lock_game(member.campaign_id, member) as game:
        return _run_handler(handler, game, rule_set)


def _run_handler[T](handler: Callable[[Game], T], game: Game, rule_set: str) -> T:
    """Call `handler`, with a 404 for a disabled `rule_set` and a 403 or 409 for its errors."""
    if not game.is_rule_set_enabled(rule_set):
        raise Http404
    try:
        return handler(game)
    except PermissionDenied as error:
        raise HttpError(403, str(error)) from None
    except RuleViolationError as error:
        raise HttpError(409, str(error)) from None
