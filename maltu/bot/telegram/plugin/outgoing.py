"""Restyling what a host bot sends. A rate limiter is the one place where every call passes, so this is one."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import ContextVar
from typing import Any

from cachetools import FIFOCache
from telegram import InputMedia
from telegram.error import BadRequest
from telegram.ext import BaseRateLimiter

from maltu.bot.conversation import Conversation
from maltu.bot.hosting import Policy
from maltu.bot.telegram.calls import LONGEST_CAPTION, LONGEST_TEXT, utf16_length
from maltu.bot.telegram.faults import log_fault
from maltu.bot.telegram.plugin.formatting import restyle_entities, restyle_markup
from maltu.language.analysis import analyse

Data = dict[str, Any]

verbatim: ContextVar[bool] = ContextVar("maltu_verbatim", default=False)

_TEXT_CALLS = frozenset({"sendMessage", "editMessageText", "sendMessageDraft"})
_MEDIA_CALLS = frozenset({"sendMediaGroup", "editMessageMedia"})
_LONGEST_SOURCE = 8 * LONGEST_TEXT  # markup included


def _restyled(data: Data, field: str, conversation: Conversation) -> Data:
    """The fields that change."""
    text = data.get(field)
    if (
        not isinstance(text, str)
        or len(text) > _LONGEST_SOURCE
        or not (register := Policy().register_for(conversation, text))
    ):
        return {}
    entities_field, longest = ("entities", LONGEST_TEXT) if field == "text" else ("caption_entities", LONGEST_CAPTION)
    changes: Data = {}
    if data.get("parse_mode"):
        changes[field] = restyle_markup(text, data["parse_mode"], register)
    elif entities := data.get(entities_field):
        changes[field], changes[entities_field] = restyle_entities(text, entities, register)
    else:
        changes[field], _ = restyle_entities(text, (), register)
    fits = utf16_length(changes[field]) <= max(longest, utf16_length(text))
    return changes if fits and changes[field] != text else {}


def _restyled_media(media: object, conversation: Conversation) -> object:
    if isinstance(media, list | tuple):
        return [_restyled_media(item, conversation) for item in media]
    if not isinstance(media, InputMedia):
        return media
    fields = {name: getattr(media, name) for name in ("caption", "caption_entities", "parse_mode")}
    if not (changes := _restyled(fields, "caption", conversation)):
        return media
    # A new object, as the host may send its own to someone else too.
    rest = {name: value for name, value in media.to_dict().items() if name not in (*fields, "type", "media")}
    return InputMedia(media.type, media.media, **fields | changes, api_kwargs=rest)


def _changes(endpoint: str, data: Data, conversation: Conversation) -> Data:
    if endpoint in _MEDIA_CALLS:
        return {"media": _restyled_media(data["media"], conversation)}
    return _restyled(data, "text" if endpoint in _TEXT_CALLS else "caption", conversation)


class RestylingLimiter(BaseRateLimiter[Any]):
    def __init__(
        self,
        host_limiter: BaseRateLimiter[Any] | None,
        conversation_of: Callable[[int, int], Awaitable[Conversation | None]],
        members: FIFOCache[tuple[int, int], int],
    ) -> None:
        self._host_limiter = host_limiter
        self._conversation_of = conversation_of
        self._members = members  # (group, message) -> the member who wrote it, or whom it answers

    async def initialize(self) -> None:
        await asyncio.to_thread(analyse, "안녕하세요")  # loads Kiwi
        if self._host_limiter:
            await self._host_limiter.initialize()

    async def shutdown(self) -> None:
        if self._host_limiter:
            await self._host_limiter.shutdown()

    def _addressee(self, endpoint: str, data: Data) -> tuple[int, int] | None:
        """The chat and the user. In a group, a message that quotes nobody is for everybody."""
        if not str(data.get("chat_id")).removeprefix("-").isdecimal():
            return None
        if (chat := int(data["chat_id"])) > 0:
            return chat, chat
        if endpoint.startswith("edit"):
            message = data.get("message_id")
        else:
            message = getattr(data.get("reply_parameters"), "message_id", None)
        member = self._members.get((chat, int(message))) if message else None
        return (chat, member) if member else None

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

        if verbatim.get() or not (endpoint in _TEXT_CALLS or endpoint in _MEDIA_CALLS or "caption" in data):
            return await send()
        original, addressee = dict(data), None
        try:
            addressee = self._addressee(endpoint, data)
            if addressee and (conversation := await self._conversation_of(*addressee)):
                data.update(await asyncio.to_thread(_changes, endpoint, data, conversation))
        except Exception as error:  # whatever goes wrong here, the host's message must go out
            log_fault("A message was sent without restyling", error)
        try:
            result = await send()
        except BadRequest as error:
            if data == original or not any(word in error.message.lower() for word in ("entit", "too long")):
                raise
            data.update(original)
            result = await send()
        if addressee and addressee[0] < 0 and isinstance(result, dict):
            self._members[addressee[0], result["message_id"]] = addressee[1]
        return result
