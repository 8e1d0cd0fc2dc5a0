"""The health check for pooled Postgres connections."""

from typing import Any

from django.db import connection
from psycopg import Connection, OperationalError
from psycopg_pool import ConnectionPool


def check_connection_or_drain_pool(pooled_connection: Connection[Any]) -> None:
    """Drain the whole pool if `pooled_connection` is dead.

    One dead connection implies a server restart, and the pool would otherwise back off longer after each of
    the others.
    """
    try:
        ConnectionPool.check_connection(pooled_connection)
    except OperationalError:
        connection.pool.drain()  # type: ignore[attr-defined]
        raise
