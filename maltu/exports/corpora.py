"""The NIKL and AI Hub corpora, which carry their own labels. Written from their documentation, not from real files."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from maltu.exports.chats import Export, Kind, Label, Message
from maltu.exports.label_words import age_of, gender_of

Record = dict[str, Any]

_UNDATED = datetime(2000, 1, 3, 12)
_MARK = re.compile(r"\{[^{}]*\}|#@[^#\s]+#(?:[가-힣]+#(?!@))?|&[a-z-]+\d*&|\(\([^()]*\)\)")
_TRANSCRIBED = re.compile(r"~|(?<!\S)-\S+-(?!\S)")  # fillers and false starts, not typed symbols
_KINDS: dict[str, Kind] = {"emoji": "sticker", "이모티콘": "sticker", "photo": "photo", "사진": "photo"}


def _time(stamp: object) -> datetime:
    numbers = re.match(r"(\d{4})\D?(\d\d)\D?(\d\d)\D+(\d\d?):?(\d\d)", str(stamp))
    return datetime.strptime(" ".join(numbers.groups()), "%Y %m %d %H %M") if numbers else _UNDATED


def _export(name: str, layout: str, relation: str, people: Iterable[tuple[Any, ...]], lines: Iterable[Any]) -> Export:
    """Speakers are numbered within a conversation, so its name becomes part of theirs."""
    export = Export(name, [], layout=layout, relation=relation)
    for speaker, gender, age in people:
        export.labels[f"{name}:{speaker}"] = Label(None, gender_of(gender or ""), age_of(str(age or "")))
    for speaker, stamp, raw in lines:
        text = " ".join(_MARK.sub(" ", raw).split())
        kind: Kind = "text" if text else next((kind for word, kind in _KINDS.items() if word in raw), "other")
        export.messages.append(Message(_time(stamp), f"{name}:{speaker}", kind, text))
    export.group = len(export.labels) > 2
    return export


def _nikl_text(utterance: Record) -> str:
    if "start" in utterance:
        return _TRANSCRIBED.sub("", utterance.get("form") or "")
    return str(utterance.get("original_form") or utterance.get("form") or "")  # as typed, with its ㅋㅋ


def nikl(name: str, document: Record) -> Export:
    about = document["metadata"]
    people = ((person["id"], person.get("sex"), person.get("age")) for person in about["speaker"])
    lines = ((line["speaker_id"], line.get("time"), _nikl_text(line)) for line in document["utterance"])
    return _export(f"{name}#{document['id']}", "NIKL", about.get("setting", {}).get("relation") or "", people, lines)


def ai_hub_sns(name: str, dialogue: Record) -> Export:
    header = dialogue["header"]
    people = (
        (person["participantID"], person.get("gender"), person.get("age")) for person in header["participantsInfo"]
    )
    lines = ((line["participantID"], f"{line['date']} {line['time']}", line["utterance"]) for line in dialogue["body"])
    return _export(f"{name}#{header['dialogueInfo']['dialogueID']}", "AI Hub SNS", "", people, lines)


def ai_hub_topics(name: str, item: Record) -> Export:
    said = item["annotations"]["lines"]
    people = ((line["speaker"]["id"], line["speaker"].get("sex"), line["speaker"].get("age")) for line in said)
    lines = ((line["speaker"]["id"], None, re.sub(r"^\d+ ?: ?", "", line["text"])) for line in said)
    return _export(f"{name}#{item['id']}", "AI Hub daily topics", "", people, lines)
