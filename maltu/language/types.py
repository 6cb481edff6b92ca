"""The vocabulary that both languages share."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Language = Literal["ko", "en"]
Register = Literal["formal", "polite", "casual"]
SpeechLevel = Literal["formal", "polite", "casual", "none"]

REGISTERS: tuple[Register, ...] = ("formal", "polite", "casual")


class Morpheme(NamedTuple):
    """A morpheme with its Kiwi tag and its span in the text. Spans can overlap: 하 and 었 share 했."""

    form: str
    tag: str
    start: int
    end: int


@dataclass(slots=True)
class Analysis:
    """A message, analysed once for every component to read."""

    text: str
    language: Language | None  # None for emoji, numbers and other scripts
    morphemes: list[Morpheme]
    forms: list[str]  # of the morphemes, for set and phrase look-ups


class Edit(NamedTuple):
    """The code points from `start` to `end` give way to `text`."""

    start: int
    end: int
    text: str


def nearest_register(register: Register, allowed: tuple[Register, ...]) -> Register:
    """The allowed register closest to this one; of two, the one listed first."""
    return min(allowed, key=lambda each: abs(REGISTERS.index(each) - REGISTERS.index(register)))
