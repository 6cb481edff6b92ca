"""The conversations to analyse: from exports, from `maltu chat --json`, or as bare state strings."""

import re
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Literal

import msgspec

from maltu.errors import MaltuError
from maltu.exports import read_chats
from maltu.exports.containers import LABELS_FILE, MAX_TEXT_BYTES
from maltu.exports.labels import labelled_chats
from maltu.exports.sessions import sessions_of
from maltu.files import decoded
from maltu.models.reading import MOODS, Mood
from maltu.tables import read_rows

Grouping = Literal["relationship", "speaker", "chat"]

_FEWEST_MESSAGES = 3  # in a session of an export; a shorter one has no course to speak of
_TURN = re.compile(rb'[^\n]*"reading"\s*:')


@dataclass
class Transcript:
    """One person's side of one conversation."""

    group: str
    texts: list[str] = field(default_factory=list)
    times: list[float] = field(default_factory=list)  # in seconds, where known
    states: str = ""  # a digit per mood, after the initial 0; empty when they are still to be read from the texts


@dataclass
class _Reading:
    mood: Mood


@dataclass
class _Turn:
    chat: str | int
    reading: _Reading
    text: str = ""
    group: str = "all"


def from_states(path: Path) -> list[Transcript]:
    transcripts, spellings = [], dict[str, str]()
    for line, cells in read_rows(path, {"group": ("그룹", "집단"), "sequence": ("states",)}):
        if not (cells["group"] and re.fullmatch("[0-4]+", cells["sequence"])):
            raise MaltuError(
                f"Line {line} of {path} needs a group and a sequence of the digits 0 to 4; save it as text."
            )
        if not cells["sequence"].startswith("0"):  # nobody can tell how many zeros were lost
            raise MaltuError(
                f"The sequence on line {line} of {path} lacks its leading 0, which a spreadsheet strips from a number; "
                "format the column as text and enter it again."
            )
        group = spellings.setdefault(cells["group"].casefold(), cells["group"])
        transcripts.append(Transcript(group, states=cells["sequence"]))
    return transcripts


def _from_turns(path: Path, grouping: Grouping | None) -> list[Transcript]:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise MaltuError(f"{path} is larger than {MAX_TEXT_BYTES >> 20} MB; split it.")
    transcripts: dict[tuple[str, str], Transcript] = {}
    for number, line in enumerate(decoded(path.read_bytes(), path).split("\n"), 1):
        if line.strip():
            try:
                turn = msgspec.json.decode(line, type=_Turn)
            except msgspec.DecodeError as error:
                raise MaltuError(f"Line {number} of {path} is no turn of `maltu chat --json` ({error}).") from error
            group = str(turn.chat) if grouping in ("chat", "speaker") else turn.group
            transcript = transcripts.setdefault((turn.group, str(turn.chat)), Transcript(group, states="0"))
            transcript.texts.append(turn.text)
            transcript.states += str(MOODS.index(turn.reading.mood))
    return list(transcripts.values())


def _from_exports(path: Path, grouping: Grouping | None, gap: timedelta, notes: list[str]) -> list[Transcript]:
    grouping = grouping or ("relationship" if (path / LABELS_FILE).exists() else "speaker")
    if grouping == "relationship":
        chats, left_out = labelled_chats(path)
        notes += left_out
    else:
        chats = list(read_chats(path, lambda _, error: notes.append(str(error))))
    numbers: dict[str, int] = {}
    transcripts = []
    for chat in chats:
        messages = [message for message in chat.messages if message.text]
        for speaker in chat.speakers:
            group: str | None
            if grouping == "relationship":
                group = chat.labels[speaker].relationship if speaker in chat.labels else None
            else:  # numbered, so that a report can be shared without naming anybody
                name = speaker if grouping == "speaker" else chat.name
                group = f"{grouping} {numbers.setdefault(name, len(numbers) + 1)}"
            for session in sessions_of(messages, speaker, gap):
                if group and len(session) >= _FEWEST_MESSAGES:
                    own = [messages[position] for position in session]
                    times = [(message.time - own[0].time).total_seconds() for message in own]
                    transcripts.append(Transcript(group, [message.text for message in own], times))
    notes += [f"{grouping} {number} is {name}" for name, number in numbers.items()]
    return transcripts


def from_source(path: Path, grouping: Grouping | None, session_minutes: float, notes: list[str]) -> list[Transcript]:
    """`notes` gains what was left out, and who the numbered groups are."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(1 << 16).replace(b"\0", b"").lstrip()  # PowerShell redirects output as UTF-16
        if _TURN.match(head):
            return _from_turns(path, grouping)
    transcripts = _from_exports(path, grouping, timedelta(minutes=session_minutes), notes)
    if not transcripts:
        raise MaltuError(f"Nobody in {path} writes {_FEWEST_MESSAGES} messages in one session; use a longer export.")
    return transcripts
