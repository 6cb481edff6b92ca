"""Words that carry feeling."""

from functools import cache

from maltu.files import data_file, read_table
from maltu.language.lexicon import Lexicon, is_negated
from maltu.language.types import Analysis


@cache
def _lexicon() -> Lexicon[bool]:
    rows = read_table(data_file(__file__, "affect_words.tsv"))
    return Lexicon((pattern, polarity == "positive") for _, polarity, pattern in rows)


def polarity_counts(analysis: Analysis) -> tuple[int, int]:
    """How many positive and negative words there are; a negated word counts for the other side."""
    signs = [positive != is_negated(analysis, start, end) for positive, start, end in _lexicon().find(analysis)]
    return sum(signs), len(signs) - sum(signs)
