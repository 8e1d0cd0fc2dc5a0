"""The web server, and the Celery worker and beat that run inside it when there is no Redis."""

import socket
import sys
from threading import Thread

import uvicorn
from celery.beat import Service

from campaigns.realtime.hub import hub
from destiny_site.celery import app


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Close the open event streams, then shut uvicorn down."""
        # uvicorn waits for open responses, and a live stream never ends by itself.
        hub.close()
        await super().shutdown(sockets)


def build_config() -> uvicorn.Config:
    """Return the uvicorn configuration for the site's ASGI application."""
    return uvicorn.Config(
        "destiny_site.asgi:application",
        # The proactor loop, Windows' default, closes the listener if a client drops during accept().
        loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "auto",
        lifespan="off",
        ws="none",
        # Use Django's LOGGING, whose formatter redacts tokens, in place of uvicorn's own handlers.
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=10,
    )


def run_server(listener: socket.socket) -> None:
    Server(build_config()).run([listener])


def start_worker_and_beat() -> None:
    """Start a Celery worker and the beat scheduler as daemon threads of this process."""
    worker = app.WorkController(
        pool="solo", concurrency=1, without_gossip=True, without_heartbeat=True, without_mingle=True
    )
    Thread(target=worker.start, name="Worker", daemon=True).start()
    beat = Service(app, scheduler_cls=app.conf.beat_scheduler)
    Thread(target=beat.start, name="Beat", daemon=True).start()
