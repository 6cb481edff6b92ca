"""Telegram Desktop's result.json, for one chat or a whole account."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from maltu.exports.chats import Export, Kind, Message

_MEDIA: dict[str, Kind] = {
    "sticker": "sticker",
    "animation": "sticker",
    "voice_message": "voice",
    "video_message": "video",
    "video_file": "video",
}


def _words(node: object) -> str:
    """Of a string, a list of pieces, or a piece with a text of its own."""
    if isinstance(node, list):
        return "".join(map(_words, node))
    return _words(node.get("text")) if isinstance(node, dict) else node if isinstance(node, str) else ""


def _lines(block: object) -> Iterator[str]:
    """The text of a rich message. Its blocks can hold others, as lists and tables do."""
    if isinstance(block, list):
        for child in block:
            yield from _lines(child)
    elif isinstance(block, dict):
        for field, child in block.items():
            yield from [_words(child)] if field == "text" else _lines(child)


def _content(record: dict[str, Any]) -> tuple[Kind, str]:
    if "forwarded_from" in record or "via_bot" in record:  # not the sender's own words
        return "other", ""
    if text := _words(record).strip() or "\n".join(_lines(record.get("rich_message"))).strip():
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
