"""Middleware that serves the shared page without loading a session."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.urls import is_valid_path

from campaigns.views.dashboards import show_shared_page

type Handler = Callable[[HttpRequest], HttpResponseBase]


def serve_shared_page_early(get_response: Handler) -> Handler:
    """Return middleware that serves the shared page before the session and authentication middleware run.

    That page is the same for every visitor.
    """

    def handle_request(request: HttpRequest) -> HttpResponseBase:
        if request.method == "GET" and request.path_info.startswith("/s/"):
            match = is_valid_path(request.path_info)
            if match and match.func is show_shared_page:
                return show_shared_page(request, **match.kwargs)
        return get_response(request)

    return handle_request
