"""A message cut into the pieces that are judged alone and in runs."""

import re

from maltu.language.analysis import cut_at, part, sentences
from maltu.language.types import Analysis

_MOST_WORDS = 18  # so that a sign is not drowned in a long sentence, or in text without full stops
_SOME_WORDS = re.compile(rf"\S+(?:\s+\S+){{0,{_MOST_WORDS // 2 - 1}}}")
_OWN_CLAUSE = re.compile(r"(?<= )(?:and|but|so)(?: now| then)? i(?:m|ve)?\b", re.IGNORECASE)
_ENGLISH_WORDS = re.compile(r"(?<![A-Za-z'’])[A-Za-z'’]+(?: [A-Za-z'’]+){2,}")


def _clauses(sentence: Analysis) -> list[Analysis]:
    """What the writer goes on to say of themselves stands apart, or the story before it would excuse it."""
    if sentence.language != "en" or not (starts := [each.start() for each in _OWN_CLAUSE.finditer(sentence.text)]):
        return [sentence]
    return cut_at(sentence, starts)


def pieces_of(analysis: Analysis) -> list[Analysis]:
    """Its sentences, long ones in parts. English inside a Korean sentence follows it as a piece of its own."""
    pieces = []
    for sentence in sentences(analysis):
        if sentence.text.count(" ") < _MOST_WORDS:
            pieces += _clauses(sentence)
        else:
            pieces += [part(sentence, *words.span()) for words in _SOME_WORDS.finditer(sentence.text)]
        if sentence.language == "ko":
            pieces += [part(sentence, *words.span()) for words in _ENGLISH_WORDS.finditer(sentence.text)]
    return [piece for piece in pieces if piece.language]
