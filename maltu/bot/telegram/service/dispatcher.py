"""From updates to the inbox, and from the inbox to a task per chat."""

import asyncio
from collections.abc import Sequence
from time import monotonic

import msgspec
from sqlalchemy.exc import SQLAlchemyError
from telegram import Update
from telegram.error import InvalidToken

from maltu.bot.commands import MENU
from maltu.bot.store.inbox import Entry, Inbox, InboxError
from maltu.bot.store.records import Store
from maltu.bot.telegram.arrivals import Arrival, Identity, read_update
from maltu.bot.telegram.faults import log, log_fault
from maltu.bot.telegram.notices import notice
from maltu.bot.telegram.service.metrics import Metrics
from maltu.bot.telegram.service.sender import Sender
from maltu.bot.telegram.service.worker import Worker

MOST_CHATS = 1000  # answered at once; the rest wait in the inbox, or with Telegram
_SWEEP_SECONDS = 1.0
_HEALTHY_SECONDS = 15

_encode = msgspec.msgpack.Encoder().encode


class Dispatcher:
    def __init__(
        self,
        bot: Identity,
        allowed: frozenset[int],
        store: Store,
        inbox: Inbox,
        worker: Worker,
        sender: Sender,
        metrics: Metrics,
    ) -> None:
        self._bot, self._allowed, self._store, self._inbox = bot, allowed, store, inbox
        self._worker, self._sender, self._metrics = worker, sender, metrics
        self._chats: dict[bytes, asyncio.Task[None]] = {}
        self._fewer_chats = asyncio.Event()
        self._swept_at, self._complained_at = monotonic(), 0.0
        self.rejection: InvalidToken | None = None  # of the token; it ends the sweep, and so the service

    @property
    def healthy(self) -> bool:
        """Whether the database has answered lately."""
        return monotonic() - self._swept_at < _HEALTHY_SECONDS

    def admit(self, update: Update) -> list[Entry]:
        """What there is to store of an update: one entry or none."""
        try:
            arrival = read_update(update, self._bot)
        except Exception as error:  # one odd update must not stop the rest
            log_fault(f"Update {update.update_id} is malformed and is passed over", error)
            arrival = None
        if arrival is None or not self._is_for_us(arrival):
            self._metrics.updates.labels("ignored").inc()
            return []
        refused = arrival.kind == "refused_press"
        if arrival.press:
            self._sender.acknowledge(arrival.press, notice("not_yours", arrival) if refused else None)
        key = self._store.key(arrival.place(self._bot.id))
        return [] if refused else [Entry(update.update_id, key, _encode(arrival))]

    async def store(self, entries: Sequence[Entry]) -> None:
        """When this returns they are on disk, and Telegram may be told so."""
        if entries:
            await self._inbox.add(entries)
            for entry in entries:
                self._wake(entry.key.chat, recovered=False)

    async def sweep(self) -> None:
        """Keep picking up what a crash, a dead replica or a full house has left waiting."""
        while not self.rejection:
            try:
                backlog = await self._inbox.backlog(4 * MOST_CHATS)
            except InboxError as error:
                self._metrics.errors.labels("database").inc()
                log.warning("The database failed (%s); trying again.", error)
            else:
                self._swept_at = monotonic()
                self._metrics.backlog.set(sum(backlog.values()))
                for chat in backlog:
                    self._wake(chat, recovered=True)
            self._metrics.chats.set(len(self._chats))
            await asyncio.sleep(_SWEEP_SECONDS)
        raise self.rejection

    async def until_at_most(self, chats: int) -> None:
        """Wait until no more chats than this are being answered."""
        while len(self._chats) > chats:
            self._fewer_chats.clear()
            await self._fewer_chats.wait()

    async def abandon(self) -> None:
        """Stop at once. What is unanswered stays in the inbox."""
        tasks = list(self._chats.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _is_for_us(self, arrival: Arrival) -> bool:
        if arrival.kind == "migration":
            return True
        if arrival.edited and not arrival.text:  # such as a live location
            return False
        if self._allowed and arrival.user not in self._allowed and arrival.chat not in self._allowed:
            return False
        if arrival.kind == "command" and arrival.in_group:  # an unknown one is likely another bot's
            return arrival.names_bot or arrival.command in (*MENU, "start")
        return arrival.addressed

    def _wake(self, chat: bytes, *, recovered: bool) -> None:
        if chat not in self._chats and len(self._chats) < MOST_CHATS:
            self._chats[chat] = asyncio.create_task(self._serve(chat, recovered))

    async def _serve(self, chat: bytes, recovered: bool) -> None:
        try:
            await self._worker.drain(chat, recovered=recovered)
        except InvalidToken as error:
            self.rejection = error
        except (InboxError, SQLAlchemyError):
            self._metrics.errors.labels("database").inc()
            if monotonic() - self._complained_at > _SWEEP_SECONDS:  # once for all the chats that it hits
                self._complained_at = monotonic()
                log.warning("A turn could not be committed and will be repeated; check the database and its disk.")
        except Exception as error:  # the sweep comes back to the chat
            log_fault("A chat was interrupted", error)
        finally:
            del self._chats[chat]
            self._fewer_chats.set()
