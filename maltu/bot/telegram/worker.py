"""Answering one chat's updates in order.

A reply is sent first, and then the state is committed together with the update's id. So a crash in between repeats
the reply, but loses nothing and counts nothing twice.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import monotonic

import msgspec
from sqlalchemy.exc import SQLAlchemyError
from telegram.error import InvalidToken

from maltu.bot.conversation import Conversation
from maltu.bot.messages import Reply
from maltu.bot.store.cipher import UnreadableError
from maltu.bot.store.inbox import Inbox, InboxError, Waiting
from maltu.bot.store.records import Change, Key, Store
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.faults import log, log_fault
from maltu.bot.telegram.metrics import Metrics
from maltu.bot.telegram.notices import notice
from maltu.bot.telegram.pacing import Pace
from maltu.bot.telegram.responder import Responder
from maltu.bot.telegram.sender import Sender
from maltu.bot.telegram.settings import ServiceSettings
from maltu.bot.telegram.turns import Item, Turn, cut_into_turns, is_open

_TRIES = 3
_BURST_WAITS = 5
# An update found waiting at two starts may be what kills the process. From then on it is read alone, and each
# reading that does not return counts against it.
_SUSPECT = 2
_GIVEN_UP = _SUSPECT + _TRIES

_decode = msgspec.msgpack.Decoder(Arrival).decode

Records = dict[Key, bytes | None]


class Worker:
    def __init__(
        self,
        settings: ServiceSettings,
        bot: int,
        store: Store,
        inbox: Inbox,
        responder: Responder,
        sender: Sender,
        metrics: Metrics,
    ) -> None:
        self._bot, self._store, self._inbox = bot, store, inbox
        self._responder, self._sender, self._metrics = responder, sender, metrics
        self._burst_seconds = settings.burst_seconds
        self._allowance = Pace(settings.flood_limit / 60, burst=settings.flood_limit)
        self._flood_notices = Pace(1 / 60)
        self._suspects = asyncio.Lock()

    async def drain(self, chat: bytes, *, recovered: bool) -> None:
        """Returns when the chat has nothing waiting, or belongs to another replica."""
        while turns := await self._next_turns(chat):
            first = turns[0][0].row
            if recovered and first.attempts < _SUSPECT:
                await self._inbox.set_attempts(first.id, first.attempts + 1)
            recovered = False
            records = {row.key: row.record for turn in turns for row, _ in turn}
            for turn in turns:
                await self._handle(turn, records)

    async def _page(self, chat: bytes) -> list[Turn]:
        while rows := await self._inbox.take(chat):
            if items := [item for row in rows if (item := await self._opened(row))]:
                return cut_into_turns(items, bursts=bool(self._burst_seconds))
        return []

    async def _opened(self, row: Waiting) -> Item | None:
        try:
            return Item(row, _decode(self._inbox.open(row)))
        except (UnreadableError, msgspec.DecodeError) as error:
            log_fault(f"Update {row.id} cannot be read and is set aside", error)
            await self._finish([row], "set_aside")
            return None

    async def _next_turns(self, chat: bytes) -> list[Turn]:
        turns = await self._page(chat)
        if not self._burst_seconds or not turns or not is_open(turns[-1]):
            return turns
        if len(turns) > 1:
            return turns[:-1]  # the last may still grow
        with self._sender.typing(turns[0][0].arrival):
            for _ in range(_BURST_WAITS):
                await asyncio.sleep(self._burst_seconds)
                before, turns = len(turns[0]), await self._page(chat)
                if len(turns) != 1 or len(turns[0]) == before or not is_open(turns[0]):
                    break
        return turns[:1]

    async def _finish(self, rows: list[Waiting], outcome: str, change: Change | None = None) -> None:
        await self._inbox.finish(rows[0].key.chat, [row.id for row in rows], change)
        self._metrics.updates.labels(outcome).inc(len(rows))

    def _within_allowance(self, arrival: Arrival) -> bool:
        # By the messages' own dates, so that a backlog is not taken for a flood. Presses are counted apart, as
        # they have no date but the time they reach us.
        return self._allowance.allows(hash((arrival.chat, arrival.user, arrival.press is None)), arrival.date)

    async def _handle(self, turn: Turn, records: Records) -> None:
        allowed = [item for item in turn if self._within_allowance(item.arrival)]
        if allowed:
            await self._answer_or_set_aside(allowed, records)
        if dropped := [item for item in turn if item not in allowed]:
            if self._flood_notices.allows(dropped[0].arrival.user, monotonic()):
                await self._notify("flood", dropped[0], records)
            await self._finish([row for row, _ in dropped], "throttled")

    async def _answer_or_set_aside(self, turn: Turn, records: Records) -> None:
        row = turn[0].row
        for _ in range(_TRIES if row.attempts < _GIVEN_UP else 0):
            try:
                return await self._answer(turn, records)
            except (InboxError, SQLAlchemyError, InvalidToken):
                raise
            except Exception as error:  # one message must not stop its chat
                log_fault(f"Update {row.id} failed", error)
        if len(turn) > 1:
            for item in turn:
                await self._answer_or_set_aside([item], records)
            return None
        log.error("Update %d keeps failing and is set aside.", row.id)
        await self._notify("failed", turn[0], records)
        return await self._finish([row], "set_aside")

    async def _notify(self, key: str, item: Item, records: Records) -> None:
        conversation = None
        with suppress(UnreadableError):
            conversation = self._conversation(item, records)
        await self._sender.send(Reply(notice(key, item.arrival, conversation)), item.arrival)

    def _conversation(self, item: Item, records: Records) -> Conversation:
        sealed = records[item.row.key]
        try:
            return self._store.open(item.row.key, sealed) if sealed else Conversation()
        except UnreadableError:
            if item.arrival.command == "forget":  # the right to be erased does not depend on the record
                return Conversation(consented=True)
            raise

    @asynccontextmanager
    async def _watched(self, row: Waiting) -> AsyncIterator[None]:
        if row.attempts < _SUSPECT:
            yield
            return
        async with self._suspects:
            await self._inbox.set_attempts(row.id, row.attempts + 1)
            yield
            await self._inbox.set_attempts(row.id, _SUSPECT)

    async def _answer(self, turn: Turn, records: Records) -> None:
        started, rows = monotonic(), [row for row, _ in turn]
        key, last = rows[0].key, turn[-1].arrival
        if last.new_chat:
            await asyncio.to_thread(self._store.move, self._bot, last.chat, last.new_chat)
            return await self._finish(rows, "migration")

        conversation = self._conversation(turn[0], records)
        async with self._watched(rows[0]):
            read = await self._responder.read(conversation, [arrival for _, arrival in turn])
        reply = await self._responder.write(conversation, read, last)
        change = None
        if reply.erase:
            # Before the user is told so.
            await asyncio.to_thread(self._store.erase, key, everywhere=not last.in_group)
        elif conversation.consented and last.command != "forget":
            change = Change(key, self._store.seal(key, conversation), is_new=records[key] is None)

        chat = await self._responder.deliver(conversation, reply, last)
        await self._finish(rows, "answered" if chat else "undeliverable", change)
        if change or reply.erase:
            records[key] = change.sealed if change else None
        if reply.erase:
            await asyncio.to_thread(self._store.database.scrub)
        if chat and chat != last.chat:
            await asyncio.to_thread(self._store.move, self._bot, last.chat, chat)
        return self._metrics.turns.observe(monotonic() - started)
