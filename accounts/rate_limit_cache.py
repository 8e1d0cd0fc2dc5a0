"""A cache backend that shares rate-limit counters between web processes."""

import logging
import time
from functools import cache, partialmethod
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

# An unresponsive Redis costs one second per call, and one sign-in makes a dozen calls.
RETRY_SECONDS = 10
logger = logging.getLogger(__name__)


class _RedisConnection:
    def __init__(self, url: str) -> None:
        self.cache = RedisCache(url, {"OPTIONS": {"socket_timeout": 1, "socket_connect_timeout": 1}})
        self.retry_at = 0.0


# Django instantiates a cache backend per request, so the instances share one connection per URL.
_get_redis_connection = cache(_RedisConnection)


class RateLimitCache(LocMemCache):
    """Stores in Redis, and falls back to process memory while Redis is down.

    It implements only the four operations that allauth uses.
    """

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(location, params)
        self.redis = _get_redis_connection(location)

    def _run_operation(self, operation: str, *args: Any, **kwargs: Any) -> Any:
        """Call the cache method `operation` on Redis, or on local memory while Redis is down."""
        if time.monotonic() >= self.redis.retry_at:
            try:
                return getattr(self.redis.cache, operation)(*args, **kwargs)
            except RedisError as error:
                self.redis.retry_at = time.monotonic() + RETRY_SECONDS
                logger.warning("This process counts rate limits by itself for now: %s", error)
        return getattr(super(), operation)(*args, **kwargs)

    add = partialmethod(_run_operation, "add")
    get = partialmethod(_run_operation, "get")
    set = partialmethod(_run_operation, "set")
    delete = partialmethod(_run_operation, "delete")
