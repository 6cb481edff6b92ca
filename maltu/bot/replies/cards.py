"""The one format of written content: a heading `[name|other name]<TAB>class`, then rows of a key and its lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from zlib import crc32

SLOT = re.compile(r"\{(\w+)\}")

_CUED = ("on", "if", "asked", "told")  # rows that begin with the words that call for them
_NEGATORS_BEFORE = ("안 ", "못 ", "안", "not ", "n't ", "dont ", "no ")
_NEGATORS_AFTER = ("지 않", "진 않", "지않", "지는 않")
_SHORTEST_STEM = 4  # a shorter English word must stand whole: "pet" is not in "petrol"


def checksum(text: str) -> int:
    return crc32(text.encode())


def stands_whole(word: str, text: str, start: int) -> bool:
    """Whether no Latin letter adjoins a Latin word there. A Korean word may always be part of a longer one."""
    around = text[max(start - 1, 0) : start] + text[start + len(word) : start + len(word) + 1]
    return not (word[0] in ascii_lowercase and any(letter in ascii_lowercase for letter in around))


def position_of(word: str, text: str) -> int:
    """Where lower-case `text` last has the word or stem without denying it; -1 if it does not."""
    start = text.rfind(word)
    if start < 0:
        return -1
    before, after = text[:start], text[start + len(word) :]
    ending = after[: len(after) - len(after.lstrip(ascii_lowercase))] if len(word) >= _SHORTEST_STEM else ""
    if not stands_whole(word + (ending or "s" * after.startswith("s")), text, start):
        return -1
    return -1 if before.endswith(_NEGATORS_BEFORE) or after.startswith(_NEGATORS_AFTER) else start


@dataclass(slots=True)
class Line:
    text: str
    conditions: frozenset[str] = frozenset()  # all must hold: a voice, or what the move names
    words: Sequence[str] = ()  # of which the user must have said one
    answers: list["Line"] = field(default_factory=list)  # of a question: the `on` rows below it
    code: int = field(init=False)  # what the state knows it by
    slots: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.code, self.slots = checksum(self.text), SLOT.findall(self.text)

    def word_in(self, text: str) -> str:
        """The longest of its words that the text has."""
        return max((word for word in self.words if word in text and position_of(word, text) >= 0), key=len, default="")


def mentioned(lines: Iterable[Line], text: str) -> list[Line]:
    """The lines whose words are in the text, the longest match first."""
    found = [(len(word), line) for line in lines if (word := line.word_in(text))]
    return [line for _, line in sorted(found, key=lambda pair: -pair[0])]


class Card:
    """Its rows are parsed on first use, since a chat meets few of the thousands of cards."""

    def __init__(self, heading: str, body: str, group: str) -> None:
        names, _, kind = heading.partition("]")
        self.names = names.split("|")
        self.name, self.kind = self.names[0], kind.strip()
        self.group = group  # the stem of its file
        self._body = body

    @cached_property
    def rows(self) -> dict[str, list[Line]]:
        rows: dict[str, list[Line]] = {}
        for row in self._body.split("\n"):
            if row and row[0] != "#":
                head, *cells = row.split("\t")
                key, *conditions = head.split(" ")
                words = cells.pop(0).lower().split("|") if key in _CUED else ()
                lines = rows["ask"][-1].answers if key == "on" else rows.setdefault(key, [])
                lines += [Line(cell, frozenset(conditions), words) for cell in cells]
        return rows

    @property
    def tone(self) -> str:
        return next(iter(self.cells("tone")), self.kind)

    def lines(self, key: str) -> Sequence[Line]:
        return self.rows.get(key, ())

    def cells(self, key: str) -> list[str]:
        return [line.text for line in self.lines(key)]


def read_cards(path: Path) -> Iterator[Card]:
    """The cards of a file, or of all the files in a folder."""
    for file in sorted(path.glob("*.tsv")) if path.is_dir() else [path]:
        for block in f"\n{file.read_text('utf-8')}".split("\n[")[1:]:
            heading, _, body = block.partition("\n")
            yield Card(heading, body, file.stem)
