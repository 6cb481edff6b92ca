"""python-telegram-bot's Updater, with the durable inbox as its queue: no update is confirmed before it is stored."""

import asyncio
from contextlib import suppress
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
from maltu.bot.telegram.service.settings import ServiceSettings
from maltu.bot.telegram.service.transport import AiohttpRequest, PollRequest

_BATCH = 100  # the most that one poll brings
_HEALTHY_SECONDS = 90


class WebhookQueue(asyncio.Queue[object]):
    """The Updater answers 200 when `put` returns. After any other answer Telegram sends the update again."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__()
        self._dispatcher = dispatcher

    async def put(self, item: object) -> None:
        if not (isinstance(item, Update) and type(item.update_id) is int and 0 <= item.update_id < 2**63):
            raise HTTPError(400)
        try:
            await self._dispatcher.store(self._dispatcher.admit(item))
        except InboxError:
            raise HTTPError(503) from None


class PollingQueue(asyncio.Queue[object]):
    """It is the next poll that confirms updates, so a whole batch is stored in one transaction just before it."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__()
        self._dispatcher = dispatcher
        self._unstored: list[Entry] = []

    async def put(self, item: object) -> None:
        await self._dispatcher.until_at_most(MOST_CHATS - _BATCH)
        if isinstance(item, Update):
            self._unstored += self._dispatcher.admit(item)

    async def store(self) -> None:
        await self._dispatcher.store(self._unstored)
        self._unstored = []


class ServiceBot(Bot):
    """A bot whose polls wait for the inbox, and show how they fare."""

    def __init__(self, token: str, settings: ServiceSettings, metrics: Metrics) -> None:
        server, seconds = settings.telegram_url.rstrip("/"), settings.request_seconds
        super().__init__(
            token,
            base_url=f"{server}/bot",
            request=AiohttpRequest(server, seconds),
            get_updates_request=PollRequest(server, seconds),
        )
        self._metrics = metrics
        self._queue: PollingQueue | None = None
        self._spent_offset: int | None = None
        self._failing_since: float | None = None
        self._rejected = asyncio.Event()

    @property
    def healthy(self) -> bool:
        return self._failing_since is None or monotonic() - self._failing_since < _HEALTHY_SECONDS

    def polling_queue(self, dispatcher: Dispatcher) -> PollingQueue:
        self._queue = PollingQueue(dispatcher)
        return self._queue

    async def watch_token(self) -> None:
        """Raises when a poll is refused for its token. The Updater would only fall silent."""
        await self._rejected.wait()
        raise InvalidToken

    async def get_updates(self, offset: int | None = None, *args: Any, **kwargs: Any) -> tuple[Update, ...]:
        get_updates, queue = super().get_updates, self._queue
        assert queue, "the Updater is given `polling_queue`"

        async def poll() -> tuple[Update, ...]:
            await queue.store()
            # After a quiet week ids start anywhere, and an old offset would confirm updates unseen.
            updates = await get_updates(None if offset == self._spent_offset else offset, *args, **kwargs)
            self._spent_offset, self._failing_since = offset, None
            return updates

        if kwargs.get("timeout"):
            return await retry(poll, self._report)
        # The Updater's last poll, as it stops, would only confirm. The inbox knows a repeat, so nothing waits for that.
        with suppress(InboxError):
            await queue.store()
        return ()

    def _report(self, error: Exception) -> bool:
        if isinstance(error, InvalidToken):
            self._rejected.set()
            return False
        self._failing_since = self._failing_since or monotonic()
        self._metrics.errors.labels("database" if isinstance(error, InboxError) else type(error).__name__).inc()
        if isinstance(error, Conflict):
            log.warning("Another process receives this bot's updates (409); stop it, or use a webhook for replicas.")
        else:
            cause = error if isinstance(error, TelegramError | InboxError) else type(error).__name__
            log.warning("Could not take in updates (%s); trying again.", cause)
        return True
