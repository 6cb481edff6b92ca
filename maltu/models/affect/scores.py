"""What the trained models make of one message."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from maltu.features.grams import BUCKETS, Grams, morpheme_bucket
from maltu.files import data_file
from maltu.language.affect_words import Feeling, feelings
from maltu.language.types import Analysis, Language
from maltu.models.archive import Archive
from maltu.models.linear import LinearModel, softmax
from maltu.models.reading import EMOTIONS, MOODS

WEIGHTS = data_file(__file__, "affect.zip")

# The outputs of a language's feeling model.
EMOTION = slice(0, len(EMOTIONS))
MOOD = slice(EMOTION.stop, EMOTION.stop + len(MOODS))
EMOTIONAL = MOOD.stop

_MASK = BUCKETS - 1
_LAST_MORPHEMES = 6
_LEAST_EMOTIONAL = 0.3
_SURELY_NEUTRAL = 0.4


class Scores(NamedTuple):
    emotions: list[float] | None  # they add up to the probability that the message shows any
    moods: list[float] | None  # of the four that are not neutral
    sentiment: float


def sigmoid(score: float) -> float:
    return 0.5 + 0.5 * math.tanh(score / 2)


@cache
def cue_buckets(feeling: Feeling) -> tuple[int, ...]:
    """A listed word counts as more n-grams, so that a rare word gains from all the words of its kind.

    The last bucket counts only for a message's last such word, which tends to be its point: 힘들었지만 뿌듯해.
    """
    quadrant = f"{feeling.polarity} {feeling.arousal}"
    cues = (feeling.name, feeling.emotion or feeling.polarity, f"{feeling.negated} {quadrant}", f"last {quadrant}")
    return tuple(morpheme_bucket(f"feeling {cue}", "@") for cue in cues)


def with_cues(grams: Grams, found: Sequence[Feeling]) -> Grams:
    if not found:
        return grams
    buckets = {bucket for feeling in found for bucket in cue_buckets(feeling)[:-1]}
    buckets.add(cue_buckets(found[-1])[-1])
    return np.concatenate((grams, np.array(sorted(buckets), np.int32)))


def with_phrases(grams: Grams, analysis: Analysis) -> Grams:
    """Sentiment turns on word order, so it also reads triples, pairs of content words, and the last few morphemes."""
    codes = [crc32(form.encode()) & _MASK for form in analysis.forms]
    content = [code for code, morpheme in zip(codes, analysis.morphemes, strict=True) if morpheme[1][0] in "NVMS"]
    buckets = {(a * 961 + b * 31 + c) & _MASK for a, b, c in zip(codes, codes[1:], codes[2:], strict=False)}
    buckets.update([(a * 127 + b) & _MASK for a, b in pairwise(content)], codes[-_LAST_MORPHEMES:])
    return np.concatenate((grams, np.fromiter(buckets, np.int32, len(buckets))))


class Scorer:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._models: dict[Language, tuple[LinearModel, LinearModel]] = {}

    def _load(self, language: Language) -> tuple[LinearModel, LinearModel]:
        arrays = self.archive.arrays
        models = tuple(LinearModel.from_arrays(arrays, f"{language}.{name}") for name in ("feeling", "sentiment"))
        return self._models.setdefault(language, (models[0], models[1]))

    def __call__(self, analysis: Analysis, grams: Grams) -> Scores:
        found = feelings(analysis)
        if analysis.language is None and not found:
            return Scores(None, None, 0.5)
        language = analysis.language or "ko"
        feeling, sentiment = self._models.get(language) or self._load(language)
        grams = with_cues(grams, found)
        scores = feeling.scores(feeling.totals(grams))
        emotional = sigmoid(scores[EMOTIONAL])
        neutral, *moods = softmax(scores[MOOD])
        return Scores(
            [emotional * share for share in softmax(scores[EMOTION])] if emotional >= _LEAST_EMOTIONAL else None,
            moods if neutral < _SURELY_NEUTRAL else None,
            sigmoid(sentiment.scores(sentiment.totals(with_phrases(grams, analysis)))[0]),
        )


@cache
def load_scorer(path: Path = WEIGHTS) -> Scorer:
    return Scorer(Archive.load(path))
