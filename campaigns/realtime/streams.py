"""Server-sent events: a Django view authorises a stream, and this ASGI middleware keeps it open."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any
from uuid import UUID

from django.http import HttpResponse

from campaigns.realtime.hub import Subscriber, hub

type Message = MutableMapping[str, Any]
type Receive = Callable[[], Awaitable[Message]]
type Send = Callable[[Message], Awaitable[None]]
type Application = Callable[[Message, Receive, Send], Awaitable[None]]

GRANT_HEADER = "x-aldeia-stream"
HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


def build_stream_grant(
    campaign_id: UUID, credential: str, *, wants_board: bool = False, client_revision: int = -1
) -> HttpResponse:
    """Return the response with which a view authorises a stream. The view's URL must end in /stream/."""
    return HttpResponse(
        status=204, headers={GRANT_HEADER: f"{campaign_id} {credential} {wants_board:d} {client_revision}"}
    )


class EventStreamMiddleware:
    """Replaces a response that has `GRANT_HEADER` with an open event stream."""

    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        hub.start()
        if scope["type"] != "http" or not scope["path"].endswith("/stream/"):
            return await self.application(scope, receive, send)
        grant_header = b""

        async def intercept_response(message: Message) -> None:
            nonlocal grant_header
            grant_header = grant_header or dict(message.get("headers", ())).get(GRANT_HEADER.encode(), b"")
            if not grant_header:
                await send(message)

        await self.application(scope, receive, intercept_response)
        if grant_header:
            campaign_id, credential, wants_board, client_revision = grant_header.decode().split()
            await _serve_stream(
                UUID(campaign_id),
                Subscriber(credential, wants_board == "1", int(client_revision)),
                receive,
                send,
            )
        return None


async def _serve_stream(campaign_id: UUID, subscriber: Subscriber, receive: Receive, send: Send) -> None:
    """Send the frames of `subscriber` as an ASGI response until it closes or disconnects."""

    async def wait_for_disconnect() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        subscriber.close()

    await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
    disconnect_task = asyncio.create_task(wait_for_disconnect())
    hub.add_subscriber(campaign_id, subscriber)
    try:
        has_more = True
        while has_more:
            await subscriber.ready.wait()
            subscriber.ready.clear()
            frame, subscriber.frame, has_more = subscriber.frame, b"", not subscriber.closed
            await send({"type": "http.response.body", "body": frame, "more_body": has_more})
    finally:
        hub.remove_subscriber(campaign_id, subscriber)
        disconnect_task.cancel()
