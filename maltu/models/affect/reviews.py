"""The sentiment of a review, which turns on word order and on rare phrases more than a chat's does."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import MULTIPLIER, Grams, buckets_of
from maltu.language.types import Analysis
from maltu.models.linear import Arrays

_BITS = 22
PHRASE_BUCKETS = 1 << _BITS

_EDGE = 0x110000  # no character has this code
_LAST, _CONCEDED, _NEGATED, _CONTENT = range(1, 5)  # flip bits of a code, to give a word in that role its own
_LAST_MORPHEMES, _CONCEDED_WORDS, _NEGATED_WORDS = 6, 6, 2
_CONTENT_TAGS = ("N", "V", "M", "XR", "SN", "SL", "SW", "IC")
_BUTS = frozenset("지만 는데 ᆫ데 은데 던데 으나 어도 더니 근데 그런데 하지만 그러나 그래도".split())  # noqa: SIM905
_NEGATORS = frozenset({"않", "없", "못", "아니", "말"})
PADDING = 10  # phrases added to a text's length, so that the few of a very short one do not count too much


def phrases(analysis: Analysis, cues: Iterable[int]) -> Grams:
    """The sorted, distinct buckets of a review.

    They stand for runs of up to three characters, morphemes or content words; content words near each other, in either
    order; the last morphemes; words before a "but" or a negator; and the word list's `cues`.
    """
    morphemes = [_EDGE]
    content: list[int] = []
    marked = list(cues)
    for form, tag, _, _ in analysis.morphemes:
        if form in _BUTS:
            marked += [word ^ _CONCEDED for word in content[-_CONCEDED_WORDS:]]
        elif form in _NEGATORS:
            marked += [word ^ _NEGATED for word in content[-_NEGATED_WORDS:]]
        morphemes.append(code := crc32((form + tag[:2]).encode()))
        if tag.startswith(_CONTENT_TAGS):
            content.append(code)
    marked += [code ^ _LAST for code in morphemes[-_LAST_MORPHEMES:]]

    characters = np.frombuffer(f" {analysis.text.lower()} ".encode("utf-32-le"), np.uint32)
    codes = np.concatenate((characters, np.array([*morphemes, _EDGE, *content, *marked], np.uint32)))
    runs = codes[: -len(marked) or None]
    words = runs[len(runs) - len(content) :]
    pairs = runs[:-1] * MULTIPLIER + runs[1:]
    near = [words[:-gap] + words[gap:] for gap in (1, 2, 3, 4)]
    return buckets_of(np.concatenate((codes, pairs, pairs[:-1] * MULTIPLIER + runs[2:], *near)), _BITS)


class ReviewModel(NamedTuple):
    """A linear model with one byte for every bucket: most phrases are rare, and an index would outweigh the weights."""

    steps: NDArray[np.int8]
    step: float  # the weight that 1 stands for
    bias: float

    @classmethod
    def rounded(cls, weights: NDArray[Any], bias: float) -> Self:
        step = float(np.abs(weights).max()) / np.iinfo(np.int8).max
        return cls(np.round(weights / step).astype(np.int8), step, bias)

    def log_odds(self, buckets: Grams) -> float:
        total = int(np.add.reduce(self.steps.take(buckets)))
        return self.step * total / math.sqrt(len(buckets) + PADDING) + self.bias

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"reviews.steps": self.steps, "reviews.step_and_bias": np.array([self.step, self.bias])}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["reviews.steps"], *arrays["reviews.step_and_bias"].tolist())
