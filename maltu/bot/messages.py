"""What goes into a turn and what comes out, whatever the messenger."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from maltu.language.types import Analysis, Language, Register
from maltu.models.concern import Verdict
from maltu.models.reading import Concern, Reading

Medium = Literal["text", "sticker", "photo", "voice", "file", "forward"]


@dataclass(frozen=True, slots=True)
class Incoming:
    text: str  # the words, a caption or a sticker's emoji; empty for a forward, whose words are someone else's
    time: datetime | None = None  # now by default; without an offset, in the user's zone
    medium: Medium = "text"
    is_command: bool = False  # typed, or a pressed button's
    language: Language | None = None  # of the user's app, for when their words show none
    in_group: bool = False  # others read the reply too


@dataclass(slots=True)
class Observation:
    """A message once it has been read: all that a reply is written from."""

    analysis: Analysis
    reading: Reading
    time: datetime  # in the user's zone
    language: Language  # of the reply
    medium: Medium
    new_session: bool
    wish: Register | None  # the register that this message asked for
    offer_casual: bool  # this reply should offer 반말
    signs: Sequence[str] = ()  # from language.boundaries.message_signs
    verdict: Verdict = field(default_factory=Verdict)
    in_group: bool = False
    sent: datetime | None = None  # of a message that has waited; `time` is then that of its reply


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    command: str  # what pressing it types, such as "/register casual"; at most 64 bytes


@dataclass(frozen=True, slots=True)
class Attachment:
    kind: Literal["photo", "document"]
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Reply:
    text: str  # plain text, never markup
    buttons: tuple[Button, ...] = ()
    attachment: Attachment | None = None
    erase: bool = False  # the user's record is erased with this reply


@dataclass(frozen=True, slots=True)
class Turn:
    reply: Reply
    reading: Reading


@dataclass(frozen=True, slots=True)
class Referral:
    """What the plugin would send to someone who may be in danger."""

    concern: Concern
    sure: bool  # otherwise the text allows that the message was misread
    text: str  # plain text, with the persona's numbers
