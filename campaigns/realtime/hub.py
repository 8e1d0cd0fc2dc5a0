"""Pushes campaign changes to this process's open event streams, with no thread or database connection per
stream.
"""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from uuid import UUID

import redis.asyncio
from django.conf import settings
from django.db import close_old_connections

from campaigns.models import Campaign
from campaigns.realtime import broadcast
from campaigns.realtime.board_cache import render_board

HEARTBEAT_SECONDS = 15
PING_FRAME = b"event: ping\ndata:\n\n"
ENDED_FRAME = b"event: ended\ndata:\n\n"
logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Subscriber:
    """One open stream. `credential` authorised it: the share token, or a membership's primary key."""

    credential: str
    wants_board: bool
    revision: int = -1
    # Only the newest frame is buffered, so a slow client skips frames instead of queueing them.
    frame: bytes = b""
    closed: bool = False
    ready: asyncio.Event = field(default_factory=asyncio.Event)

    def push(self, frame: bytes) -> None:
        """Replace the buffered frame, and wake the stream that sends it."""
        self.frame = frame
        self.ready.set()

    def close(self, frame: bytes = b"") -> None:
        """End the stream after it has sent the final `frame`."""
        self.closed = True
        self.push(frame)


@dataclass(frozen=True)
class Snapshot:
    revision: int = 0
    credentials: frozenset[str | None] = frozenset()
    board_frame: bytes = b""


def load_snapshot(campaign_id: UUID, *, with_board: bool) -> Snapshot:
    """Return the campaign's revision, its valid credentials and, if `with_board`, the board's frame."""
    try:
        campaign = Campaign.objects.filter(pk=campaign_id, deleted_at=None).first()
        if campaign is None:
            return Snapshot()
        credentials = {campaign.share_token, *map(str, campaign.memberships.values_list("pk", flat=True))}
        frame = _encode_event_frame(render_board(campaign)) if with_board else b""
        return Snapshot(campaign.revision, frozenset(credentials), frame)
    finally:
        close_old_connections()


def _encode_event_frame(html: str) -> bytes:
    """Encode `html` as one server-sent event."""
    lines = re.split(r"\s*[\r\n]\s*", html.strip())
    return "".join(f"data: {line}\n" for line in lines).encode() + b"\n"


class CampaignChannel:
    """The subscribers of one campaign, and the asyncio task that refreshes them."""

    def __init__(self, campaign_id: UUID) -> None:
        self.campaign_id = campaign_id
        self.subscribers: set[Subscriber] = set()
        self.stale = asyncio.Event()
        self.task = asyncio.create_task(self._run_refresh_loop())

    async def _run_refresh_loop(self) -> None:
        """Push updates whenever the channel is marked stale or a heartbeat is due, until cancelled."""
        next_heartbeat = monotonic() + HEARTBEAT_SECONDS
        while True:
            # The heartbeat also recovers from a lost broadcast.
            with suppress(TimeoutError):
                await asyncio.wait_for(self.stale.wait(), next_heartbeat - monotonic())
            if is_heartbeat_due := monotonic() >= next_heartbeat - 1:
                next_heartbeat = monotonic() + HEARTBEAT_SECONDS
            self.stale.clear()
            try:
                await self._push_updates(is_heartbeat_due=is_heartbeat_due)
            except Exception:
                logger.exception(
                    "Could not refresh a campaign's viewers; trying again.",
                    extra={"campaign": self.campaign_id},
                )
                await asyncio.sleep(1)
                self.stale.set()

    async def _push_updates(self, *, is_heartbeat_due: bool) -> None:
        """Close the streams whose credential is revoked, and push the current revision or a ping to the
        others.
        """
        subscribers = list(self.subscribers)
        with_board = any(subscriber.wants_board for subscriber in subscribers)
        current_snapshot = await asyncio.to_thread(load_snapshot, self.campaign_id, with_board=with_board)
        changed_frame = f"event: changed\ndata: {current_snapshot.revision}\n\n".encode()
        for subscriber in subscribers:
            if subscriber.credential not in current_snapshot.credentials:
                subscriber.close(ENDED_FRAME)
            elif subscriber.revision != current_snapshot.revision:
                subscriber.revision = current_snapshot.revision
                subscriber.push(current_snapshot.board_frame if subscriber.wants_board else changed_frame)
            elif is_heartbeat_due and not subscriber.frame:
                subscriber.push(PING_FRAME)


class StreamHub:
    """Routes change notifications to the `CampaignChannel` of each campaign that has subscribers in this
    process.
    """

    def __init__(self) -> None:
        self._channels: dict[UUID, CampaignChannel] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._subscription: asyncio.Task[None] | None = None
        self._closed = False

    def start(self) -> None:
        """Bind the hub to the running event loop, and subscribe to Redis if it is configured.

        It is idempotent.
        """
        if self._loop is None:
            self._loop = asyncio.get_running_loop()
            if settings.REDIS_URL:
                self._subscription = asyncio.create_task(self._listen_to_redis())

    def add_subscriber(self, campaign_id: UUID, subscriber: Subscriber) -> None:
        if campaign_id not in self._channels:
            self._channels[campaign_id] = CampaignChannel(campaign_id)
        self._channels[campaign_id].subscribers.add(subscriber)
        self._mark_stale(campaign_id)
        if subscriber.revision >= 0:
            # The subscriber has the current revision, and needs only a confirmation of the connection.
            subscriber.push(PING_FRAME)
        if self._closed:
            subscriber.close()

    def remove_subscriber(self, campaign_id: UUID, subscriber: Subscriber) -> None:
        channel = self._channels[campaign_id]
        channel.subscribers.discard(subscriber)
        if not channel.subscribers:
            self._channels.pop(campaign_id).task.cancel()

    def notify_changed(self, campaign_id: UUID) -> None:
        """Schedule a refresh of the campaign's subscribers. It is thread-safe."""
        if self._loop and not self._closed:
            self._loop.call_soon_threadsafe(self._mark_stale, campaign_id)

    def close(self) -> None:
        """End every open stream, and any that opens later, so that the server can shut down."""
        self._closed = True
        for channel in self._channels.values():
            for subscriber in channel.subscribers:
                subscriber.close()

    def _mark_stale(self, campaign_id: UUID) -> None:
        """Wake the campaign's channel, if it has one, to refresh its subscribers."""
        if channel := self._channels.get(campaign_id):
            channel.stale.set()

    async def _listen_to_redis(self) -> None:
        """Relay the change broadcasts on Redis to local listeners, and reconnect after an error."""
        while True:
            try:
                client = redis.asyncio.Redis.from_url(settings.REDIS_URL, health_check_interval=30)
                async with client, client.pubsub(ignore_subscribe_messages=True) as subscription:
                    await subscription.subscribe(broadcast.CHANNEL)
                    for campaign_id in list(self._channels):
                        broadcast.notify_local_listeners(campaign_id)
                    while True:
                        if message := await subscription.get_message(timeout=HEARTBEAT_SECONDS):
                            broadcast.notify_local_listeners(UUID(message["data"].decode()))
            except redis.RedisError, OSError:
                await asyncio.sleep(1)


hub = StreamHub()
