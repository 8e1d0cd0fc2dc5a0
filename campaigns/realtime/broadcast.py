"""Broadcasts that a campaign has changed: directly within this process, and through Redis to the others."""

import logging
from collections.abc import Callable
from functools import cache
from uuid import UUID

import redis
from django.conf import settings

CHANNEL = "aldeia:changed"
logger = logging.getLogger(__name__)
listeners: list[Callable[[UUID], None]] = []


def broadcast_change(campaign_id: UUID) -> None:
    """Notify this process's listeners, and other processes through Redis, of a campaign's change."""
    notify_local_listeners(campaign_id)
    if settings.REDIS_URL:
        try:
            _get_redis_client().publish(CHANNEL, str(campaign_id))
        except redis.RedisError as error:
            logger.warning("Other processes will see this change at their next heartbeat: %s", error)


def notify_local_listeners(campaign_id: UUID) -> None:
    for listener in listeners:
        listener(campaign_id)


@cache
def _get_redis_client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1)
