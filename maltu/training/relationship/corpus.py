"""The bundled corpus: model-written dialogues between invented pairs of people.

pair family f40 f10 a description      the class, then each speaker's gender and decade, `?` or `bot`
@ 2026-03-05 19:10 typed               a dialogue, typed or spoken
A 어디야                               a line
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import cast

from maltu.errors import MaltuError
from maltu.exports.chats import Chat, Label, Message
from maltu.files import data_file
from maltu.people import RELATIONSHIPS, Relationship

CORPUS = sorted(data_file(__file__, "").glob("*.txt"))


def _named(*names: str) -> list[Path]:
    return [data_file(__file__, f"{name}.txt") for name in names]


# What other models borrow is named, so that the corpus can grow by new files without outdating them.
ORDINARY_CHAT = _named(
    *("en-chats-and-scenes", "en-small-talk", "ko-everyday-chats", "ko-misleading-cues"),
    *("ko-short-messages", "ko-small-talk", "ko-trades-and-villages"),
)
CHAT_AND_SCENES = sorted(ORDINARY_CHAT + _named("en-film-scenes", "ko-everyday-scenes", "ko-film-scenes"))
TALK_TO_A_BOT = _named(
    *("en-remarks-to-a-bot", "en-talking-to-a-bot", "ko-customers-and-requests", "ko-quarrels-at-work"),
    *("ko-remarks-to-a-bot", "ko-roles-for-a-bot", "ko-talking-to-a-bot"),
)

_PAIR = re.compile(rf"pair ({'|'.join(RELATIONSHIPS)}) ([fm][1-7]0|\?) ([fm][1-7]0|bot)\b.*")
_DIALOGUE = re.compile(r"@ (\d{4}-\d\d-\d\d \d\d:\d\d) (?:typed|spoken)")
_GENDERS = {"f": "female", "m": "male"}


def _profile(person: str) -> tuple[str | None, str | None]:
    return (None, None) if person == "?" else (_GENDERS[person[0]], f"{person[1:]}s")


def _labels(pair: str, relationship: str, *people: str) -> dict[str, Label]:
    return {
        f"{pair}:{speaker}": Label(cast(Relationship, relationship), *_profile(person))
        for speaker, person in zip("AB", people, strict=True)
        if person != "bot"
    }


def _read(path: Path) -> Iterator[Chat]:
    chat, time = None, None
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        if line[:2] in ("A ", "B ") and chat and time:
            chat.messages.append(Message(time, f"{chat.name}:{line[0]}", "text", line[2:]))
        elif dialogue := _DIALOGUE.fullmatch(line):
            time = datetime.fromisoformat(dialogue[1])
        elif pair := _PAIR.fullmatch(line):
            if chat:
                yield chat
            name = f"{path.stem}:{number}"
            chat, time = Chat(name, [], _labels(name, *pair.groups())), None
        elif line.strip():
            raise MaltuError(f"Line {number} of {path.name} is not a pair, a dialogue or a speaker's line; correct it.")
    if chat:
        yield chat


def read_corpus(paths: Sequence[Path] = CORPUS) -> list[Chat]:
    """One chat per pair, with a session per dialogue. No two pairs share a speaker's name."""
    return [chat for path in paths for chat in _read(path)]
