"""Receives each request body on the event loop, so that a slow client never occupies a worker thread."""

import asyncio
import logging
from contextlib import suppress
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest
from django.db import DatabaseError, close_old_connections
from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path

from campaigns.realtime.streams import Application, Message, Receive, Send
from destiny_site.error_responses import build_error_response
from destiny_site.storage_errors import StorageFailure, find_storage_error
from integrations.importing.uploads import MEGABYTE, format_size_error

IDLE_TIMEOUT_SECONDS = 30
MIN_BYTES_PER_SECOND = 1_000
LINGER_SECONDS = 30
# Boundaries, part headers and the form's other fields.
MULTIPART_OVERHEAD_BYTES = 64_000
CHUNK_BYTES = 64 * 1_024
FRAMING_HEADERS = {b"content-length", b"transfer-encoding"}
logger = logging.getLogger(__name__)


class BodyRejectedError(Exception):
    def __init__(self, status: int, title: str, message: str) -> None:
        super().__init__(message)
        self.status, self.title = status, title


class BodyBufferMiddleware:
    """Calls `application` only once the whole body has arrived, within its route's limit."""

    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if not any(name in FRAMING_HEADERS for name, _ in scope["headers"]):
            await self.application(scope, receive, send)
            return
        request = ASGIRequest(scope, BytesIO())
        with SpooledTemporaryFile(MEGABYTE) as body:
            try:
                is_complete = await _receive_body(request, receive, body)
            except BodyRejectedError as error:
                response = build_error_response(request, error.status, error.title, str(error))
                await _send_rejection(response, receive, send)
                return
            if is_complete:
                # Django reads only Content-Length bytes, so a chunked body needs that header too.
                headers = [header for header in scope["headers"] if header[0] not in FRAMING_HEADERS]
                headers.append((b"content-length", b"%d" % body.tell()))
                await self.application({**scope, "headers": headers}, _replay_body(body, receive), send)


async def _receive_body(request: HttpRequest, receive: Receive, body: IO[bytes]) -> bool:
    """Write the body to `body`. Return False if the client disconnected first."""
    try:
        size_limit = BodySizeLimit(request)
        await size_limit.check_size(int(request.headers.get("Content-Length") or 0), is_total=True)
        loop = asyncio.get_running_loop()
        start_time = loop.time()
        while True:
            # The second term also ends a client that sends one byte just before each timeout.
            progress_time = min(loop.time(), start_time + body.tell() / MIN_BYTES_PER_SECOND)
            async with asyncio.timeout_at(progress_time + IDLE_TIMEOUT_SECONDS):
                message = await receive()
            if message["type"] == "http.disconnect":
                return False
            chunk = message.get("body", b"")
            await size_limit.check_size(body.tell() + len(chunk), is_total=False)
            body.write(chunk)
            if not message.get("more_body"):
                body.flush()
                return True
    except TimeoutError:
        cause = "The upload stalled, so nothing was saved. Check your connection, go back and send it again."
        raise BodyRejectedError(408, "That took too long", cause) from None
    except (OSError, DatabaseError) as error:
        logger.exception("Could not receive a request body.")
        # Closing flushes the buffer, which fails again on a full disk.
        with suppress(OSError):
            body.close()
        storage_error = find_storage_error(error)
        failure = storage_error.failure if storage_error else StorageFailure.IO_ERROR
        raise BodyRejectedError(503, "That was not saved", f"{failure} Nothing was saved.") from error


class BodySizeLimit:
    """The default limit, or the view's `limit_upload` value for a signed-in user."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.max_upload_bytes: int | None = None

    async def check_size(self, size: int, *, is_total: bool) -> None:
        """Raise `BodyRejectedError` if `size` bytes exceed the limit for this view and user.

        `is_total` is False if `size` counts only the bytes that have arrived so far.
        """
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return
        if self.max_upload_bytes is None:
            match = is_valid_path(self.request.path_info)
            self.max_upload_bytes = getattr(match.func, "max_upload_bytes", 0) if match else 0
            needs_session = 0 < size <= self.max_upload_bytes + MULTIPART_OVERHEAD_BYTES
            if needs_session and not await asyncio.to_thread(_is_signed_in, self.request):
                raise BodyRejectedError(403, "Sign in first", "Sign in, and then send the file again.")
        if size > self.max_upload_bytes + MULTIPART_OVERHEAD_BYTES:
            max_bytes = self.max_upload_bytes or settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            cause = format_size_error(size if is_total else None, max_bytes)
            raise BodyRejectedError(413, "That is too large", f"{cause} Nothing was saved.")


def _is_signed_in(request: HttpRequest) -> bool:
    try:
        return SESSION_KEY in SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    finally:
        close_old_connections()


def _replay_body(body: IO[bytes], receive: Receive) -> Receive:
    """Return an ASGI `receive` that returns the buffered `body` in chunks, then calls `receive`."""
    size, has_more = body.tell(), True
    body.seek(0)

    async def receive_buffered() -> Message:
        nonlocal has_more
        if not has_more:
            return await receive()
        chunk = body.read(CHUNK_BYTES)
        has_more = body.tell() < size
        return {"type": "http.request", "body": chunk, "more_body": has_more}

    return receive_buffered


async def _send_rejection(response: HttpResponse, receive: Receive, send: Send) -> None:
    """Send the error `response`, and discard the rest of the request body before closing."""
    response["Content-Length"], response["Connection"] = len(response.content), "close"
    response["X-Content-Type-Options"] = "nosniff"
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content, "more_body": True})
    # Closing while a browser is still sending resets the connection, and it would not show the response.
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
