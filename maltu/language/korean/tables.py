"""The rule tables in `data`, each read on first use."""

import re
from functools import cache
from typing import NamedTuple, cast

from maltu.files import data_file, read_table
from maltu.language.signs import Signs
from maltu.language.types import REGISTERS, Register, SpeechLevel

_CONTEXT = 30  # characters that a rule may look back


class Row(NamedTuple):
    """The level of an ending or a phrase, and what it becomes in each register."""

    level: Register
    becomes: dict[Register, str]


class Stem(NamedTuple):
    """A stem that applies after certain text."""

    form: str
    tag: str
    after: str
    ending: str = ""

    def fits(self, text: str, position: int) -> bool:
        return not self.after or bool(_context(self.after).search(text[max(0, position - _CONTEXT) : position]))


@cache
def _context(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})\Z")


def rows(name: str) -> list[list[str]]:
    return read_table(data_file(__file__, f"{name}.tsv"))


def choose(entry: str, *, asks: bool) -> str:
    """An entry `a?b` is a in a question and b otherwise."""
    asked, _, told = entry.rpartition("?")
    return asked if asked and asks else told


def _by_register(columns: list[str]) -> dict[Register, str]:
    return dict(zip(reversed(REGISTERS), columns, strict=True))


def _rows_by_entry(name: str, separator: str) -> dict[str, Row]:
    return {
        entry: Row(cast(Register, level), _by_register(columns))
        for level, entries, *columns in rows(name)
        for entry in entries.split(separator)
    }


@cache
def endings() -> dict[str, Row]:
    return _rows_by_entry("endings", " ")


@cache
def phrases() -> dict[str, Row]:
    return _rows_by_entry("phrases", "|")


@cache
def mood_endings() -> dict[str, dict[Register, str]]:
    return {mood: _by_register(columns) for mood, *columns in rows("moods")}


@cache
def word_classes() -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in rows("word_classes")}


@cache
def readings() -> dict[str, list[Stem]]:
    table: dict[str, list[Stem]] = {}
    for word, stem, ending, *after in rows("readings"):
        form, _, tag = stem.partition("/")
        table.setdefault(word, []).append(Stem(form, tag, "".join(after), ending))
    return table


@cache
def honorific_words() -> dict[str, dict[str, list[Stem]]]:
    """By kind and word."""
    table: dict[str, dict[str, list[Stem]]] = {}
    for kind, word, stem, *after in rows("honorific_words"):
        form, _, tag = stem.partition("/")
        table.setdefault(kind, {}).setdefault(word, []).append(Stem(form, tag, "".join(after)))
    return table


@cache
def pronouns(lowering: bool) -> dict[str, str]:
    table: dict[str, str] = {}
    for casual, polite, *only in rows("pronouns"):
        if only != [">" if lowering else "<"]:
            table.setdefault(*((polite, casual) if lowering else (casual, polite)))
    return table


@cache
def senses() -> Signs:
    return Signs(data_file(__file__, "senses.tsv"), "ko", spaced=True)


@cache
def nouns_in_yo() -> tuple[str, ...]:
    return tuple(rows("nouns_in_yo")[0][0].split())


@cache
def level_words() -> dict[str, SpeechLevel]:
    return {word: cast(SpeechLevel, level) for level, words in rows("level_words") for word in words.split()}
