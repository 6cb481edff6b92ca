"""python-telegram-bot's Updater, with the durable inbox as its queue: no update is confirmed before it is stored."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken, TelegramError
from tornado.web import HTTPError

from maltu.bot.retry import retry
from maltu.bot.store.inbox import Entry, InboxError
from maltu.bot.telegram.faults import log
from maltu.bot.telegram.service.dispatcher import MOST_CHATS, Dispatcher
from maltu.bot.telegram.service.metrics import Metrics
from maltu.bot.telegram.service.transport import PollRequest

_BATCH = 100  # the most that one poll brings
_HEALTHY_SECONDS = 90


class UpdateQueue(asyncio.Queue[object]):
    def __init__(self, dispatcher: Dispatcher, metrics: Metrics, *, is_webhook: bool) -> None:
        super().__init__()
        self._dispatcher, self._metrics, self._is_webhook = dispatcher, metrics, is_webhook
        self._polled: list[Entry] = []
        self._spent_offset: int | None = None
        self._failing_since: float | None = None

    def is_healthy(self) -> bool:
        polls_fail = self._failing_since is not None and monotonic() - self._failing_since > _HEALTHY_SECONDS
        return self._dispatcher.healthy and not polls_fail

    async def put(self, item: object) -> None:
        if not (isinstance(item, Update) and type(item.update_id) is int and 0 <= item.update_id < 2**63):
            raise HTTPError(400)
        if self._is_webhook:  # Telegram gets its 200 when this returns, and otherwise sends the update again
            await self._dispatcher.store(self._dispatcher.admit(item))
        else:  # it is the next poll that confirms, so a whole batch is stored in one transaction just before it
            await self._dispatcher.until_at_most(MOST_CHATS - _BATCH)
            self._polled += self._dispatcher.admit(item)

    async def store_polled(self) -> None:
        await self._dispatcher.store(self._polled)
        self._polled = []

    async def poll(self, get_updates: Callable[[int | None], Awaitable[object]], offset: int | None) -> None:
        async def store_and_poll() -> None:
            await self.store_polled()
            # After a quiet week ids start anywhere, and an old offset would confirm updates unseen.
            await get_updates(None if offset == self._spent_offset else offset)
            self._spent_offset, self._failing_since = offset, None

        await retry(store_and_poll, self._report)

    def _report(self, error: Exception) -> bool:
        if isinstance(error, InvalidToken):
            self._dispatcher.rejection = error  # the Updater would only fall silent
            return False
        self._failing_since = self._failing_since or monotonic()
        self._metrics.errors.labels("database" if isinstance(error, InboxError) else type(error).__name__).inc()
        if isinstance(error, Conflict):
            log.warning("Another process receives this bot's updates (409); stop it, or use a webhook for replicas.")
        else:
            cause = error if isinstance(error, TelegramError | InboxError) else type(error).__name__
            log.warning("Could not take in updates (%s); trying again.", cause)
        return True


class UpdaterBot(Bot):
    """The Updater's own bot, whose polls go through the queue."""

    def __init__(self, queue: UpdateQueue, get_updates_request: PollRequest, **options: Any) -> None:
        super().__init__(get_updates_request=get_updates_request, **options)
        self._queue, self._polls = queue, get_updates_request

    async def get_updates(self, offset: int | None = None, *args: Any, **options: Any) -> tuple[Update, ...]:
        if options["timeout"]:
            await self._queue.poll(partial(super().get_updates, **options), offset)
            return self._polls.updates
        # The Updater's last poll, as it stops, would only confirm. The inbox knows a repeat, so nothing waits for that.
        with suppress(InboxError):
            await self._queue.store_polled()
        return ()
