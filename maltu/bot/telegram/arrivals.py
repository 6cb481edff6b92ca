"""What an update says, cut down to what a reply needs. No name is kept."""

import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from maltu.bot.messages import Button, Incoming, Medium
from maltu.language.types import Language

_PRESS = re.compile(r"maltu:(-?[0-9]{1,19}):(/.*)")
_COMMAND = re.compile(r"(/[A-Za-z0-9_]{1,32})(?:@(\w+))?(?=\s|\Z)", re.ASCII)


class _User(msgspec.Struct):
    id: int
    is_bot: bool = False
    language_code: str = "ko"


class _Chat(msgspec.Struct):
    id: int
    type: str


class _Message(msgspec.Struct):
    message_id: int
    chat: _Chat
    date: Annotated[int, msgspec.Meta(ge=0, le=2**36)] = 0
    sender: _User | None = msgspec.field(default=None, name="from")
    sender_chat: Any = None
    text: str | None = None
    caption: str | None = None
    is_topic_message: bool = False
    message_thread_id: int | None = None
    reply_to_message: "_Message | None" = None
    migrate_to_chat_id: int | None = None
    forward_origin: Any = None
    forum_topic_created: Any = None
    sticker: dict[str, Any] | None = None


class _Press(msgspec.Struct):
    id: str
    sender: _User = msgspec.field(name="from")
    message: _Message
    data: str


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


class Identity(NamedTuple):
    id: int
    username: str
    names: Sequence[str] = ()  # a group message that opens by calling one of these is for the bot


class Arrival(msgspec.Struct, frozen=True, omit_defaults=True):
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
    new_chat: int | None = None

    @property
    def incoming(self) -> Incoming:
        return Incoming(self.text, datetime.fromtimestamp(self.date, UTC), self.medium)

    @property
    def command(self) -> str:
        return self.text.split(maxsplit=1)[0].removeprefix("/") if self.kind == "command" else ""


def callback_data(button: Button, user: int) -> str:
    """A button names the one user who may press it."""
    return f"maltu:{user}:{button.command}"


def _place(message: _Message, user: _User) -> dict[str, Any]:
    return {
        "chat": message.chat.id,
        "user": user.id,
        "language": "ko" if user.language_code.startswith("ko") else "en",
        "topic": message.message_thread_id if message.is_topic_message else None,
        "in_group": message.chat.type != "private",
    }


def _pressed(press: _Press) -> Arrival | None:
    if not (data := _PRESS.fullmatch(press.data)):
        return None
    return Arrival(
        "command" if int(data[1]) == press.sender.id else "refused_press",
        date=int(time.time()),
        text=data[2],
        names_bot=True,
        press=press.id,
        **_place(press.message, press.sender),
    )


def _calls(text: str, bot: Identity) -> bool:
    return any(re.match(rf"{re.escape(name)}(?:야|아|님| ?씨)?(?!\w)", text, re.IGNORECASE) for name in bot.names)


def _written(message: _Message, medium: Medium | None, bot: Identity) -> Arrival | None:
    if message.migrate_to_chat_id:
        return Arrival("migration", message.chat.id, 0, message.date, new_chat=message.migrate_to_chat_id)
    user = message.sender
    if user is None or user.is_bot or message.sender_chat or medium is None:
        return None
    text = message.text or message.caption or str((message.sticker or {}).get("emoji", ""))
    if message.forward_origin:
        text, medium = "", "forward"
    text = text.encode(errors="replace").decode()  # half of an emoji is valid in JSON and nowhere else
    common = {"date": message.date, "message_id": message.message_id, **_place(message, user)}
    if medium == "text" and (command := _COMMAND.match(text)):
        if command[2] and command[2].lower() != bot.username.lower():
            return None
        return Arrival("command", text=command[1].lower() + text[command.end() :], names_bot=bool(command[2]), **common)
    mentions = 0
    if "@" in text:
        text, mentions = re.subn(rf"@{re.escape(bot.username)}(?![A-Za-z0-9_]),? ?", "", text, flags=re.IGNORECASE)
    quoted = message.reply_to_message
    replies = quoted and quoted.sender and quoted.sender.id == bot.id and quoted.forum_topic_created is None
    addressed = bool(not common["in_group"] or mentions or replies or _calls(text, bot))
    return Arrival("message", text=text, medium=medium, addressed=addressed, **common)


def read_message(message: dict[str, Any], bot: Identity) -> Arrival | None:
    medium = next((medium for field, medium in _MEDIA.items() if message.get(field)), None)
    return _written(msgspec.convert(message, _Message), medium, bot)


def read_update(update: dict[str, Any], bot: Identity) -> Arrival | None:
    """None for what is not a turn: edits, other bots, anonymous senders, service messages and malformed updates."""
    try:
        if isinstance(message := update.get("message"), dict):
            return read_message(message, bot)
        if press := update.get("callback_query"):
            return _pressed(msgspec.convert(press, _Press))
    except msgspec.ValidationError:
        return None
    return None
