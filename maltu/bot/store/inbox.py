"""Updates that have been acknowledged and not yet answered, in order per chat."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import sqlalchemy as sql
from sqlalchemy.exc import SQLAlchemyError

from maltu.bot.store.batching import Batcher
from maltu.bot.store.database import ANSWERED, inbox, records, waiting
from maltu.bot.store.locks import lock_chats, lock_file, unlock_chats
from maltu.bot.store.records import Change, Key, Store, today

PAGE = 50  # updates of one chat in memory at a time

_of_bot = inbox.c.bot == sql.bindparam("of_bot")
_place = sql.func.row_number().over(partition_by=inbox.c.chat, order_by=inbox.c.id).label("place")
_queues = (
    sql.select(inbox.c.id, inbox.c.chat, inbox.c.person, inbox.c.body, inbox.c.attempts, _place)
    .where(waiting, inbox.c.chat.in_(sql.bindparam("chats", expanding=True)))
    .subquery()
)
_PAGES = (
    sql.select(_queues.c.id, _queues.c.chat, _queues.c.person, _queues.c.body, _queues.c.attempts, records.c.body)
    .outerjoin(records, (records.c.chat == _queues.c.chat) & (records.c.person == _queues.c.person))
    .where(_queues.c.place <= PAGE)
)
_LATER = (
    sql.select(inbox.c.id, inbox.c.person, inbox.c.body, inbox.c.attempts, records.c.body)
    .outerjoin(records, (records.c.chat == inbox.c.chat) & (records.c.person == inbox.c.person))
    .where(waiting, inbox.c.chat == sql.bindparam("of_chat"), inbox.c.id > sql.bindparam("after"))
    .order_by(inbox.c.id)
    .limit(PAGE)
)
_FINISH = (
    sql.update(inbox)
    .where(_of_bot, inbox.c.id.in_(sql.bindparam("ids", expanding=True)), inbox.c.body.is_not(None))
    .values(ANSWERED)
    .returning(inbox.c.id)
)
_COUNT_ATTEMPT = sql.update(inbox).where(_of_bot, inbox.c.id == sql.bindparam("of_id"))
# The sum keeps SQLite from walking the primary key, which holds every answered id as well.
_BACKLOG = (
    sql.select(inbox.c.chat, sql.func.count())
    .where(waiting, inbox.c.bot + 0 == sql.bindparam("of_bot", type_=sql.BigInteger))
    .group_by(inbox.c.chat)
    .order_by(sql.func.min(inbox.c.id))
    .limit(sql.bindparam("most"))
)


class Entry(NamedTuple):
    id: int
    key: Key
    body: bytes


class Waiting(NamedTuple):
    id: int
    key: Key
    sealed: bytes
    attempts: int
    record: bytes | None  # the sender's, sealed, as it was when the page was read


class _Finished(NamedTuple):
    chat: bytes
    ids: Sequence[int]
    change: Change | None


class InboxError(Exception):
    """The database failed, or the chat has passed to another replica. What was stored is still there."""


class Inbox:
    """All its SQL runs on one thread and one connection, in batches."""

    def __init__(self, store: Store, bot: int) -> None:
        self._store, self._bot = store, bot
        database = store.database
        self._cipher = database.cipher
        self._file_lock = None if database.is_postgres else lock_file(f"{database.engine.url.database}.{bot}.lock")
        self._held: set[bytes] = set()
        self._connection = database.engine.connect()
        self._insert = database.insert(inbox).on_conflict_do_nothing()
        self._thread = ThreadPoolExecutor(1, "maltu-inbox")
        self._adding = Batcher(self._thread, self._add)
        self._taking = Batcher(self._thread, self._take)
        self._counting = Batcher(self._thread, self._count)
        self._finishing = Batcher(self._thread, self._finish)

    async def add(self, entries: Sequence[Entry]) -> None:
        """Returns once they are on disk. An id that has been seen before is passed over."""
        await self._adding(entries)

    async def take(self, chat: bytes) -> list[Waiting]:
        """The chat's oldest updates. It stays this process's until this returns none, as it does for another's chat."""
        return sorted((await self._taking(chat)).get(chat, ()))

    async def later(self, chat: bytes, after: int) -> list[Waiting]:
        """The updates that wait behind this one, in a chat that has been taken."""
        return await asyncio.wrap_future(self._thread.submit(self._later, chat, after))

    def open(self, update: Waiting) -> bytes:
        return self._cipher.open(update.sealed, b"%d" % update.id + update.key.chat)

    async def set_attempts(self, update: int, attempts: int) -> None:
        await self._counting((update, attempts))

    async def finish(self, chat: bytes, ids: Sequence[int], change: Change | None = None) -> None:
        """Erase the updates and write what they changed, both or neither."""
        if chat not in await self._finishing(_Finished(chat, ids, change)):
            raise InboxError("the chat's lock was lost")

    async def backlog(self, most: int) -> dict[bytes, int]:
        """How many updates wait in each chat, longest-waiting chat first."""
        return await asyncio.wrap_future(self._thread.submit(self._backlog, most))

    def close(self) -> None:
        self._thread.shutdown()
        self._connection.invalidate()  # in the pool it would keep its locks
        self._connection.close()
        if self._file_lock:
            self._file_lock.close()

    @contextmanager
    def _transaction(self) -> Iterator[sql.Connection]:
        try:
            with self._connection.begin():
                yield self._connection
        except SQLAlchemyError as error:
            # Starting afresh is the one way to be sure which locks are held.
            self._held.clear()
            self._connection.invalidate()
            raise InboxError(str(getattr(error, "orig", error)).partition("\n")[0]) from None

    def _add(self, batches: Sequence[Sequence[Entry]]) -> None:
        day, seal = today(), self._cipher.seal
        rows = [
            {"bot": self._bot, "id": id, **key._asdict(), "body": seal(body, b"%d" % id + key.chat), "day": day}
            for entries in batches
            for id, key, body in entries
        ]
        with self._transaction() as connection:
            connection.execute(self._insert, rows)

    def _take(self, chats: Sequence[bytes]) -> dict[bytes, list[Waiting]]:
        pages: dict[bytes, list[Waiting]] = defaultdict(list)
        with self._transaction() as connection:
            if free := set(chats) - self._held:
                self._held.update(free if self._file_lock else lock_chats(connection, free))
            ours = self._held.intersection(chats)
            for id, chat, person, body, attempts, record in connection.execute(_PAGES, {"chats": list(ours)}).all():
                pages[chat].append(Waiting(id, Key(chat, person), body, attempts, record))
            if (idle := ours - pages.keys()) and not self._file_lock:
                unlock_chats(connection, idle)
            self._held -= idle
        return pages

    def _later(self, chat: bytes, after: int) -> list[Waiting]:
        with self._transaction() as connection:
            rows = connection.execute(_LATER, {"of_chat": chat, "after": after}).all()
        return [Waiting(id, Key(chat, person), body, attempts, record) for id, person, body, attempts, record in rows]

    def _count(self, counts: Sequence[tuple[int, int]]) -> None:
        with self._transaction() as connection:
            rows = [{"of_bot": self._bot, "of_id": id, "attempts": attempts} for id, attempts in counts]
            connection.execute(_COUNT_ATTEMPT, rows)

    def _finish(self, batch: Sequence[_Finished]) -> set[bytes]:
        ours = [finished for finished in batch if finished.chat in self._held]
        with self._transaction() as connection:
            ids = [id for finished in ours for id in finished.ids]
            # An update that is gone was erased by its sender meanwhile, and must leave nothing behind.
            present = set(connection.scalars(_FINISH, {"of_bot": self._bot, "ids": ids}))
            self._store.write(
                connection, [each.change for each in ours if each.change and present.issuperset(each.ids)]
            )
        return {finished.chat for finished in ours}

    def _backlog(self, most: int) -> dict[bytes, int]:
        with self._transaction() as connection:
            return dict(connection.execute(_BACKLOG, {"of_bot": self._bot, "most": most}).all())
