"""Error responses that need no database: JSON for the API, plain text for htmx, otherwise a page."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers

from campaigns.web.referer import RETRY_REFERER_FIELD, get_referer

# Tokens, digests and primary keys are resubmitted but not displayed.
INTERNAL_FIELD_NAMES = {"csrfmiddlewaretoken", "seen", RETRY_REFERER_FIELD}
OPAQUE_VALUE = re.compile(r"[0-9a-f-]{16,}")


def build_error_response(
    request: HttpRequest, status: int, title: str, message: str, *, offer_retry: bool = False
) -> HttpResponse:
    """Return an uncached error response: JSON for the API, plain text for htmx, or else a page.

    With `offer_retry`, the page for a failed POST holds a form that resubmits its values.
    """
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse({"detail": message}, status=status)
    elif request.headers.get("HX-Request") == "true":
        response = HttpResponse(message, content_type="text/plain; charset=utf-8", status=status)
    else:
        retry_form = _build_retry_form(request) if offer_retry and request.POST else None
        context = {"title": title, "error_message": message, "retry_form": retry_form}
        # Without `request`, no context processor loads the session or the user.
        response = HttpResponse(render_to_string("error.html", context), status=status)
    add_never_cache_headers(response)
    return response


def _build_retry_form(request: HttpRequest) -> dict[str, Any]:
    """Return the context of a form that resubmits the POST data, without passwords or files."""
    data = request.POST.copy()
    data[RETRY_REFERER_FIELD] = get_referer(request)
    password_names = [name for name in data if "password" in name]
    fields = [
        (name, value) for name, values in data.lists() if name not in password_names for value in values
    ]
    return {
        "hidden_fields": fields,
        "displayed_fields": [
            (name.replace("_", " "), value)
            for name, value in fields
            if value and name not in INTERNAL_FIELD_NAMES and not OPAQUE_VALUE.fullmatch(str(value))
        ],
        "password_names": password_names,
        "file_names": list(request.FILES),
    }
