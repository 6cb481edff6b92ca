"""The vocabulary that both languages share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, NamedTuple, TypeVar

T = TypeVar("T")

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
    derived: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)


def once_per_analysis(derive: Callable[[Analysis], T]) -> Callable[[Analysis], T]:
    """Keeps the result with the analysis. All callers share it, so none may change it."""
    name = f"{derive.__module__}.{derive.__qualname__}"

    @wraps(derive)
    def kept(analysis: Analysis) -> T:
        if name not in analysis.derived:
            analysis.derived[name] = derive(analysis)
        result: T = analysis.derived[name]
        return result

    return kept


class Edit(NamedTuple):
    """The code points from `start` to `end` give way to `text`."""

    start: int
    end: int
    text: str


def nearest_register(register: Register, allowed: tuple[Register, ...]) -> Register:
    """The allowed register closest to this one; of two, the one listed first."""
    return min(allowed, key=lambda each: abs(REGISTERS.index(each) - REGISTERS.index(register)))
