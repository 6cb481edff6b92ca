"""A wish, in ordinary words, about how the bot should speak."""

import re
from functools import cache
from typing import NamedTuple, cast

from maltu.files import data_file, read_table
from maltu.language.korean.shield import blank_out
from maltu.language.types import Analysis, Language, Register

_CLAUSE = re.compile(r"[^.!?\n]+(?:[.!?]+ ?(?:라고|하고|라며)[^.!?\n]*)?\??")  # a quotation goes with its verb
_MACRO = re.compile(r"\{([a-z_]+)\}")
_LONGEST_WISH = 300  # characters; a longer message is about something else


class _Rules(NamedTuple):
    ignored: re.Pattern[str]
    wishes: list[tuple[re.Pattern[str], Register]]


@cache
def _rows(language: Language) -> list[list[str]]:
    return read_table(data_file(__file__, f"wishes_{language}.tsv"))


@cache
def _topic(language: Language) -> re.Pattern[str]:
    return re.compile(next(pattern for kind, pattern in _rows(language) if kind == "topic"))


@cache
def _rules(language: Language) -> _Rules:
    """Compiled when the topic first comes up, which in most chats is never."""
    macros: dict[str, str] = {}
    ignored, wishes = [], []
    for kind, written in _rows(language):
        pattern = _MACRO.sub(lambda match: macros[match[1]], written)
        if kind.startswith("{"):
            macros[kind.strip("{}")] = f"(?:{pattern})"
        elif kind == "ignore":
            ignored.append(pattern)
        elif kind != "topic":
            wishes.append((re.compile(pattern), cast(Register, kind)))
    return _Rules(re.compile("|".join(ignored)), wishes)


def register_wish(analysis: Analysis) -> Register | None:
    """The register that the message asks the bot to use. Talk about other people's speech asks for nothing."""
    language, text = analysis.language, analysis.text
    if language is None or len(text) > _LONGEST_WISH:
        return None
    if language == "en":
        text = text.lower().replace("’", "'")
    if not _topic(language).search(text):
        return None
    rules = _rules(language)
    for clause in reversed(_CLAUSE.findall(blank_out(text))):
        clause = " ".join(clause.split())
        if not rules.ignored.search(clause):
            for pattern, register in rules.wishes:
                if pattern.search(clause):
                    return register
    return None
