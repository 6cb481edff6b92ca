"""Getting a reply to Telegram: at its pace, and through 429s and outages."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any

from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, RetryAfter, TelegramError

from maltu.bot.messages import Reply
from maltu.bot.retry import retry, seconds_asked
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.calls import calls_for
from maltu.bot.telegram.faults import log
from maltu.bot.telegram.service.metrics import Metrics
from maltu.bot.telegram.service.pacing import Pace
from maltu.bot.telegram.service.settings import ServiceSettings

_CHAT_BURST = 3
_GROUP_RATE = (20 - _CHAT_BURST) / 60  # with the burst, 20 in any minute
_LONE_FAILURES = 8
_CHATS_HELD_FOR_A_PAUSE = 3
_TYPING_LASTS = 4.5
_EVERYONE = 0


def is_passing(error: Exception) -> bool:
    """Whether the same call may work later."""
    final = BadRequest | ChatMigrated | Forbidden | InvalidToken
    return isinstance(error, TelegramError) and not isinstance(error, final)


class Sender:
    def __init__(self, bot: Bot, settings: ServiceSettings, metrics: Metrics) -> None:
        self._bot, self._metrics = bot, metrics
        self._always_quote = settings.always_quote
        limited = bool(settings.send_rate)
        self._overall, self._typing = Pace(settings.send_rate), Pace(settings.send_rate, burst=10)
        self._private, self._groups = Pace(limited * 1.0, _CHAT_BURST), Pace(limited * _GROUP_RATE, _CHAT_BURST)
        self._turnstile = asyncio.Lock()
        self._held_until: dict[int, float] = {}
        self._paused_until = self._last_success = 0.0
        self._errands: set[asyncio.Task[None]] = set()

    async def send(self, reply: Reply, to: Arrival) -> int | None:
        """The chat that took the reply, which is another if a group has moved; None if Telegram never will."""
        chat = to.chat
        for call in calls_for(self._bot, reply, to, quote=to.in_group or self._always_quote):
            try:
                try:
                    await self._deliver(chat, partial(call, chat_id=chat))
                except ChatMigrated as moved:
                    chat = moved.new_chat_id
                    # Message ids start afresh in the new group.
                    await self._deliver(chat, partial(call, chat_id=chat, reply_parameters=None))
            except InvalidToken:
                raise
            except TelegramError as error:
                if not isinstance(error, Forbidden):
                    log.warning("Telegram did not take a reply (%s).", type(error).__name__)
                return None
        return chat

    def acknowledge(self, press: str, notice: str | None = None) -> None:
        """Stop a pressed button's spinner."""
        self._start(self._try(self._bot.answer_callback_query, press, notice))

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

    async def _try(self, method: Callable[..., Awaitable[bool]], *arguments: object) -> None:
        with suppress(TelegramError):
            await method(*arguments)

    async def _keep_typing(self, to: Arrival) -> None:
        while not to.direct_topic:  # a channel's direct messages have no chat actions
            if monotonic() >= self._paused_until and self._typing.allows(_EVERYONE, monotonic()):
                self._start(self._try(self._bot.send_chat_action, to.chat, "typing", to.topic))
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

    def _hold(self, chat: int, seconds: float) -> None:
        """A 429 does not say which limit was hit. One chat's is its own affair; several at once pause everyone."""
        now = monotonic()
        self._held_until = {held: end for held, end in self._held_until.items() if end > now} | {chat: now + seconds}
        if len(self._held_until) >= _CHATS_HELD_FOR_A_PAUSE:
            self._paused_until = max(self._paused_until, now + seconds)

    async def _deliver(self, chat: int, call: Callable[[], Awaitable[object]]) -> None:
        lone_failures, failed_at = 0, monotonic()

        async def in_turn() -> None:
            await self._take_turn(chat)
            await call()
            self._last_success = monotonic()

        def again(error: Exception) -> bool:
            nonlocal lone_failures, failed_at
            self._metrics.errors.labels(type(error).__name__).inc()
            if isinstance(error, RetryAfter):
                self._hold(chat, seconds_asked(error))
            else:  # In an outage every reply waits. One that fails while others go through is given up.
                lone_failures, failed_at = lone_failures + (self._last_success > failed_at), monotonic()
            return is_passing(error) and lone_failures < _LONE_FAILURES

        await retry(in_turn, again)
