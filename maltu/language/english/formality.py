"""English has no speech levels in its grammar, so courtesies and slang stand in for them."""

from collections import Counter
from functools import cache

from maltu.files import data_file, read_table
from maltu.language.lexicon import Lexicon
from maltu.language.types import Analysis, SpeechLevel


@cache
def _cues() -> Lexicon[str]:
    rows = read_table(data_file(__file__, "formality.tsv"))
    return Lexicon((pattern, name) for name, *patterns in rows for pattern in patterns)


def level(analysis: Analysis) -> SpeechLevel:
    found = [hit.value for hit in _cues().find(analysis)]
    if not found:
        return "none"
    counts = Counter(found)
    # A tie goes to courtesy: wrongly turning casual offends more than wrongly staying polite.
    if counts["casual"] > counts["formal"] + counts["polite"]:
        return "casual"
    return "formal" if counts["formal"] and not counts["casual"] else "polite"
