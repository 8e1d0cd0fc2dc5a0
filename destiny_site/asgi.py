"""The ASGI application: live streams, then request body buffering, then Django's WSGI thread pools."""

import os
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "destiny_site.settings")
django_application = get_wsgi_application()

# These imports need the apps loaded.
from campaigns.realtime.streams import (  # noqa: E402
    Application,
    EventStreamMiddleware,
    Message,
    Receive,
    Send,
)
from destiny_site.request_bodies import BodyBufferMiddleware  # noqa: E402


def create_thread_pool(thread_count: int) -> Application:
    """Wrap Django's WSGI handler, which serves several times as many requests as its ASGI handler."""
    # With an unbounded send queue, a stalled download does not block its thread.
    return cast(Application, WSGIMiddleware(cast(Any, django_application), thread_count, send_queue_size=0))


read_pool, write_pool = create_thread_pool(10), create_thread_pool(6)


async def dispatch_request(scope: Message, receive: Receive, send: Send) -> None:
    """Route writes to their own thread pool, so pages still load while writes wait for a lock."""
    pool = read_pool if scope["method"] in {"GET", "HEAD"} else write_pool
    await pool(scope, receive, send)


application = EventStreamMiddleware(BodyBufferMiddleware(dispatch_request))
