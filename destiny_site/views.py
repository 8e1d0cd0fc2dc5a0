"""Site-level views: the health check, the about page and the error handlers."""

import sqlite3
import sys
from contextlib import suppress

from django.conf import settings
from django.contrib.messages import get_messages
from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.log import log_response
from django.views.defaults import page_not_found

from accounts.access import allow_anonymous
from destiny_site.error_responses import build_error_response
from destiny_site.health import check_database
from destiny_site.storage_errors import StorageError, StorageFailure, find_storage_error

INTERNAL_ERROR_MESSAGE = (
    "The fault is ours, and the server's log has the details. "
    "A change is stored whole or not at all, so the campaign is intact."
)


@allow_anonymous
def health(request: HttpRequest) -> HttpResponse:
    """Serve /healthz: "ok" if the database is intact and writable, or else a 503 with the cause."""
    try:
        check_database()
    except (StorageError, DatabaseError, sqlite3.Error, OSError) as error:
        _expire_connection()
        storage_error = find_storage_error(error)
        message = storage_error.failure if storage_error else "The database is unusable."
        response = HttpResponse(message, content_type="text/plain", status=503)
        log_response("The health check failed.", response=response, request=request, exception=error)
        return response
    return HttpResponse("ok", content_type="text/plain")


@allow_anonymous
def about(request: HttpRequest) -> HttpResponse:
    """Render the About page."""
    return render(request, "about.html")


def handle_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "No such address. They are listed at /api/v1/docs."}, status=404)
    return page_not_found(request, exception)


def handle_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django reports a session that could not be saved as a bad request.
    if find_storage_error(exception):
        return handle_server_error(request)
    match exception:
        case TooManyFilesSent():
            cause = f"A request can hold up to {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files."
        case TooManyFieldsSent():
            cause = f"A request can hold up to {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields."
        case _:
            cause = "The request is malformed or too large."
    return build_error_response(request, 400, "That could not be read", f"{cause} Nothing was saved.")


def handle_server_error(request: HttpRequest) -> HttpResponse:
    """Return a 503 for a storage failure or else a 500, with a form to retry a failed POST."""
    # A view queues its success message before the transaction commits. Reading the queue discards it.
    with suppress(DatabaseError):
        list(get_messages(request))
    if (error := find_storage_error(sys.exception())) is None:
        return build_error_response(request, 500, "Something broke", INTERNAL_ERROR_MESSAGE, offer_retry=True)
    _expire_connection()
    title, message = "Aldeia cannot use its data", str(error.failure)
    if request.method not in {"GET", "HEAD"}:
        # A connection can drop after the server has committed.
        is_outcome_unknown = error.failure is StorageFailure.UNREACHABLE
        message += " That may not have been saved." if is_outcome_unknown else " Nothing was saved."
    return build_error_response(request, 503, title, message, offer_retry=True)


def _expire_connection() -> None:
    """Close the connection after this request: one opened on a read-only file would stay read-only."""
    connection.close_at = 0
