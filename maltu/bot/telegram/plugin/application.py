"""`Maltu`: a handler ahead of the host's, and a wrapper around its rate limiter."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, TypeVar
from weakref import WeakValueDictionary

from cachetools import FIFOCache
from telegram import Update
from telegram.error import TelegramError
from telegram.ext import Application, ApplicationBuilder, ApplicationHandlerStop, ExtBot, TypeHandler

from maltu.bot.conversation import Conversation
from maltu.bot.engine import Engine
from maltu.bot.keeping import Place
from maltu.bot.messages import Observation, Referral, Reply
from maltu.bot.telegram.arrivals import Arrival, Identity, read_update
from maltu.bot.telegram.calls import calls_for
from maltu.bot.telegram.faults import log_fault
from maltu.bot.telegram.notices import notice
from maltu.bot.telegram.plugin import outgoing
from maltu.bot.telegram.plugin.guest import COMMAND, Guest, Seen
from maltu.bot.telegram.referred import Referred
from maltu.errors import MaltuError
from maltu.models.reading import Concern, Reading
from maltu.settings import Settings

HANDLER_GROUP = -(2**31)  # of its own, and ahead of the host's
_REFERRED: tuple[Concern, ...] = ("self_harm", "emergency")
_READINGS_KEPT = 2048
_GROUP_MESSAGES_KEPT = 20_000

# The builder's type parameters, which `attach` hands on as `build` does.
B = TypeVar("B", bound=ExtBot[Any])
C = TypeVar("C", bound=Any)
U = TypeVar("U")
H = TypeVar("H")
D = TypeVar("D")
J = TypeVar("J", bound=Any)


def _arrival(update: Update, bot: Identity) -> tuple[Arrival | None, bool]:
    """What the update says, and whether it is a new message that counts as evidence."""
    if arrival := read_update(update, bot):
        return arrival, arrival.kind == "message" and not arrival.edited
    user, chat = update.effective_user, update.effective_chat
    if user is None or chat is None or user.is_bot:
        return None, False
    return Arrival("message", chat.id, user.id, int(time.time()), addressed=False), False


class Maltu:
    """Gives a bot's handlers a reading of each user, and puts what they send in that user's register.

    `consent="ask"` asks each user once, and `"host"` is for a bot that has already asked. With `observe_only` the
    bot's messages are left alone, and no referral is sent. Otherwise a sign of self-harm or of an emergency gets one,
    with or without consent. `on_referral` is awaited in place of sending it.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        consent: Literal["ask", "host"] = "ask",
        observe_only: bool = False,
        on_referral: Callable[[Update, Any, Referral], Awaitable[object]] | None = None,
    ) -> None:
        if consent not in ("ask", "host"):
            raise MaltuError(f'There is no consent mode {consent!r}; use "ask" or "host".')
        self._observe_only, self._on_referral = observe_only, on_referral
        self._engine = Engine(settings, persistent=True, presume_consent=consent == "host")
        self._guest = Guest(self._engine)
        self._readings: FIFOCache[int, tuple[Update, Reading | None, Concern | None]] = FIFOCache(_READINGS_KEPT)
        self._locks: WeakValueDictionary[Place, asyncio.Lock] = WeakValueDictionary()

    def attach(self, builder: ApplicationBuilder[B, C, U, H, D, J]) -> Application[B, C, U, H, D, J]:
        """Build the application with Maltu in it. Call this in place of `builder.build()`."""
        if not isinstance(builder, ApplicationBuilder):
            raise MaltuError("attach takes the builder itself; pass Application.builder().token(...) without .build().")
        application = builder.build()
        bot = application.bot
        if not isinstance(bot, ExtBot):
            raise MaltuError("Maltu cannot restyle a plain telegram.Bot; give the builder a token or an ExtBot.")
        members: FIFOCache[tuple[int, int], int] = FIFOCache(_GROUP_MESSAGES_KEPT)
        referred = Referred()

        async def conversation_of(chat: int, user: int) -> Conversation | None:
            if self._observe_only:
                return None
            return await asyncio.to_thread(self._engine.find, Place(bot.id, chat, user))

        async def see(update: Update, context: object) -> None:
            ours = False
            try:
                arrival, counts = _arrival(update, Identity(bot.id, bot.username))
                if arrival:
                    ours = arrival.press is not None or (arrival.command == COMMAND and update.message is not None)
                    if arrival.in_group and arrival.message_id:
                        members[arrival.chat, arrival.message_id] = arrival.user
                    if ours:
                        await self._obey(bot, arrival)
                    elif seen := await self._observe(bot, update, arrival, counts):
                        if referral := self._referral(seen.observation, arrival, referred):
                            await self._refer(bot, update, context, referral, arrival)
                        if seen.question:
                            await self._send(bot, seen.question, arrival)
            except ApplicationHandlerStop:  # from the host's own `on_referral`
                raise
            except Exception as error:  # the host's handlers run whatever happens here
                log_fault("An update was passed on without a reading", error)
            if ours:
                raise ApplicationHandlerStop

        # The builder has no way to read the host's limiter, and none to set one on a bot that the host made.
        bot._rate_limiter = outgoing.RestylingLimiter(bot.rate_limiter, conversation_of, members)
        application.add_handler(TypeHandler(Update, see, block=True), HANDLER_GROUP)
        return application

    def reading(self, update: Update) -> Reading | None:
        """None until the user has agreed, and for an update that no user wrote."""
        kept = self._readings.get(id(update))
        return kept[1] if kept else None

    def concern(self, update: Update) -> Concern | None:
        """As `reading.concern`, but also for a user who has not agreed."""
        kept = self._readings.get(id(update))
        return kept[2] if kept else None

    @contextmanager
    def verbatim(self) -> Iterator[None]:
        """What this task sends inside the block goes out as written."""
        token = outgoing.verbatim.set(True)
        try:
            yield
        finally:
            outgoing.verbatim.reset(token)

    async def forget(self, bot: ExtBot[Any], user: int) -> None:
        """Erase a user's records in all of the bot's chats, for a host with its own way to delete an account."""
        await asyncio.to_thread(self._engine.forget, Place(bot.id, user, user))

    def load_model(self, path: Path | str) -> None:
        """Switch to another bundle and keep every conversation. A bad one raises, and leaves the old in place."""
        self._engine.load_model(path)

    def close(self) -> None:
        """Close the database. Nothing is lost without it."""
        self._engine.close()

    async def _observe(self, bot: ExtBot[Any], update: Update, arrival: Arrival, counts: bool) -> Seen | None:
        if arrival.new_chat:
            await asyncio.to_thread(self._engine.store.move, bot.id, arrival.chat, arrival.new_chat)
            return None
        place = arrival.place(bot.id)
        async with self._locks.setdefault(place, asyncio.Lock()):
            seen = await asyncio.to_thread(self._guest.read, place, arrival, counts=counts)
        concern = seen.observation.verdict.concern
        if seen.reading or concern:  # holding the update keeps its id from being reused
            self._readings[id(update)] = update, seen.reading, concern
        return seen

    def _referral(self, observation: Observation, arrival: Arrival, referred: Referred) -> Referral | None:
        verdict = observation.verdict
        if not verdict.finding or verdict.concern not in _REFERRED or referred.repeats(arrival, verdict.finding):
            return None
        if not (verdict.sure or arrival.addressed):  # a doubt is no reason to break into a group's own talk
            return None
        referred.note(arrival, verdict.finding)
        text = self._engine.pipeline.responders.guard.care.referral(observation, arrival.message_id or 0)
        return Referral(verdict.concern, verdict.sure, text)

    async def _refer(self, bot: ExtBot[Any], update: Update, context: object, referral: Referral, to: Arrival) -> None:
        if self._on_referral:
            try:
                await self._on_referral(update, context, referral)
            except ApplicationHandlerStop:
                raise
            except Exception as error:  # the user must not go without it
                log_fault("on_referral failed", error)
            else:
                return
        if not self._observe_only:
            await self._send(bot, Reply(referral.text), to)

    async def _obey(self, bot: ExtBot[Any], arrival: Arrival) -> None:
        refused = arrival.kind == "refused_press"
        if arrival.press:
            with suppress(TelegramError):  # an old press can no longer be answered, but still counts
                await bot.answer_callback_query(arrival.press, notice("not_yours", arrival) if refused else None)
        if not refused:
            place = arrival.place(bot.id)
            async with self._locks.setdefault(place, asyncio.Lock()):
                reply = await asyncio.to_thread(self._guest.run, place, arrival)
            await self._send(bot, reply, arrival)

    async def _send(self, bot: ExtBot[Any], reply: Reply, to: Arrival) -> None:
        with self.verbatim():
            for call in calls_for(bot, reply, to, quote=to.in_group):
                await call()
