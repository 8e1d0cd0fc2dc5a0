"""Finds the page that a form was submitted from."""

from django.http import HttpRequest

RETRY_REFERER_FIELD = "retry_referer"


def get_referer(request: HttpRequest) -> str:
    """Return the unvalidated URL of the page that held the form, also if an error page resubmitted it."""
    return request.POST.get(RETRY_REFERER_FIELD) or request.headers.get("Referer", "")
