"""Word lists matched against morphemes, with negation.

A pattern is morphemes separated by spaces. `a|b` is either, `form/TAG` asks for a tag that starts with TAG, and
`*` skips up to three morphemes: `기분 * 좋|괜찮/VA` matches 기분이 너무 좋아요.
"""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from maltu.language.types import Analysis

Value = TypeVar("Value")
_Step = dict[str, str] | None  # form -> tag prefix; None is a gap
_Entry = tuple[str, tuple[_Step, ...], _Step, Value]  # the first tag, the other steps, the step beyond an opening gap

_ANY = ""
_LONGEST_GAP = 3
_KOREAN_BEFORE = frozenset({"안", "못"})
_KOREAN_AFTER = frozenset({"않", "못하", "못", "없", "아니", "말"})
# What may stand between a word and a negator that applies to it: 행복하지는 않아, 걱정이 하나도 안 돼.
_KOREAN_LINKS = frozenset({"지", "하", "되", "나", "이", "가", "은", "는", "도", "ᆫ", "것", "거", "게", "스럽", "롭"})
_KOREAN_DEGREES = frozenset({"전혀", "별로", "하나", "하나도", "그다지", "딱히"})
_KOREAN_LIGHT_VERBS = frozenset({"하", "되", "나", "들"})
_ENGLISH_NEGATORS = frozenset(
    {"not", "n't", "no", "never", "hardly", "without", "cannot", "dont", "didnt", "isnt", "wasnt", "aint", "doesnt"}
)
_ENGLISH_REACH = 3


class Hit(NamedTuple, Generic[Value]):
    value: Value
    start: int  # morpheme positions
    end: int


def _step(word: str) -> _Step:
    if word == "*":
        return None
    choices = (choice.partition("/") for choice in word.split("|"))
    return {form: tag for form, _, tag in choices}


def _end_of_match(steps: tuple[_Step, ...], analysis: Analysis, position: int) -> int | None:
    forms = analysis.forms
    for index, step in enumerate(steps):
        if step is None:
            rest = steps[index + 1 :]
            for after in range(position, position + _LONGEST_GAP + 1):
                if end := _end_of_match(rest, analysis, after):
                    return end
            return None
        tag = step.get(forms[position]) if position < len(forms) else None
        if tag is None or not analysis.morphemes[position].tag.startswith(tag):
            return None
        position += 1
    return position


class Lexicon(Generic[Value]):
    def __init__(self, entries: Iterable[tuple[str, Value]]) -> None:
        # By first form and then by second: a form such as 하 or 이 begins many patterns, and is in most messages.
        self._index: dict[str, dict[str, list[_Entry[Value]]]] = {}
        for pattern, value in entries:
            first, *rest = map(_step, pattern.split())
            beyond_gap = rest[1] if len(rest) > 1 and rest[0] is None else None
            for form, tag in (first or {}).items():
                by_second = self._index.setdefault(form, {_ANY: []})
                for second in (rest and rest[0]) or by_second:
                    by_second.setdefault(second, by_second[_ANY].copy()).append((tag, tuple(rest), beyond_gap, value))

    def find(self, analysis: Analysis) -> list[Hit[Value]]:
        """Every match, overlapping ones included, in order of position."""
        hits, forms = [], analysis.forms
        for second, by_second in enumerate(map(self._index.get, forms), 1):
            if not by_second:
                continue
            near = forms[second : second + _LONGEST_GAP + 1]
            for tag, rest, beyond_gap, value in (near and by_second.get(near[0])) or by_second[_ANY]:
                if beyond_gap and beyond_gap.keys().isdisjoint(near):
                    continue
                if analysis.morphemes[second - 1].tag.startswith(tag) and (
                    end := _end_of_match(rest, analysis, second)
                ):
                    hits.append(Hit(value, second - 1, end))
        return hits


def is_negated(analysis: Analysis, start: int, end: int) -> bool:
    """Whether a negator outside the morphemes from `start` to `end` applies to them."""
    forms = analysis.forms
    if analysis.language == "en":
        for morpheme in reversed(analysis.morphemes[max(0, start - _ENGLISH_REACH) : start]):
            if morpheme.form in _ENGLISH_NEGATORS:
                return True
            if morpheme.tag != "SL" or morpheme.form == "but":
                break
        return False
    if start and forms[start - 1] in _KOREAN_BEFORE and analysis.morphemes[start - 1].tag == "MAG":
        return True
    for position in range(end, min(end + 6, len(forms))):
        form = forms[position]
        if form == "안":
            return position + 1 < len(forms) and forms[position + 1] in _KOREAN_LIGHT_VERBS
        if form in _KOREAN_AFTER and not analysis.morphemes[position].tag.startswith(("N", "IC")):
            return True
        if form not in _KOREAN_LINKS and form not in _KOREAN_DEGREES:
            break
    return False
