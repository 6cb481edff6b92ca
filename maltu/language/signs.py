"""Tables of regular expressions that find signs in a message, however it is spaced or spelled.

They read the text and not the morphemes, because distress and slang are where an analyser goes wrong. Text is put in
lower case, without apostrophes; Korean also loses its spaces. A row is a kind and a pattern:

    {name}   a macro for later rows
    apart    a space that must not be closed up, because the join would spell another word (혼자 살아)
    ignore   blanked out before the signs are sought, such as a figure of speech
    if       a cheap test, without which the rows below it are neither compiled nor tried
    KIND     a sign; `a && b` needs both, anywhere in the message, and `a && !b` rules b out
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from maltu.files import read_table
from maltu.language.sieve import Layout, Sieve, lay_out
from maltu.language.types import Language

_MACRO = re.compile(r"\{([a-z_]+)\}")
_UNSPOKEN = re.compile("['’`*\u200b-\u200d\ufeff]")
_BLANK = "_"

_compiled = cache(re.compile)


class _Group(NamedTuple):
    gate: re.Pattern[str]
    rules: list[int]


def _holds(condition: str, text: str) -> bool:
    if condition[0] == "!":
        return not _compiled(condition[1:]).search(text)
    return bool(_compiled(condition).search(text))


class Signs:
    def __init__(self, path: Path, language: Language) -> None:
        self._space = "" if language == "ko" else " "
        self._apart: list[str] = []
        self._ignored: list[str] = []
        self._groups: list[_Group] = []
        self._rules: list[tuple[str, list[str]]] = []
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
                if self._groups:
                    self._groups[-1].rules.append(len(self._rules))
                self._rules.append((kind, pattern.split(" && ")))
        # With no group around the alternatives, the engine skips every character that starts none of them.
        self._gate = re.compile("|".join(group.gate.pattern for group in self._groups))

    def _plain(self, text: str) -> str:
        return self._space.join(_UNSPOKEN.sub("", text.lower()).split())

    def _worth_trying(self, plain: str) -> list[int]:
        if not self._gate.search(plain):
            return []
        return [rule for gate, rules in self._groups if gate.search(plain) for rule in rules]

    def find(self, text: str) -> list[str]:
        """The kind of each row that matches, in the order of the table."""
        plain = self._plain(text)
        if not (numbers := self._worth_trying(plain)):
            return []
        candidates = [rule for number in numbers if _compiled((rule := self._rules[number])[1][0]).search(plain)]
        if not candidates:
            return []
        for pattern in self._apart:
            text = _compiled(pattern).sub(_BLANK, text)
        plain = self._plain(text)
        for pattern in self._ignored:
            plain = _compiled(pattern).sub(_BLANK, plain)
        return [kind for kind, conditions in candidates if all(_holds(condition, plain) for condition in conditions)]


class SiftedSigns(Signs):
    """A table without `if` rows, whose rows a sieve picks. `store_sieve` writes the sieve beside the table."""

    def __init__(self, path: Path, language: Language) -> None:
        super().__init__(path, language)
        self._sieve_path = path.with_suffix(".sieve.json")
        self._checksum = crc32(path.read_bytes())
        checksum, *stored = json.loads(self._sieve_path.read_bytes())
        # A sieve made before the table was edited would hide signs.
        self.sieve_is_current = checksum == self._checksum
        self._sieve = Sieve(Layout(*stored) if self.sieve_is_current else self._layout())

    def _layout(self) -> Layout:
        return lay_out([[each for each in conditions if each[0] != "!"] for _, conditions in self._rules])

    def _worth_trying(self, plain: str) -> list[int]:
        return self._sieve.passed(plain)

    def store_sieve(self) -> None:
        stored = json.dumps([self._checksum, *self._layout()], ensure_ascii=False, separators=(",", ":"))
        self._sieve_path.write_text(stored + "\n", "utf-8")
