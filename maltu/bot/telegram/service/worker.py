"""Answering one chat's updates in order.

A reply is sent first, and then the state is committed together with the update's id. So a crash in between repeats
the reply, but loses nothing and counts nothing twice.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from time import monotonic, time

import msgspec
from sqlalchemy.exc import SQLAlchemyError
from telegram.error import InvalidToken

from maltu.bot.commands import PRIVATE
from maltu.bot.engine import Engine, Heard
from maltu.bot.messages import Observation, Reply
from maltu.bot.retry import retry
from maltu.bot.store.inbox import Inbox, InboxError, Waiting
from maltu.bot.store.records import Change, Key, Staged
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.faults import log, log_fault
from maltu.bot.telegram.notices import notice
from maltu.bot.telegram.referred import Referred
from maltu.bot.telegram.service.metrics import Metrics
from maltu.bot.telegram.service.pacing import Pace
from maltu.bot.telegram.service.sender import Sender
from maltu.bot.telegram.service.settings import ServiceSettings
from maltu.bot.telegram.service.turns import Item, Turn, cut_into_turns, is_open
from maltu.errors import UnreadableError

_TRIES = 3
_BURST_WAITS = 5
_ALARMS_A_MINUTE = 3
# After waiting this long a message is answered for the present time, and after this long with an apology.
_STALE_SECONDS, _LATE_SECONDS = 120, 1800
_LONG = 200  # characters; reading more than this on the event loop would hold up other chats
# An update found waiting at two starts may be what kills the process. From then on it is read alone, and each
# reading that does not return counts against it.
_SUSPECT = 2
_GIVEN_UP = _SUSPECT + _TRIES

_decode = msgspec.msgpack.Decoder(Arrival).decode

Records = dict[Key, bytes | None]  # sealed, as the turns so far have left them


def _records(turns: list[Turn]) -> Records:
    return {row.key: row.record for turn in turns for row, _ in turn}


def _is_the_updates_fault(error: Exception) -> bool:
    return not isinstance(error, InboxError | SQLAlchemyError | InvalidToken)


class Worker:
    def __init__(
        self, settings: ServiceSettings, bot: int, engine: Engine, inbox: Inbox, sender: Sender, metrics: Metrics
    ) -> None:
        self._bot, self._engine, self._store, self._inbox = bot, engine, engine.store, inbox
        self._sender, self._metrics = sender, metrics
        self._burst_seconds = settings.burst_seconds
        self._allowance = Pace(settings.flood_limit / 60, burst=settings.flood_limit)
        self._flood_notices = Pace(1 / 60)
        self._apologies = Pace(1 / _LATE_SECONDS)
        self._alarms = Pace(_ALARMS_A_MINUTE / 60, burst=_ALARMS_A_MINUTE)
        self._referred = Referred()
        self._suspects = asyncio.Lock()

    async def drain(self, chat: bytes, *, recovered: bool) -> None:
        """Returns when the chat has nothing waiting, or belongs to another replica."""
        screened = -1
        while turns := await self._next_turns(chat):
            first = turns[0][0].row
            if recovered and first.attempts < _SUSPECT:
                await self._inbox.set_attempts(first.id, first.attempts + 1)
            recovered = False
            if turns[0][0].arrival.in_group:  # its replies are seconds apart, so look down the queue before each
                turns = turns[:1]
                if first.attempts < _SUSPECT:
                    screened, overtaken = await self._answer_urgent(chat, max(screened, turns[0][-1].row.id))
                    if overtaken:
                        continue  # the records that were read with this page may have changed
            records = _records(turns)
            for turn in turns:
                await self._handle(turn, records)

    async def _answer_urgent(self, chat: bytes, after: int) -> tuple[int, bool]:
        """Answer out of turn what cannot wait. Returns the last update seen, and whether any was answered."""
        answered = False
        while rows := await self._inbox.later(chat, after):
            after, turns = rows[-1].id, await self._turns(rows)
            records = _records(turns)
            for turn in turns:
                answered |= await self._answer_if_urgent(turn, records)
        return after, answered

    async def _answer_if_urgent(self, turn: Turn, records: Records) -> bool:
        """Such answers have a small allowance of their own, so that alarming words are no way round the limits."""
        row, arrival = turn[-1]
        sender = hash((arrival.chat, arrival.user))
        if self._alarms.wait(sender, arrival.date) or row.attempts >= _GIVEN_UP:
            return False
        try:
            async with self._watched(row):
                finding = await asyncio.to_thread(self._engine.alarm_in, [each.incoming for _, each in turn])
        except Exception as error:  # one message must not stop its chat
            if not _is_the_updates_fault(error):
                raise
            log_fault(f"Update {row.id} could not be screened", error)
            return False
        if not finding or self._referred.repeats(arrival, finding):
            return False
        self._alarms.book(sender, arrival.date)
        await self._answer_or_set_aside(turn, records)
        return True

    async def _page(self, chat: bytes) -> list[Turn]:
        while rows := await self._inbox.take(chat):
            if turns := await self._turns(rows):
                return turns
        return []

    async def _turns(self, rows: list[Waiting]) -> list[Turn]:
        items = [item for row in rows if (item := await self._opened(row))]
        return cut_into_turns(items, bursts=bool(self._burst_seconds))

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
        if turn[0].arrival.edited:
            if not await self._answer_if_urgent(turn, records):
                await self._finish([turn[0].row], "ignored")
            return
        allowed = [item for item in turn if self._within_allowance(item.arrival)]
        dropped = [item for item in turn if item not in allowed]
        if dropped and await self._answer_if_urgent(turn, records):
            return
        if allowed:
            await self._answer_or_set_aside(allowed, records)
        if dropped:
            if self._flood_notices.allows(dropped[0].arrival.user, monotonic()):
                await self._notify("flood", dropped[0])
            await self._finish([row for row, _ in dropped], "throttled")

    async def _answer_or_set_aside(self, turn: Turn, records: Records) -> None:
        row = turn[0].row

        def again(error: Exception) -> bool:
            if _is_the_updates_fault(error):
                log_fault(f"Update {row.id} failed", error)
            return _is_the_updates_fault(error)

        try:
            if row.attempts < _GIVEN_UP:
                return await retry(partial(self._answer, turn, records), again, _TRIES)
        except Exception as error:  # one message must not stop its chat
            if not _is_the_updates_fault(error):
                raise
        if len(turn) > 1:
            for item in turn:
                await self._answer_or_set_aside([item], records)
            return None
        log.error("Update %d keeps failing and is set aside.", row.id)
        await self._notify("failed", turn[0])
        return await self._finish([row], "set_aside")

    async def _notify(self, key: str, item: Item) -> None:
        conversation = None
        with suppress(UnreadableError):
            conversation = await asyncio.to_thread(self._engine.find, item.arrival.place(self._bot))
        await self._sender.send(Reply(notice(key, item.arrival, conversation)), item.arrival)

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

        record = Staged(self._store, records[key], rows[0].id)
        async with self._watched(rows[0]):
            is_slow = last.kind == "command" or sum(len(arrival.text) for _, arrival in turn) > _LONG
            heard, reply = await asyncio.to_thread(self._hear, turn, record) if is_slow else self._hear(turn, record)
        if reply is None:
            with self._sender.typing(last):
                reply = await self._engine.answer_async(heard)
        chat = await self._deliver(heard, reply, last)
        await self._finish(rows, "answered" if chat else "undeliverable", record.change)
        records[key] = record.sealed
        if heard.observation and (finding := heard.observation.verdict.finding):
            for _, arrival in turn:
                self._referred.note(arrival, finding)
        if reply.erase:
            await asyncio.to_thread(self._store.database.scrub)
        if chat and chat != last.chat:
            await asyncio.to_thread(self._store.move, self._bot, last.chat, chat)
        return self._metrics.turns.observe(monotonic() - started)

    def _hear(self, turn: Turn, record: Staged) -> tuple[Heard, Reply | None]:
        """There is no reply yet if a language model may write it."""
        messages = [arrival.incoming for _, arrival in turn]
        heard = self._engine.hear(turn[0].arrival.place(self._bot), messages, record)
        if isinstance(heard.outcome, Observation) and time() - turn[-1].arrival.date > _STALE_SECONDS:
            heard.outcome.sent = heard.outcome.time
            heard.outcome.time = self._engine.pipeline.local_time(heard.conversation)
        is_ready = isinstance(heard.outcome, Reply) or not self._engine.settings.llm_url
        return heard, self._engine.answer(heard) if is_ready else None

    async def _deliver(self, heard: Heard, reply: Reply, to: Arrival) -> int | None:
        """As `Sender.send`, but what has been inferred about a member is never posted to the group."""
        if to.in_group and to.command in PRIVATE and heard.conversation.consented and not heard.observation:
            in_private = msgspec.structs.replace(
                to, chat=to.user, topic=None, direct_topic=None, message_id=None, in_group=False
            )
            sent = await self._sender.send(replace(reply, buttons=()), in_private)
            reply = Reply(notice("sent_privately" if sent else "open_private_chat", to, heard.conversation))
        if time() - to.date > _LATE_SECONDS and self._apologies.allows(hash((to.chat, to.user)), monotonic()):
            reply = replace(reply, text=f"{notice('late', to, heard.conversation)} {reply.text}")
        return await self._sender.send(reply, to)
