"""The user's own copy of the NRC Emotion Lexicon, whose licence keeps it from being shipped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from maltu.errors import MaltuError
from maltu.files import decoded
from maltu.language.affect_words import PLUTCHIK
from maltu.language.analysis import analyse_many
from maltu.language.types import Analysis

CATEGORIES = (*PLUTCHIK, "negative", "positive")

_CONTENT_TAGS = ("NNG", "VV", "VA", "XR", "MAG", "SL")


def _stems(analysis: Analysis) -> list[str]:
    return [morpheme.form for morpheme in analysis.morphemes if morpheme.tag.startswith(_CONTENT_TAGS)]


def _entries(rows: list[list[str]]) -> Iterator[tuple[str, str]]:
    header = next((row for row in rows[:50] if set(CATEGORIES) <= set(row)), None)
    for row in rows:
        if header is None:  # word, category, 0 or 1
            if len(row) == 3 and row[1] in CATEGORIES and row[2] == "1":
                yield row[0], row[1]
        elif len(row) == len(header):  # a column per category, between the English word and its translation
            for name, cell in zip(header, row, strict=True):
                if name in CATEGORIES and cell == "1":
                    yield from ((row[0], name), (row[-1], name))


class Nrc:
    def __init__(self, path: Path) -> None:
        lines = decoded(path.read_bytes(), path).lower().splitlines()
        by_word: defaultdict[str, set[str]] = defaultdict(set)
        for word, category in _entries([[cell.strip(' "') for cell in re.split("[\t,;]", line)] for line in lines]):
            by_word[word].add(category)
        # A translation is inflected (행복한), so entries and messages meet at their stems.
        self._by_stem: defaultdict[str, set[str]] = defaultdict(set)
        for categories, analysis in zip(by_word.values(), analyse_many(by_word), strict=True):
            if len(stems := _stems(analysis)) == 1:
                self._by_stem[stems[0]] |= categories
        if not self._by_stem:
            raise MaltuError(f"{path} is not the NRC Emotion Lexicon; give its word-level or its Korean file.")

    def __call__(self, analysis: Analysis) -> Counter[str]:
        return Counter(category for stem in _stems(analysis) for category in self._by_stem.get(stem, ()))
