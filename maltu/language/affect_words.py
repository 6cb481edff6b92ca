"""Words and symbols that carry feeling."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.language.lexicon import Lexicon, is_negated
from maltu.language.types import Analysis, Language, once_per_analysis

PLUTCHIK = ("anger", "fear", "anticipation", "trust", "surprise", "sadness", "joy", "disgust")

_NONE = "-"
_NEGATOR = re.compile(r"\b(?:안|못|않|없|cant|couldnt)\b")
_SYMBOL = re.compile(
    r"[\u2600-\u27bf\U0001f300-\U0001faffㅠㅜㅄ]|[ㄱ-ㅎㅡ]{2}|;;|[:;]['-]?[()D](?!\w)|\^[_-]?\^|<3(?!\d)|T[_.]T|-_-"
)


class Feeling(NamedTuple):
    name: str
    polarity: int  # 1, -1 or 0
    arousal: int  # 1 high, -1 low, 0 either
    emotion: str | None  # one of the seven
    plutchik: tuple[str, ...]
    negated: bool  # this is what negation made of a word: 안 즐거워 is "joyless"
    denies: str | None = None  # the emotion of the word that was negated


_Senses = tuple[Feeling | None, Feeling | None]  # plain and negated


@cache
def _senses() -> dict[str, _Senses]:
    rows = read_table(data_file(__file__, "feelings.tsv"))
    plain = {
        name: Feeling(
            name, int(polarity), int(arousal), emotion.strip(_NONE) or None, tuple(eight.strip(_NONE).split()), False
        )
        for name, polarity, arousal, emotion, eight, _ in rows
    }
    negated = {
        name: plain[opposite]._replace(negated=True, denies=plain[name].emotion)
        for name, *_, opposite in rows
        if opposite != _NONE
    }
    return {_NONE: (None, None)} | {name: (feeling, negated.get(name)) for name, feeling in plain.items()}


def all_feelings() -> list[Feeling]:
    """Everything that `feelings` can return."""
    return list(dict.fromkeys(feeling for senses in _senses().values() for feeling in senses if feeling))


class _Entry(NamedTuple):
    senses: _Senses
    steps: int
    porous: bool  # a negator can hide in its gap: 기분이 안 좋아


def _entry(name: str, pattern: str) -> _Entry:
    return _Entry(_senses()[name], pattern.count(" "), "*" in pattern and not _NEGATOR.search(pattern))


@cache
def _lexicon(language: Language) -> Lexicon[_Entry]:
    rows = read_table(data_file(__file__, f"affect_words_{language}.tsv"))
    return Lexicon((pattern, _entry(name, pattern)) for name, *patterns in rows for pattern in patterns)


@cache
def _symbols() -> dict[str, Feeling | None]:
    rows = read_table(data_file(__file__, "affect_symbols.tsv"))
    return {symbol: _senses()[name][0] for name, symbols in rows for symbol in symbols.split()}


def _in_words(analysis: Analysis) -> list[Feeling]:
    if analysis.language is None:
        return []
    found = []
    reached = 0
    hits = _lexicon(analysis.language).find(analysis)
    # The longest match wins, so 공포 영화 hides 공포.
    hits.sort(key=lambda hit: (hit.start, -hit.end, -hit.value.steps))
    for entry, start, end in hits:
        if start >= reached:
            reached = end
            negated = is_negated(analysis, start, end) or (entry.porous and is_negated(analysis, end - 1, end))
            if feeling := entry.senses[negated]:
                found.append(feeling)
    return found


@once_per_analysis
def feelings(analysis: Analysis) -> tuple[Feeling, ...]:
    """The feeling of each word in order, negation applied, and then of each kind of symbol."""
    found = _in_words(analysis)
    if symbols := _SYMBOL.findall(analysis.text):
        glad = sum(feeling.polarity for feeling in found) > 0
        for feeling in dict.fromkeys(map(_symbols().get, symbols)):
            if feeling and not (glad and feeling.name == "tears"):  # 너무 좋아 ㅠㅠ
                found.append(feeling)
    return tuple(found)


def polarity_counts(analysis: Analysis) -> tuple[int, int]:
    """How many positive and negative words there are; a negated word counts for the other side."""
    signs = [feeling.polarity for feeling in feelings(analysis)]
    return signs.count(1), signs.count(-1)


def valence(analysis: Analysis) -> int:
    """LENNA's sentence valence: positive minus negative words."""
    return sum([feeling.polarity for feeling in feelings(analysis)])


def plutchik_counts(analysis: Analysis) -> Counter[str]:
    """How many words show each of PLUTCHIK's eight emotions."""
    return Counter(emotion for feeling in feelings(analysis) for emotion in feeling.plutchik)
