"""What an update says, cut down to what a reply needs. No name is kept."""

import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import msgspec
from telegram import CallbackQuery, MaybeInaccessibleMessage, Message, Update, User
from telegram.ext import InvalidCallbackData

from maltu.bot.keeping import Place
from maltu.bot.messages import Button, Incoming, Medium
from maltu.language.rich_text import rich_words
from maltu.language.types import Language

_PRESS = re.compile(r"maltu:(-?[0-9]{1,19}):(/.*)")
_COMMAND = re.compile(r"(/[A-Za-z0-9_]{1,32})(?:@(\w+))?(?=\s|\Z)", re.ASCII)
_MEDIA: dict[str, Medium] = {
    "text": "text",
    "sticker": "sticker",
    "animation": "photo",
    "photo": "photo",
    "video": "photo",
    "voice": "voice",
    "video_note": "voice",
    **dict.fromkeys(("audio", "document", "contact", "location", "poll", "dice", "story"), "file"),
}


def chat_key(chat: int, business: str | None) -> str | int:
    """A business account's chat has the id of the user's own chat with the bot, and nothing else in common."""
    return f"business:{business}:{chat}" if business else chat


class Identity(NamedTuple):
    id: int
    username: str
    names: Sequence[str] = ()  # a group message that opens by calling one of these is for the bot


class Arrival(msgspec.Struct, frozen=True, omit_defaults=True):
    """The inbox stores these, so a field is never renamed, and a new one has a default."""

    kind: Literal["message", "command", "refused_press", "migration"]
    chat: int
    user: int
    date: int
    text: str = ""
    medium: Medium = "text"
    language: Language = "ko"  # of the user's app
    message_id: int | None = None  # the message to quote
    topic: int | None = None
    in_group: bool = False
    addressed: bool = True
    names_bot: bool = False  # a command that cannot be meant for another bot
    press: str | None = None  # the id of the callback query
    business: str | None = None  # the connection, in a business account's chat
    guest_query: str | None = None  # in a chat that the bot is not a member of
    new_chat: int | None = None
    edited: bool = False  # no new turn: it is only screened
    direct_topic: int | None = None  # in a channel's direct messages

    @property
    def incoming(self) -> Incoming:
        time = datetime.fromtimestamp(self.date, UTC)
        return Incoming(self.text, time, self.medium, self.kind == "command", self.language, self.in_group)

    @property
    def chat_key(self) -> str | int:
        return f"guest:{self.chat}" if self.guest_query else chat_key(self.chat, self.business)

    def place(self, bot: int) -> Place:
        return Place(bot, self.chat_key, self.user)

    @property
    def command(self) -> str:
        return self.text.split(maxsplit=1)[0].removeprefix("/") if self.kind == "command" else ""


def callback_data(button: Button, user: int) -> str:
    """A button names the one user who may press it."""
    return f"maltu:{user}:{button.command}"


def _origin(message: MaybeInaccessibleMessage, user: User) -> dict[str, Any]:
    direct = message.direct_messages_topic if isinstance(message, Message) else None
    topic = message.message_thread_id if isinstance(message, Message) and message.is_topic_message else None
    return {
        "chat": message.chat.id,
        "user": user.id,
        "language": "ko" if (user.language_code or "ko").startswith("ko") else "en",
        "topic": None if direct else topic,
        "direct_topic": direct.topic_id if direct else None,
        "in_group": message.chat.type != "private",
    }


def _read_press(press: CallbackQuery) -> Arrival | None:
    given: object = press.data
    if isinstance(given, InvalidCallbackData):  # a host's `arbitrary_callback_data` does not know ours
        given = given.callback_data
    if not (press.message and isinstance(given, str) and (data := _PRESS.fullmatch(given))):
        return None
    return Arrival(
        "command" if int(data[1]) == press.from_user.id else "refused_press",
        date=int(time.time()),
        text=data[2],
        names_bot=True,
        press=press.id,
        **_origin(press.message, press.from_user),
    )


def _calls(text: str, bot: Identity) -> bool:
    return any(re.match(rf"{re.escape(name)}(?:야|아|님| ?씨)?(?!\w)", text, re.IGNORECASE) for name in bot.names)


def _read_message(message: Message, bot: Identity, *, edited: bool) -> Arrival | None:
    date, user = int(((edited and message.edit_date) or message.date).timestamp()), message.from_user
    if message.migrate_to_chat_id:
        return Arrival("migration", message.chat.id, 0, date, new_chat=message.migrate_to_chat_id)
    rich = message.api_kwargs.get("rich_message")
    medium = "text" if rich else next((medium for field, medium in _MEDIA.items() if getattr(message, field)), None)
    if user is None or user.is_bot or message.sender_chat or medium is None:
        return None
    text = rich_words(rich) or message.text or message.caption or (message.sticker and message.sticker.emoji) or ""
    if message.forward_origin:
        text, medium = "", "forward"
    text = text.encode(errors="replace").decode()  # half of an emoji is valid in JSON and nowhere else
    common = {"date": date, "message_id": message.message_id, "edited": edited, **_origin(message, user)}
    if medium == "text" and (command := _COMMAND.match(text)):
        if command[2] and command[2].lower() != bot.username.lower():
            return None
        return Arrival("command", text=command[1].lower() + text[command.end() :], names_bot=bool(command[2]), **common)
    mentions = 0
    if "@" in text:
        text, mentions = re.subn(rf"@{re.escape(bot.username)}(?![A-Za-z0-9_]),? ?", "", text, flags=re.IGNORECASE)
    quoted = message.reply_to_message
    replies = quoted and quoted.from_user and quoted.from_user.id == bot.id and not quoted.forum_topic_created
    addressed = bool(not common["in_group"] or mentions or replies or _calls(text, bot))
    return Arrival("message", text=text, medium=medium, addressed=addressed, **common)


def read_update(update: Update, bot: Identity) -> Arrival | None:
    """None for other bots, anonymous senders and service messages."""
    if message := update.message or update.edited_message:
        return _read_message(message, bot, edited=update.message is None)
    return _read_press(update.callback_query) if update.callback_query else None


def read_hosted_update(update: Update, bot: Identity) -> tuple[Arrival | None, bool]:
    """Any update of a user's to a host bot, and whether it is a new message that counts as evidence."""
    user, chat, message = update.effective_user, update.effective_chat, update.effective_message
    if elsewhere := update.business_message or update.edited_business_message or update.guest_message:
        arrival = _read_message(elsewhere, bot, edited=update.edited_business_message is not None)
    else:
        arrival = read_update(update, bot)
    counts = arrival is not None and arrival.kind == "message" and not arrival.edited
    if arrival is None and user and chat and not user.is_bot:
        arrival = Arrival("message", chat.id, user.id, int(time.time()), addressed=False)
    if arrival is None or message is None:
        return arrival, counts
    if message.business_connection_id and arrival.user != arrival.chat:  # the account's owner, writing to a customer
        return None, False
    whose = {"business": message.business_connection_id, "guest_query": message.guest_query_id}
    return msgspec.structs.replace(arrival, **whose), counts
