"""Telegram Desktop's result.json, for one chat or a whole account."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from maltu.exports.chats import Export, Kind, Message
from maltu.language.rich_text import rich_words

_MEDIA: dict[str, Kind] = {
    "sticker": "sticker",
    "animation": "sticker",
    "voice_message": "voice",
    "video_message": "video",
    "video_file": "video",
}


def _content(record: dict[str, Any]) -> tuple[Kind, str]:
    if "forwarded_from" in record or "via_bot" in record:  # not the sender's own words
        return "other", ""
    if text := rich_words({"text": record.get("text")}) or rich_words(record.get("rich_message")):
        return "text", text
    if "photo" in record:
        return "photo", ""
    return _MEDIA.get(record.get("media_type", ""), "file" if "file" in record else "other"), ""


def telegram_chat(name: str, chat_type: str, records: Iterable[dict[str, Any]]) -> Export:
    export = Export(name, [], layout="Telegram Desktop", group=chat_type != "personal_chat")
    names: dict[str, str] = {}
    for record in records:
        if record["type"] == "message":
            sender, kind, text = (record.get("from"), record.get("from_id", "")), *_content(record)
        elif record.get("action") == "phone_call":
            sender, kind, text = (record.get("actor"), record.get("actor_id", "")), "call", ""
        else:
            export.unread += record["type"] != "service"
            continue
        shown, identity = sender
        if identity not in names:  # two people can have one name, and a deleted account has none
            names[identity] = shown if shown and shown not in names.values() else f"{shown or ''} {identity}".strip()
        time = datetime.fromisoformat(record["date"]).replace(tzinfo=None)
        export.messages.append(Message(time, names[identity], kind, text))
    return export
