"""Dialogue acts, and the recogniser that reads one from a message."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import Grams, morpheme_bucket
from maltu.language.types import Analysis, once_per_analysis
from maltu.models.linear import Arrays, LinearModel, softmax

GOAL_ACTS = ("statement", "question", "request")
SOCIAL_ACTS = ("greeting", "farewell", "thanks", "apology", "reaction")
ANSWER_ACTS = ("yes", "no", "backchannel", "unsure")
TROUBLE_ACTS = ("puzzled", "help", "correction", "complaint", "bored")  # all of them about this chat, not about life
ACTS = GOAL_ACTS + SOCIAL_ACTS + ANSWER_ACTS + TROUBLE_ACTS

_WORD_TAGS = ("N", "V", "M", "I", "J", "E", "X", "SL", "SN")
_NOUN_TAGS = ("NNG", "NNP")
_MANY_NOUNS = 3
_YOU = frozenset({"너", "니", "당신", "그쪽", "봇", "챗봇", "you", "your", "u", "ur", "yourself", "bot"})
_I = frozenset({"나", "저", "우리", "i", "my", "im", "myself", "we"})
_LENGTHS = (0, 1, 2, 3, 4, 4, 6, 6, 6, 9)
_EDGE = ("", "", 0, 0)


@once_per_analysis
def shape_grams(analysis: Analysis) -> Grams:
    """How a message starts and ends, how long it is and who is in it: what a bag of n-grams loses of an act."""
    words = [morpheme for morpheme in analysis.morphemes if morpheme[1].startswith(_WORD_TAGS)]
    first, second = (*words[:2], _EDGE, _EDGE)[:2]
    third_last, second_last, last = (_EDGE, _EDGE, _EDGE, *words[-3:])[-3:]
    text = analysis.text
    asks = "?" in text[-6:]
    length = _LENGTHS[min(text.count(" ") + 1, len(_LENGTHS) - 1)]
    people = not _YOU.isdisjoint(analysis.forms), not _I.isdisjoint(analysis.forms)
    nouns = min(len([word for word in words if word[1] in _NOUN_TAGS]), _MANY_NOUNS)
    shapes = (
        ("first", first[0]),
        ("start", first[0], second[0]),
        ("opening", first[1], second[1], asks),
        ("last", last[0], last[1]),
        ("end", second_last[0], last[0]),
        ("ending", second_last[1], last[0], asks),
        ("closing", third_last[0], second_last[0], last[0]),
        ("length", length, last[1][:1]),
        ("asks", asks, length),
        ("people", people, asks),
        ("nouns", nouns, analysis.language),
    )
    return np.array([morpheme_bucket(repr(shape), "@") for shape in shapes], np.int32)


@dataclass(frozen=True, slots=True)
class Recogniser:
    """A logistic regression. N-grams and shape are normalised apart, so a long message does not drown its ending."""

    acts: Sequence[str]
    words: LinearModel
    shape: LinearModel

    def probabilities(self, analysis: Analysis, grams: Grams) -> list[float]:
        words = self.words.scores(self.words.totals(grams))
        shape = self.shape.scores(self.shape.totals(shape_grams(analysis)))
        return softmax([one + other for one, other in zip(words, shape, strict=True)])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return self.words.to_arrays("words") | self.shape.to_arrays("shape")

    @classmethod
    def from_arrays(cls, acts: Sequence[str], arrays: Arrays) -> Self:
        return cls(acts, LinearModel.from_arrays(arrays, "words"), LinearModel.from_arrays(arrays, "shape"))
