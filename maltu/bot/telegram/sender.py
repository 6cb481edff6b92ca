"""Getting a reply to Telegram: at its pace, and through 429s and outages."""

import asyncio
import random
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from time import monotonic
from typing import Any

from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, RetryAfter, TelegramError

from maltu.bot.messages import Reply
from maltu.bot.telegram.api import Api
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.calls import calls_for
from maltu.bot.telegram.faults import log
from maltu.bot.telegram.metrics import Metrics
from maltu.bot.telegram.pacing import Pace
from maltu.bot.telegram.settings import ServiceSettings

_CHAT_BURST = 3
_GROUP_RATE = (20 - _CHAT_BURST) / 60  # with the burst, 20 in any minute
_FIRST_BACKOFF, _LONGEST_BACKOFF = 0.25, 15.0
_LONE_FAILURES = 8
_CHATS_HELD_FOR_A_PAUSE = 3
_TYPING_LASTS = 4.5
_EVERYONE = 0


def backoff(failures: int) -> float:
    return min(_LONGEST_BACKOFF, _FIRST_BACKOFF * 2.0 ** min(failures, 10)) * random.uniform(0.75, 1)


def seconds_asked(error: RetryAfter) -> float:
    # The public attribute warns that its type is about to change.
    return error._retry_after.total_seconds()


class Sender:
    def __init__(self, api: Api, settings: ServiceSettings, metrics: Metrics) -> None:
        self._api, self._metrics = api, metrics
        self._always_quote = settings.always_quote
        limited = bool(settings.send_rate)
        self._overall, self._typing = Pace(settings.send_rate), Pace(settings.send_rate, burst=10)
        self._private, self._groups = Pace(limited * 1.0, _CHAT_BURST), Pace(limited * _GROUP_RATE, _CHAT_BURST)
        self._turnstile = asyncio.Lock()
        self._held_chats = 0
        self._paused_until = self._last_success = 0.0
        self._errands: set[asyncio.Task[None]] = set()

    async def send(self, reply: Reply, to: Arrival) -> int | None:
        """The chat that took the reply, which is another if a group has moved; None if Telegram never will."""
        chat = to.chat
        for method, parameters in calls_for(reply, to, quote=to.in_group or self._always_quote):
            try:
                try:
                    await self._deliver(method, {**parameters, "chat_id": chat})
                except ChatMigrated as moved:
                    chat = moved.new_chat_id
                    # Message ids start afresh in the new group.
                    await self._deliver(method, {**parameters, "chat_id": chat, "reply_parameters": None})
            except InvalidToken:
                raise
            except TelegramError as error:
                if not isinstance(error, Forbidden):
                    log.warning("Telegram did not take a reply (%s).", type(error).__name__)
                return None
        return chat

    def acknowledge(self, press: str, notice: str | None = None) -> None:
        """Stop a pressed button's spinner."""
        self._start(self._try("answerCallbackQuery", {"callback_query_id": press, "text": notice}))

    @contextmanager
    def typing(self, to: Arrival) -> Iterator[None]:
        task = self._start(self._keep_typing(to))
        try:
            yield
        finally:
            task.cancel()

    async def close(self) -> None:
        for errand in self._errands:
            errand.cancel()
        await asyncio.gather(*self._errands, return_exceptions=True)

    def _start(self, errand: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(errand)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)
        return task

    async def _try(self, method: str, parameters: dict[str, Any]) -> None:
        with suppress(TelegramError):
            await self._api.call(method, parameters)

    async def _keep_typing(self, to: Arrival) -> None:
        while True:
            if monotonic() >= self._paused_until and self._typing.allows(_EVERYONE, monotonic()):
                action = {"chat_id": to.chat, "message_thread_id": to.topic, "action": "typing"}
                self._start(self._try("sendChatAction", action))
            await asyncio.sleep(_TYPING_LASTS)

    async def _take_turn(self, chat: int) -> None:
        pace = self._groups if chat < 0 else self._private
        if wait := pace.wait(chat, monotonic()):
            await asyncio.sleep(wait)
        # Places are booked as calls leave, so a busy spell of the loop cannot bunch them up.
        async with self._turnstile:
            while (wait := max(self._paused_until - monotonic(), self._overall.wait(_EVERYONE, monotonic()))) > 0:  # noqa: ASYNC110
                await asyncio.sleep(wait)
            self._overall.book(_EVERYONE, monotonic())
        pace.book(chat, monotonic())

    async def _hold(self, seconds: float) -> None:
        """A 429 does not say which limit was hit. One chat's is its own affair; several at once pause everyone."""
        self._held_chats += 1
        if self._held_chats >= _CHATS_HELD_FOR_A_PAUSE:
            self._paused_until = max(self._paused_until, monotonic() + seconds)
        try:
            await asyncio.sleep(seconds)
        finally:
            self._held_chats -= 1

    async def _deliver(self, method: str, parameters: dict[str, Any]) -> None:
        lone_failures, failed_at = 0, monotonic()
        for failures in count():
            await self._take_turn(parameters["chat_id"])
            try:
                await self._api.call(method, parameters)
            except TelegramError as error:
                self._metrics.errors.labels(type(error).__name__).inc()
                if isinstance(error, RetryAfter):
                    await self._hold(seconds_asked(error))
                    continue
                # In an outage every reply waits. One that fails while others go through is given up.
                lone_failures, failed_at = lone_failures + (self._last_success > failed_at), monotonic()
                final = isinstance(error, BadRequest | ChatMigrated | Forbidden | InvalidToken)
                if final or lone_failures == _LONE_FAILURES:
                    raise
                await asyncio.sleep(backoff(failures))
            else:
                self._last_success = monotonic()
                return
