"""Finds the words of situations in a message, trying only the few patterns whose words are all there."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from maltu.language.lexicon import Hit, Lexicon
from maltu.language.types import Analysis

NEGATORS = frozenset({"안", "못", "not", "n't", "no"})


class Cue(NamedTuple):
    """What a pattern stands for."""

    rank: int  # of its situation
    has_negator: bool


def _steps(pattern: str) -> list[frozenset[str]]:
    words = (word for word in pattern.split() if word != "*")
    return [frozenset(choice.partition("/")[0] for choice in word.split("|")) for word in words]


@cache
def _lexicon(patterns: tuple[str, ...], rank: int = 0) -> Lexicon[Cue]:
    return Lexicon((text, Cue(rank, not NEGATORS.isdisjoint(text.replace("|", " ").split()))) for text in patterns)


def occurs(patterns: tuple[str, ...], analysis: Analysis, start: int, end: int) -> bool:
    return any(start <= hit.start < end for hit in _lexicon(patterns).find(analysis))


class Patterns:
    """Each pattern is filed under the step that the fewest others share: 배우 in `배우 고 있`."""

    def __init__(self, patterns: list[tuple[str, int]]) -> None:
        parsed = [(text, rank, _steps(text)) for text, rank in patterns]
        uses = Counter(form for *_, steps in parsed for step in steps for form in step)
        self._by_form: dict[str, list[tuple[frozenset[str], list[frozenset[str]], tuple[int, str]]]] = {}
        for text, rank, steps in parsed:
            steps.sort(key=lambda step: max(map(uses.__getitem__, step)))
            for form in steps[0]:
                self._by_form.setdefault(form, []).append((steps[:2][-1], steps[2:], (rank, text)))

    def find(self, analysis: Analysis) -> list[Hit[Cue]]:
        forms = set(analysis.forms)
        absent = forms.isdisjoint
        candidates = {
            pattern
            for form in self._by_form.keys() & forms
            for second, others, pattern in self._by_form[form]
            if not absent(second) and not (others and any(map(absent, others)))
        }
        if not candidates:
            return []
        hits = [hit for rank, text in candidates for hit in _lexicon((text,), rank).find(analysis)]
        return sorted(hits, key=lambda hit: (hit.start, hit.end, hit.value))
