"""A reply as Bot API calls."""

import re
from collections.abc import Coroutine, Iterator
from functools import partial
from typing import Any

from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, Message, ReplyParameters

from maltu.bot.messages import Reply
from maltu.bot.telegram.arrivals import Arrival, callback_data

LONGEST_TEXT, LONGEST_CAPTION = 4096, 1024  # in UTF-16 units, the stricter of the two readings of Telegram's limit
_SHORT_LABEL, _BUTTONS_IN_A_ROW = 12, 3
_BREAKS = tuple(map(re.compile, (r"(?s).*\n", r"(?s).*[.!?…] ", r"(?s).* ")))


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def split_text(text: str) -> Iterator[str]:
    """Parts that fit a message, cut at a line, a sentence or a word where there is one in the second half."""
    start = 0
    while start < len(text):
        part = text[start : start + LONGEST_TEXT]
        part = part.encode("utf-16-le", "replace")[: 2 * LONGEST_TEXT].decode("utf-16-le", "ignore")
        if start + len(part) < len(text):
            breaks = (pattern.match(part, len(part) // 2) for pattern in _BREAKS)
            part = part[: next((match.end() for match in breaks if match), len(part))]
        start += len(part)
        if part := part.strip():
            yield part


def _keyboard(reply: Reply, user: int) -> InlineKeyboardMarkup:
    keys = [InlineKeyboardButton(button.label, callback_data=callback_data(button, user)) for button in reply.buttons]
    width = _BUTTONS_IN_A_ROW if all(len(button.label) <= _SHORT_LABEL for button in reply.buttons) else 1
    return InlineKeyboardMarkup([keys[start : start + width] for start in range(0, len(keys), width)])


def calls_for(bot: Bot, reply: Reply, to: Arrival, *, quote: bool) -> list[partial[Coroutine[Any, Any, Message]]]:
    """The first call quotes the user, and the last has the buttons."""
    calls = [partial(bot.send_message, text=part) for part in split_text(reply.text)]
    if file := reply.attachment:
        fits = utf16_length(reply.text) <= LONGEST_CAPTION
        send = bot.send_photo if file.kind == "photo" else bot.send_document
        upload = partial(send, filename=file.name, caption=reply.text if fits else None)
        upload.keywords[file.kind] = file.content
        calls = [upload] if fits else [*calls, upload]
    for call in calls:  # text stays text, whatever a host's default parse mode is
        call.keywords.update(
            chat_id=to.chat, message_thread_id=to.topic, direct_messages_topic_id=to.direct_topic, parse_mode=None
        )
    if calls and quote and to.message_id:
        calls[0].keywords["reply_parameters"] = ReplyParameters(to.message_id, allow_sending_without_reply=True)
    if calls and reply.buttons:
        calls[-1].keywords["reply_markup"] = _keyboard(reply, to.user)
    return calls
