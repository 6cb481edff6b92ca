"""What the trained models make of one message."""

import math
import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from maltu.features.grams import Grams, morpheme_bucket
from maltu.files import data_file
from maltu.language.affect_words import Feeling, feelings
from maltu.language.types import Analysis, Language
from maltu.models.affect.reviews import ReviewModel, phrases
from maltu.models.archive import Archive
from maltu.models.linear import LinearModel, softmax
from maltu.models.reading import EMOTIONS, MOODS

WEIGHTS = data_file(__file__, "affect.zip")

# The outputs of a language's model. Only Korean has the last.
_EMOTION = slice(0, len(EMOTIONS))
_MOOD = slice(_EMOTION.stop, _EMOTION.stop + len(MOODS))
_EMOTIONAL, _SENTIMENT, _REVIEW = range(_MOOD.stop, _MOOD.stop + 3)

_LEAST_EMOTIONAL = 0.4
_SURELY_NEUTRAL = 0.4
_DENIAL = 2.5  # log-odds
_REVIEW_BIAS = 1.5  # when in doubt, trust the weights that had far more text
_REVIEW_SLOPE = 1.5
_LEAST_REVIEW = 0.1
_LONGEST_INTERJECTION = 2  # characters
_WORD_TAGS = ("N", "V", "XR", "SL", "SN", "IC")
_YOU = frozenset({"너", "니", "당신", "you"})
_ME = frozenset({"나", "내", "저", "제", "i", "me", "my"})
_OUTBURSTS = frozenset({"insult", "swearing", "irritation", "surprise"})
_TWO_SENTENCES = re.compile(r"[.!?,] ")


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


def cues(found: Sequence[Feeling]) -> list[int]:
    last = [cue_buckets(feeling)[-1] for feeling in found[-1:]]
    return sorted({bucket for feeling in found for bucket in cue_buckets(feeling)[:-1]}.union(last))


def with_cues(grams: Grams, found: Sequence[Feeling]) -> Grams:
    return np.concatenate((grams, np.array(cues(found), np.int32))) if found else grams


def _asks_about_the_listener(analysis: Analysis, found: Sequence[Feeling]) -> bool:
    """너 화났어? names a feeling that is not the writer's. A rude question does show the writer's."""
    return (
        analysis.text.endswith("?")
        and not _YOU.isdisjoint(analysis.forms)
        and _ME.isdisjoint(analysis.forms)
        and not _TWO_SENTENCES.search(analysis.text)
        and _OUTBURSTS.isdisjoint(feeling.name for feeling in found)
    )


def _could_be_a_review(analysis: Analysis, found: Sequence[Feeling]) -> bool:
    """A lone 왜 is chat, whatever it means under a film. So is sadness about nothing named: 너무 슬프다 ㅠㅠ."""
    if len(analysis.forms) == 1:
        return not found and len(analysis.text) > _LONGEST_INTERJECTION
    if found and all(feeling.emotion == "sad" for feeling in found):
        words = sum(morpheme.tag.startswith(_WORD_TAGS) for morpheme in analysis.morphemes)
        return words > sum(feeling.name != "tears" for feeling in found)
    return True


def _apply_negation(scores: list[float], found: Sequence[Feeling]) -> None:
    """The n-grams of "happy" still speak up in "not happy", and a linear model cannot silence them."""
    for feeling in dict.fromkeys(found):
        if feeling.negated:
            scores[_SENTIMENT] += feeling.polarity
            if feeling.denies in EMOTIONS and all(other.emotion != feeling.denies for other in found):
                scores[EMOTIONS.index(feeling.denies)] -= _DENIAL


class Scorer:
    def __init__(self, path: Path) -> None:
        archive = Archive.load(path)
        self.relatedness: dict[Language, list[list[float]]] = archive.manifest["relatedness"]
        self._model = cache(partial(LinearModel.from_arrays, archive.arrays))
        self._reviews = ReviewModel.from_arrays(archive.arrays)

    def _sentiment(self, scores: list[float], analysis: Analysis, found: Sequence[Feeling]) -> float:
        """슬프다 is bad news in a chat and praise in a review, so each kind of text has its own weights."""
        odds = scores[_SENTIMENT]
        if analysis.language == "ko" and _could_be_a_review(analysis, found):
            review = sigmoid(_REVIEW_SLOPE * (scores[_REVIEW] + _REVIEW_BIAS))
            if review > _LEAST_REVIEW:
                odds += review * (self._reviews.log_odds(phrases(analysis, cues(found))) - odds)
        return sigmoid(odds)

    def __call__(self, analysis: Analysis, grams: Grams) -> Scores:
        found = feelings(analysis)
        if analysis.language is None and not found:
            return Scores(None, None, 0.5)
        model = self._model(analysis.language or "ko")
        scores = model.scores(model.totals(with_cues(grams, found)))
        _apply_negation(scores, found)
        sentiment = self._sentiment(scores, analysis, found)
        if found and _asks_about_the_listener(analysis, found):
            return Scores(None, None, sentiment)
        emotional = sigmoid(scores[_EMOTIONAL])
        neutral, *moods = softmax(scores[_MOOD])
        return Scores(
            [emotional * share for share in softmax(scores[_EMOTION])] if emotional >= _LEAST_EMOTIONAL else None,
            moods if neutral < _SURELY_NEUTRAL else None,
            sentiment,
        )


@cache
def shipped_scorer() -> Scorer:
    return Scorer(WEIGHTS)
