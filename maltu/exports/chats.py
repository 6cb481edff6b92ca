"""Chats as the readers and the written corpus hand them to training and analysis."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import msgspec

from maltu.errors import MaltuError
from maltu.people import Relationship

Kind = Literal["text", "photo", "video", "sticker", "file", "voice", "call", "deleted", "other"]


class Message(msgspec.Struct, frozen=True, gc=False):
    """An export holds millions, which the garbage collector would otherwise go over again and again."""

    time: datetime  # the writer's wall clock, without a zone
    sender: str
    kind: Kind
    text: str  # empty unless the kind is text


@dataclass(frozen=True, slots=True)
class Label:
    """What the other person is to a speaker, and the speaker's own gender and age band where known."""

    relationship: Relationship | None = None
    gender: str | None = None  # one of GENDERS
    age: str | None = None  # one of AGES


@dataclass(slots=True)
class Chat:
    name: str  # the `file` column of labels.csv
    messages: list[Message]
    labels: dict[str, Label] = field(default_factory=dict)  # by speaker
    partner: str = ""  # who the chat is with, where labels.csv says


class NotAnExportError(MaltuError):
    """Some other kind of file, as opposed to a damaged export."""


@dataclass(slots=True)
class Export(Chat):
    layout: str = ""
    title: str = ""  # the other person or the room, where the file names it
    group: bool = False  # the file itself says that this is not one-to-one
    unread: int = 0  # lines or records that were not understood
    relation: str | None = None  # set for a research corpus, which labels itself; empty where it has no such field
    copies: dict[str, dict[str, str]] = field(default_factory=dict)  # exports merged in, and their names for speakers

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys([message.sender for message in self.messages]))
