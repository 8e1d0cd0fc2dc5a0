"""View decorators that load the campaign, authorise the viewer and pass a `Game` to the view.

A POST gets a locked game inside a transaction. An uncaught `RuleViolationError` becomes a flash message.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.cache import add_never_cache_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from accounts.access import AccessRule, Request, View, declare_access_rule
from accounts.models import User
from campaigns.models import Membership
from campaigns.persistence import ledger
from campaigns.persistence.consistent_reads import read_with_retry
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.web.referer import get_referer


def get_membership_or_404(user: User, slug: str) -> Membership:
    """Return the membership of `user` in the campaign `slug`.

    A non-member gets Http404, as for a missing campaign.
    """
    memberships = Membership.objects.select_related("campaign")
    try:
        member = memberships.get(user=user, campaign__slug=slug, campaign__deleted_at=None)
    except Membership.DoesNotExist:
        raise Http404 from None
    member.user = user
    return member


def read_as_member[T](member: Membership, read: Callable[[Game], T]) -> T:
    """Return `read(game)` for a consistent, lock-free game with the visibility of `member`."""
    return read_with_retry(member.campaign, member, read)


def redirect_to_referer(request: Request, game: Game) -> HttpResponse:
    """Redirect to the referring page if it is on this host, and otherwise to the campaign's home page."""
    referer_url = get_referer(request)
    is_safe = url_has_allowed_host_and_scheme(referer_url, {request.get_host()})
    return redirect(referer_url if is_safe else game.campaign)


def _build_access_decorator(rule: AccessRule, rule_set: str) -> Callable[[View], View]:
    """Return a view decorator that requires `rule` and an enabled `rule_set`, and passes a `Game` to the
    view.
    """

    def decorate_view(view: View) -> View:
        def call_view(request: Request, game: Game, kwargs: dict[str, Any]) -> HttpResponseBase:
            if not game.is_rule_set_enabled(rule_set):
                raise Http404
            return view(request, game, **kwargs)

        def call_with_lock(request: Request, member: Membership, kwargs: dict[str, Any]) -> HttpResponseBase:
            with ledger.lock_game(member.campaign_id, member) as game:
                return call_view(request, game, kwargs)

        def call_without_lock(
            request: Request, member: Membership, kwargs: dict[str, Any]
        ) -> HttpResponseBase:
            return read_as_member(member, lambda game: call_view(request, game, kwargs))

        @wraps(view)
        def authorize_request(request: Request, slug: str, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                login_redirect = redirect_to_login(request.get_full_path())
                return HttpResponseClientRedirect(login_redirect.url) if request.htmx else login_redirect
            member = get_membership_or_404(request.user, slug)
            if rule is AccessRule.GM and not member.is_gm:
                raise PermissionDenied("Only a GM can do that.")
            try:
                response = (call_with_lock if request.method == "POST" else call_without_lock)(
                    request, member, kwargs
                )
            except RuleViolationError as error:
                messages.error(request, str(error))
                response = redirect_to_referer(request, Game(member.campaign, member))
            if not response.has_header("Cache-Control"):
                add_never_cache_headers(response)
            return response

        return declare_access_rule(rule)(authorize_request)

    return decorate_view


def require_member_access(rule_set: str) -> Callable[[View], View]:
    """Return a view decorator that admits any member while `rule_set` is enabled."""
    return _build_access_decorator(AccessRule.MEMBER, rule_set)


def require_gm_access(rule_set: str) -> Callable[[View], View]:
    """Return a view decorator that admits GMs and co-GMs while `rule_set` is enabled."""
    return _build_access_decorator(AccessRule.GM, rule_set)


member_required = require_member_access("")
gm_required = require_gm_access("")
