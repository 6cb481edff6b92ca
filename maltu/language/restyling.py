"""Rewriting text to a register."""

from collections.abc import Sequence
from typing import NamedTuple

from maltu.errors import MaltuError
from maltu.language.korean import rewriting
from maltu.language.korean.shield import Shield
from maltu.language.types import REGISTERS, Edit, Register

__all__ = ["Edit", "Restyled", "parse_register", "restyle", "restyle_with_edits"]

MAX_CHARACTERS = 100_000


class Restyled(NamedTuple):
    text: str
    edits: list[Edit]  # in order, in code points of the input


def parse_register(level: str) -> Register:
    for register in REGISTERS:
        if level == register:
            return register
    raise MaltuError(f"There is no speech level {level!r}; use formal, polite or casual.")


def _narrowed(edit: Edit, prose: str) -> Edit:
    """Without the characters at either end that it leaves as they are."""
    start, end, text = edit
    while start < end and text.startswith(prose[start]):
        start, text = start + 1, text[1:]
    while start < end and text.endswith(prose[end - 1]):
        end, text = end - 1, text[:-1]
    return Edit(start, end, text)


def restyle_with_edits(
    text: str, level: str, *, protected: Sequence[tuple[int, int]] = (), statements: bool = False
) -> Restyled:
    """Like `restyle`, with the edits, so that a caller can move formatting that is kept by position.

    `protected` spans are never changed. One that holds only markup, such as `<b>`, is read through, and any other
    counts as one word.
    """
    register = parse_register(level)
    if len(text) > MAX_CHARACTERS:
        raise MaltuError(f"The text is longer than {MAX_CHARACTERS:,} characters; restyle it in parts.")
    if protected and not all(0 <= start <= end <= len(text) for start, end in protected):
        raise MaltuError("A protected span lies outside the text; give (start, end) in code points.")
    shield = Shield(text, protected)
    found = rewriting.edits(shield.prose, register, statements=statements)
    narrowed = (_narrowed(edit, shield.prose) for edit in found)
    edits = [part for edit in narrowed if edit.text or edit.start < edit.end for part in shield.restore(edit)]
    pieces, position = [], 0
    for start, end, replacement in edits:
        pieces += [text[position:start], replacement]
        position = end
    return Restyled("".join(pieces) + text[position:], edits)


def restyle(text: str, level: str, *, statements: bool = False) -> str:
    """Korean text in `formal` (합쇼체), `polite` (해요체) or `casual` (반말) speech.

    Links, code, mentions, quoted speech, emoji, spacing and other languages stay as they are.

    A verb in -어요 with no subject may tell or advise, so formal text keeps it. `statements` says that the writer
    advises with -세요, and makes such a verb a statement.
    """
    return restyle_with_edits(text, level, statements=statements).text
