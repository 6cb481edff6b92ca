"""Maltu in one application: a handler ahead of the host's, one behind them, and a wrapper around its rate limiter."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from cachetools import FIFOCache
from msgspec.structs import replace
from telegram import CallbackQuery, Message, Update
from telegram.error import TelegramError
from telegram.ext import Application, ApplicationHandlerStop, ExtBot, TypeHandler

from maltu.bot.conversation import Conversation
from maltu.bot.engine import Engine
from maltu.bot.hosting import Policy
from maltu.bot.keeping import Place
from maltu.bot.messages import Observation, Referral, Reply
from maltu.bot.telegram.arrivals import Arrival, Identity, read_hosted_update
from maltu.bot.telegram.calls import calls_for
from maltu.bot.telegram.faults import log_fault
from maltu.bot.telegram.notices import notice
from maltu.bot.telegram.plugin.asking import Asking
from maltu.bot.telegram.plugin.guest import COMMAND, CONSENT_ANSWERS, Guest, Seen, withdraws
from maltu.bot.telegram.plugin.outgoing import RestylingLimiter
from maltu.bot.telegram.plugin.patience import Patience
from maltu.bot.telegram.plugin.sparing import keep_from_jobs, note_heard, sparing
from maltu.bot.telegram.referred import Referred
from maltu.models.reading import Concern, Reading

T = TypeVar("T")
OnReferral = Callable[[Update, Any, Referral], Awaitable[object]]

FIRST_GROUP, LAST_GROUP = -(2**31), 2**31  # of their own, around the host's
_REFERRED: tuple[Concern, ...] = ("self_harm", "emergency")
_READINGS_KEPT = 2048


@dataclass(frozen=True, slots=True)
class Options:
    policy: Policy
    observe_only: bool
    leave_alone: Container[int]
    on_referral: OnReferral | None


class Kept(NamedTuple):
    update: Update  # holding it keeps its id from being reused
    place: Place
    reading: Reading | None
    concern: Concern | None


def _in_language_of(press: CallbackQuery, arrival: Arrival) -> Arrival:
    shown = press.message.text if isinstance(press.message, Message) else None
    return replace(arrival, language="ko" if re.search("[가-힣]", shown) else "en") if shown else arrival


class Attachment:
    def __init__(
        self, application: Application[Any, Any, Any, Any, Any, Any], engine: Engine, guest: Guest, options: Options
    ) -> None:
        self.bot: ExtBot[Any] = application.bot
        self.readings: FIFOCache[int, Kept] = FIFOCache(_READINGS_KEPT)
        self._engine, self._guest, self._options = engine, guest, options
        self._referred, self._asking, self._patience = Referred(), Asking(), Patience()
        self._locks: WeakValueDictionary[Place, asyncio.Lock] = WeakValueDictionary()
        self.limiter = RestylingLimiter(self.bot.rate_limiter, self._conversation_of, options.policy, self._asking)
        # The builder has no way to read the host's limiter, and none to set one on a bot that the host made.
        self.bot._rate_limiter = self.limiter
        application.add_handler(TypeHandler(Update, self._before, block=True), FIRST_GROUP)
        application.add_handler(TypeHandler(Update, self._after, block=True), LAST_GROUP)
        if application._job_queue:  # the public property warns a host that has none
            keep_from_jobs(application._job_queue)

    def drop_readings(self, user: int) -> None:
        for key in [key for key, kept in self.readings.items() if kept.place.user == user]:
            del self.readings[key]

    async def _conversation_of(self, chat: str | int, user: int) -> Conversation | None:
        if self._options.observe_only or (chat if isinstance(chat, int) else user) in self._options.leave_alone:
            return None
        return await self._patience.run(partial(self._engine.find, Place(self.bot.id, chat, user)))

    async def _in_turn(self, work: Callable[[Place], T], arrival: Arrival) -> T:
        place = arrival.place(self.bot.id)
        async with self._locks.setdefault(place, asyncio.Lock()):
            return await self._patience.run(partial(work, place))

    async def _before(self, update: Update, context: object) -> None:
        ours = False
        try:
            note_heard(update)
            arrival, counts = read_hosted_update(update, Identity(self.bot.id, self.bot.username))
            if arrival and arrival.chat not in self._options.leave_alone:
                typed = arrival.command == COMMAND and not (arrival.edited or arrival.guest_query)
                ours = typed or arrival.press is not None
                self.limiter.note(arrival)
                if ours:
                    await self._obey(update, arrival)
                elif arrival.new_chat:
                    await self._patience.run(
                        partial(self._engine.store.move, self.bot.id, arrival.chat, arrival.new_chat)
                    )
                else:
                    await self._observe(update, context, arrival, counts=counts)
        except ApplicationHandlerStop:  # from the host's own `on_referral`
            raise
        except Exception as error:  # the host's handlers run whatever happens here
            log_fault("An update was passed on without a reading", error)
        if ours:
            raise ApplicationHandlerStop

    async def _after(self, update: Update, _: object) -> None:
        if kept := self.readings.get(id(update)):
            await self._asking.note_passed(kept.place.chat, update)

    async def _observe(self, update: Update, context: object, arrival: Arrival, *, counts: bool) -> None:
        try:
            seen = await self._in_turn(partial(self._guest.read, arrival=arrival, counts=counts), arrival)
        except Exception as error:  # a referral must not depend on the record, or on the database
            log_fault("An update was passed on without a reading", error)
            seen = Seen(await asyncio.to_thread(self._engine.screen, [arrival.incoming]))
        concern = seen.observation.verdict.concern
        self.readings[id(update)] = Kept(update, arrival.place(self.bot.id), seen.reading, concern)
        if referral := self._referral(seen.observation, arrival):
            await self._refer(update, context, referral, arrival)
        if seen.age_question:
            await self._send(seen.age_question, arrival)
        if seen.consent_question and not arrival.guest_query:
            ask = partial(self._ask, seen.consent_question, arrival)
            self._asking.hold(arrival.chat_key, update, ask, answered=self._options.observe_only)

    async def _ask(self, question: Reply, to: Arrival) -> None:
        try:
            if await self._in_turn(self._guest.note_asked, to):
                await self._send(question, to)
        except Exception as error:  # this may run within the host's own call
            log_fault("The consent question was not sent", error)

    def _referral(self, observation: Observation, arrival: Arrival) -> Referral | None:
        verdict = observation.verdict
        if not verdict.finding or verdict.concern not in _REFERRED or self._referred.repeats(arrival, verdict.finding):
            return None
        if not (verdict.sure or arrival.addressed):  # a doubt is no reason to break into a group's own talk
            return None
        self._referred.note(arrival, verdict.finding)
        text = self._engine.pipeline.responders.guard.care.referral(observation, arrival.message_id or 0)
        return Referral(verdict.concern, verdict.sure, text)

    async def _refer(self, update: Update, context: object, referral: Referral, to: Arrival) -> None:
        if self._options.on_referral:
            try:
                await self._options.on_referral(update, context, referral)
            except ApplicationHandlerStop:
                raise
            except Exception as error:  # the user must not go without it
                log_fault("on_referral failed", error)
            else:
                return
        if not self._options.observe_only:
            await self._send(Reply(referral.text), to)

    async def _obey(self, update: Update, arrival: Arrival) -> None:
        refused = arrival.kind == "refused_press"
        if press := update.callback_query:
            arrival = _in_language_of(press, arrival)
            with suppress(TelegramError):  # an old press can no longer be answered, but still counts
                await press.answer(notice("not_yours", arrival) if refused else None)
        if refused:
            return
        if withdraws(arrival):
            self.drop_readings(arrival.user)
        try:
            reply = await self._in_turn(partial(self._guest.run, arrival=arrival), arrival)
        except Exception as error:
            log_fault("A command failed", error)
            reply = Reply(notice("failed", arrival))
        else:
            if press and arrival.text in CONSENT_ANSWERS:
                with suppress(TelegramError, TypeError):  # the message may be gone, or too old to reach
                    await press.edit_message_reply_markup(None)
        if reply.erase:
            self.drop_readings(arrival.user)
        await self._send(reply, arrival)

    async def _send(self, reply: Reply, to: Arrival) -> None:
        if to.guest_query:  # a guest has one answer, and it is the host's
            return
        with sparing(everything=True):
            for call in calls_for(self.bot, reply, to, quote=to.in_group):
                await call(business_connection_id=to.business)
