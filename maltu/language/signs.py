"""Tables of regular expressions that find signs in a message, however it is spaced or spelled.

They read the text and not the morphemes, because distress and slang are where an analyser goes wrong. Text is put in
lower case, without apostrophes; Korean also loses its spaces, unless the table is `spaced`. A row is a kind and a
pattern:

    {name}   a macro for later rows
    apart    a space that must not be closed up, because the join would spell another word (혼자 살아)
    ignore   blanked out before the signs are sought, such as a figure of speech
    if       a cheap test, without which the rows below it are neither compiled nor tried
    KIND     a sign; `a && b` needs both, anywhere in the message, and `a && !b` rules b out
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.language.types import Language

_MACRO = re.compile(r"\{([a-z_]+)\}")
_UNSPOKEN = re.compile("['’`*\u200b-\u200d\ufeff]")
_BLANK = "_"

_compiled = cache(re.compile)


class _Rule(NamedTuple):
    kind: str
    conditions: list[str]


class _Group(NamedTuple):
    gate: re.Pattern[str]
    rules: list[_Rule]


def _holds(condition: str, text: str) -> bool:
    if condition[0] == "!":
        return not _compiled(condition[1:]).search(text)
    return bool(_compiled(condition).search(text))


class Signs:
    def __init__(self, path: Path, language: Language, *, spaced: bool = False) -> None:
        self._space = "" if language == "ko" and not spaced else " "
        self._apart: list[str] = []
        self._ignored: list[str] = []
        self._groups: list[_Group] = []
        self._by_kind: dict[str, list[str]] = {}
        macros: dict[str, str] = {}
        for kind, written in read_table(path):
            pattern = _MACRO.sub(lambda match: macros[match[1]], written)
            if kind[0] == "{":
                macros[kind[1:-1]] = f"(?:{pattern})"
            elif kind == "apart":
                self._apart.append(pattern)
            elif kind == "ignore":
                self._ignored.append(pattern)
            elif kind == "if":
                self._groups.append(_Group(re.compile(pattern), []))
            else:
                self._groups = self._groups or [_Group(re.compile(""), [])]
                self._groups[-1].rules.append(_Rule(kind, pattern.split(" && ")))
                self._by_kind.setdefault(kind, []).append(pattern)
        # With no group around the alternatives, the engine skips every character that starts none of them.
        self._gate = re.compile("|".join(group.gate.pattern for group in self._groups))

    def _plain(self, text: str) -> str:
        return self._space.join(_UNSPOKEN.sub("", text.lower()).split())

    def search(self, kind: str, text: str) -> re.Match[str] | None:
        """The first row of one kind that is in the text as it is written, for the words that its groups pick out."""
        for pattern in self._by_kind.get(kind, ()):
            if match := _compiled(pattern).search(text):
                return match
        return None

    def may_be_in(self, text: str) -> bool:
        """Whether any `if` row lets the text through."""
        return bool(self._gate.search(self._plain(text)))

    def find(self, text: str) -> list[str]:
        """The kind of each row that matches, in the order of the table."""
        plain = self._plain(text)
        if not self._gate.search(plain):
            return []
        worth_trying = (rule for gate, rules in self._groups if gate.search(plain) for rule in rules)
        candidates = [rule for rule in worth_trying if _holds(rule.conditions[0], plain)]
        if not candidates:
            return []
        for pattern in self._apart:
            text = _compiled(pattern).sub(_BLANK, text)
        plain = self._plain(text)
        for pattern in self._ignored:
            plain = _compiled(pattern).sub(_BLANK, plain)
        return [kind for kind, conditions in candidates if all(_holds(condition, plain) for condition in conditions)]


@cache
def signs(table: str, language: Language, *, spaced: bool = False) -> Signs:
    """A table of this package, read on first use."""
    return Signs(data_file(__file__, f"{table}_{language}.tsv"), language, spaced=spaced)
