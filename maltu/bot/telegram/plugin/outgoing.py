"""Restyling what a host bot sends. A rate limiter is the one place where every call passes, so this is one."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from cachetools import FIFOCache
from telegram import Message, ReplyKeyboardMarkup, ReplyKeyboardRemove
from telegram.error import BadRequest
from telegram.ext import BaseRateLimiter

from maltu.bot.conversation import Conversation
from maltu.bot.hosting import Policy
from maltu.bot.telegram.arrivals import Arrival, chat_key
from maltu.bot.telegram.faults import log_fault
from maltu.bot.telegram.plugin.asking import Asking
from maltu.bot.telegram.plugin.contents import Data, Restyler, has_words, labels_of
from maltu.bot.telegram.plugin.sparing import spared

_KEPT = 20_000

Addressee = tuple[str | int, int]  # the chat and the user


def _chat(data: Data) -> str | int | None:
    if not str(data.get("chat_id")).removeprefix("-").isdecimal():
        return None
    return chat_key(int(data["chat_id"]), data.get("business_connection_id"))


def _written(data: Data, position: int) -> str | None:
    media = data.get("media")
    item = media[position] if isinstance(media, list | tuple) and position < len(media) else media
    return data.get("text") or data.get("caption") or getattr(item, "caption", None)


class RestylingLimiter(BaseRateLimiter[Any]):
    def __init__(
        self,
        host_limiter: BaseRateLimiter[Any] | None,
        conversation_of: Callable[[str | int, int], Awaitable[Conversation | None]],
        policy: Policy,
        asking: Asking,
    ) -> None:
        self._host_limiter, self._conversation_of = host_limiter, conversation_of
        self._policy, self._asking = policy, asking
        # By group and message: the member who wrote it, or whom it answers.
        self._members: FIFOCache[tuple[str | int, int], int] = FIFOCache(_KEPT)
        self._guests: FIFOCache[str, Addressee] = FIFOCache(_KEPT)  # by query
        self._keyboards: FIFOCache[str | int, list[str]] = FIFOCache(_KEPT)  # those that stay under the input field
        self._originals: FIFOCache[tuple[str | int, int], str] = FIFOCache(_KEPT)

    async def initialize(self) -> None:
        if self._host_limiter:
            await self._host_limiter.initialize()

    async def shutdown(self) -> None:
        if self._host_limiter:
            await self._host_limiter.shutdown()

    def note(self, arrival: Arrival) -> None:
        """Remember whom an answer to this message is for."""
        if arrival.guest_query:
            self._guests[arrival.guest_query] = arrival.chat_key, arrival.user
        elif arrival.in_group and arrival.message_id:
            self._members[arrival.chat, arrival.message_id] = arrival.user

    def original(self, message: Message) -> str | None:
        return self._originals.get((chat_key(message.chat_id, message.business_connection_id), message.message_id))

    def _addressee(self, endpoint: str, data: Data) -> Addressee | None:
        """In a group, a message that quotes nobody is for everybody."""
        if (chat := _chat(data)) is None:
            return self._guests.get(data.get("guest_query_id", ""))
        if (user := int(data["chat_id"])) > 0:
            return chat, user
        if endpoint.startswith("edit"):
            message = data.get("message_id")
        else:
            message = getattr(data.get("reply_parameters"), "message_id", None)
        member = self._members.get((chat, int(message))) if message else None
        return (chat, member) if member else None

    async def _restyle(self, endpoint: str, data: Data, to: Addressee) -> None:
        if conversation := await self._conversation_of(*to):
            labels = [*labels_of(data.get("reply_markup")), *self._keyboards.get(to[0], ())]
            streamed = endpoint.endswith("Draft") or endpoint == "editMessageText"
            restyler = Restyler(conversation, self._policy, spared.get(), labels, streamed)
            data.update(await asyncio.to_thread(restyler.changes, endpoint, data))

    def _note_sent(self, chat: str | int, original: Data, data: Data, result: object, to: Addressee | None) -> None:
        if isinstance(markup := data.get("reply_markup"), ReplyKeyboardMarkup | ReplyKeyboardRemove):
            self._keyboards[chat] = labels_of(markup)
        for position, message in enumerate(result if isinstance(result, list) else [result]):
            if not isinstance(message, dict) or "message_id" not in message:
                continue
            key = chat, message["message_id"]
            if to and int(data["chat_id"]) < 0:
                self._members[key] = to[1]
            if (written := _written(original, position)) and written != _written(data, position):
                self._originals[key] = written
            else:
                self._originals.pop(key, None)

    async def process_request(
        self,
        callback: Callable[..., Coroutine[Any, Any, Any]],
        args: Any,
        kwargs: Data,
        endpoint: str,
        data: Data,
        rate_limit_args: Any,
    ) -> Any:
        async def send() -> Any:
            if self._host_limiter:
                return await self._host_limiter.process_request(callback, args, kwargs, endpoint, data, rate_limit_args)
            return await callback(*args, **kwargs)

        original, addressee, worded = dict(data), None, has_words(endpoint, data)
        try:
            if worded and not spared.get().everything and (addressee := self._addressee(endpoint, data)):
                await self._restyle(endpoint, data, addressee)
        except Exception as error:  # whatever goes wrong here, the host's message must go out
            log_fault("A message was sent without restyling", error)
        try:
            result = await send()
        except BadRequest as error:
            if data == original or not any(word in error.message.lower() for word in ("entit", "too long")):
                raise
            data.update(original)
            result = await send()
        if (chat := _chat(data)) is not None:
            if worded:
                self._note_sent(chat, original, data, result, addressee)
            if endpoint.startswith("send") and result is not True:  # a draft or a typing sign is no answer yet
                await self._asking.note_answer(chat)
        return result
