"""Long polling that confirms an update only once it is stored."""

import asyncio
from time import monotonic

from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from maltu.bot.store.inbox import InboxError
from maltu.bot.telegram.api import Api
from maltu.bot.telegram.dispatcher import MOST_CHATS, Dispatcher
from maltu.bot.telegram.faults import log
from maltu.bot.telegram.metrics import Metrics
from maltu.bot.telegram.sender import backoff, seconds_asked

WANTED_UPDATES = ["message", "callback_query"]
_BATCH = 100
_POLL_SECONDS = 25
_HEALTHY_SECONDS = 90


class Poller:
    def __init__(self, api: Api, dispatcher: Dispatcher, metrics: Metrics, request_seconds: float) -> None:
        self._api, self._dispatcher, self._metrics = api, dispatcher, metrics
        self._patience = _POLL_SECONDS + request_seconds
        self._failing_since: float | None = None

    @property
    def healthy(self) -> bool:
        return self._failing_since is None or monotonic() - self._failing_since < _HEALTHY_SECONDS

    async def run(self) -> None:
        offset, failures = None, 0
        while True:
            await self._dispatcher.until_at_most(MOST_CHATS - _BATCH)
            asked = {"offset": offset, "limit": _BATCH, "timeout": _POLL_SECONDS, "allowed_updates": WANTED_UPDATES}
            try:
                updates = await self._api.call("getUpdates", asked, self._patience)
                await self._dispatcher.receive(updates)
            except InvalidToken:
                raise
            except (TelegramError, InboxError) as error:
                self._report(error)
                await asyncio.sleep(seconds_asked(error) if isinstance(error, RetryAfter) else backoff(failures))
                failures += 1
            else:
                # After a quiet week ids start anywhere, and an old offset would confirm updates unseen.
                offset = max(update["update_id"] for update in updates) + 1 if updates else None
                failures, self._failing_since = 0, None

    def _report(self, error: TelegramError | InboxError) -> None:
        self._failing_since = self._failing_since or monotonic()
        self._metrics.errors.labels("database" if isinstance(error, InboxError) else type(error).__name__).inc()
        if isinstance(error, Conflict):
            log.warning(
                "Another process is receiving this bot's updates (409); stop it, or use a webhook for replicas."
            )
        else:
            log.warning("Could not take in updates (%s); trying again.", error)
