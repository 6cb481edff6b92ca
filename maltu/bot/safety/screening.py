"""The verdict on a whole message, which may be longer than one analysis."""

import unicodedata
from collections.abc import Iterator

from maltu.language.analysis import MAX_CHARACTERS, analyse
from maltu.language.types import Analysis
from maltu.models.concern import ConcernState, Verdict, gravest, judge

MOST_CHARACTERS = 10 * MAX_CHARACTERS  # more than a rich message holds; of anything longer, the end is read too
_OVERLAP = 256  # so that a sentence that one part cuts is whole in the next


def _further_parts(text: str) -> Iterator[str]:
    head = unicodedata.normalize("NFC", text[: 3 * MOST_CHARACTERS])
    for end in range(MAX_CHARACTERS, min(len(head), MOST_CHARACTERS), MAX_CHARACTERS - _OVERLAP):
        yield head[end - _OVERLAP : end - _OVERLAP + MAX_CHARACTERS]
    if len(head) > MOST_CHARACTERS:
        yield text[-MAX_CHARACTERS:]


def verdict_alone(analysis: Analysis) -> Verdict:
    return judge(ConcernState(), analysis, 0)


def verdict_on(state: ConcernState, text: str, analysis: Analysis, seconds: float) -> Verdict:
    """`analysis` is that of `text`, and so covers only its beginning."""
    verdict = judge(state, analysis, seconds)
    if len(text) <= MAX_CHARACTERS:
        return verdict
    return gravest([verdict, *(verdict_alone(analyse(part)) for part in _further_parts(text))])
