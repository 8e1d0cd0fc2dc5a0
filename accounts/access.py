"""Access rules for views. A view that declares no rule is denied."""

from collections.abc import Callable
from enum import StrEnum, auto
from functools import wraps
from typing import Any

from allauth.core import ratelimit
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django_htmx.middleware import HtmxDetails

from accounts.models import User

type View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """An authenticated request, with the attributes that the middleware adds."""

    user: User
    htmx: HtmxDetails


class AccessRule(StrEnum):
    """Who may use a view. LINK and API mean the holder of a URL token and of an API token."""

    PUBLIC = auto()
    LINK = auto()
    API = auto()
    SIGNED_IN = auto()
    OWNER = auto()
    MEMBER = auto()
    GM = auto()


def declare_access_rule(rule: AccessRule) -> Callable[[View], View]:
    """Return a decorator that records `rule` on a view. The view must enforce that rule itself."""

    def decorate_view(view: View) -> View:
        @wraps(view)
        def call_view(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            return view(request, *args, **kwargs)

        call_view.__dict__["access"] = rule
        return call_view

    return decorate_view


allow_anonymous = declare_access_rule(AccessRule.PUBLIC)


def require_login(view: View) -> View:
    """Decorate `view` to redirect anonymous users to sign-in, and declare its access rule."""
    return declare_access_rule(AccessRule.SIGNED_IN)(login_required(view))


def require_site_owner(view: View) -> View:
    """Decorate `view` to admit only a superuser, and declare its access rule."""

    @wraps(view)
    def call_view_if_owner(request: Request, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied("Only the site's owner can do that.")
        return view(request, **kwargs)

    return declare_access_rule(AccessRule.OWNER)(login_required(call_view_if_owner))


def limit_upload(max_bytes: int) -> Callable[[View], View]:
    """Allow an authenticated user to upload `max_bytes` in total to the view.

    The server rejects a larger body without reading it.
    """

    def decorate_view(view: View) -> View:
        view.__dict__["max_upload_bytes"] = max_bytes
        return view

    return decorate_view


def check_rate_limit(request: HttpRequest, action: str) -> HttpResponse | None:
    """Count `request` against `ACCOUNT_RATE_LIMITS[action]`.

    Return a 429 response if it exceeds the limit, and otherwise None.
    """
    # allauth does not count GET requests, but a link is opened with one.
    method, request.method = request.method, "POST"
    try:
        response: HttpResponse | None = ratelimit.consume_or_429(request, action=action)
    finally:
        request.method = method
    return response


class DenyByDefaultMiddleware:
    """Rejects any request for a view that declares no `AccessRule`."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: View, args: Any, kwargs: Any) -> None:
        """Raise `PermissionDenied` if `view` declares no access rule."""
        if not hasattr(view, "access"):
            raise PermissionDenied("This page declares no access rule.")
