"""Which process answers a chat. Both kinds of lock go when their process dies, so there is no lease to wait out."""

import sqlite3
from collections.abc import Collection

import sqlalchemy as sql

from maltu.errors import MaltuError

_TRY = sql.text("SELECT id FROM unnest(CAST(:ids AS bigint[])) AS id WHERE pg_try_advisory_lock(id)")
_RELEASE = sql.text("SELECT pg_advisory_unlock(id) FROM unnest(CAST(:ids AS bigint[])) AS id")
# A replica whose machine vanishes closes no connection; the server finds out in about half a minute.
_KEEPALIVE = (
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; "
    "SET tcp_user_timeout = 30000"
)


def _number(chat: bytes) -> int:
    return int.from_bytes(chat[:8], signed=True)


def lock_chats(connection: sql.Connection, chats: Collection[bytes]) -> list[bytes]:
    """PostgreSQL: those of the chats that are now held by this connection, which also commits their changes."""
    if not connection.info.get("keepalive"):
        connection.info["keepalive"] = connection.exec_driver_sql(_KEEPALIVE) is not None
    by_number = {_number(chat): chat for chat in chats}
    return [by_number[number] for number in connection.scalars(_TRY, {"ids": list(by_number)})]


def unlock_chats(connection: sql.Connection, chats: Collection[bytes]) -> None:
    connection.execute(_RELEASE, {"ids": [_number(chat) for chat in chats]})


def lock_file(path: str) -> sqlite3.Connection:
    """SQLite: one process has every chat. The lock is an empty database, as that works on every system."""
    holder = sqlite3.connect(path, timeout=2, check_same_thread=False)
    try:
        holder.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        holder.close()
        raise MaltuError(
            "This bot is already being served from this SQLite file; stop that process, or use PostgreSQL."
        ) from None
    return holder
