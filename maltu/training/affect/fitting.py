"""Fitting the shipped weights."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from maltu.language.affect_words import all_feelings
from maltu.language.types import Language
from maltu.models.affect.scores import cue_buckets
from maltu.models.archive import Archive
from maltu.models.linear import LinearModel
from maltu.models.reading import EMOTIONS, MOODS
from maltu.training.affect.examples import Example, in_language
from maltu.training.affect.relatedness import relatedness
from maltu.training.affect.sentiment import fit_sentiment
from maltu.training.linear import Vocabulary, gram_matrix

Array = NDArray[Any]

LANGUAGES: tuple[Language, ...] = ("ko", "en")

# How much a row counts, by source.
_EMOTION_WEIGHTS = {"written": 1.0, "kote": 0.5, "goemotions": 1.0, "brighter-en": 0.15, "small talk": 0.15}
_MOOD_WEIGHTS = {"written": 1.0, "kote": 0.1, "goemotions": 0.1, "brighter-en": 0.1, "small talk": 0.3}
# Whether any emotion shows, as a neutral and as an emotional row: raters often gave "neutral" when unsure.
_SHOWN_WEIGHTS = {
    "written": (1.0, 1.0),
    "kote": (0.05, 0.3),
    "goemotions": (0.05, 0.5),
    "brighter-en": (0.0, 0.1),
    "small talk": (0.6, 0.3),
}
_PENALTY = 0.3
_EMBEDDING = 1.0
_CUE_EMPHASIS = 2.0
_MIN_ROWS = {"ko": 7, "en": 40}
_BALANCE = 0.6  # 1 would give every emotion the same total weight


def _shares(labels: Iterable[Sequence[str]], classes: Sequence[str]) -> Array:
    """A row per example, in which its labels share 1; all 0 without any."""
    counts = np.array([[tally[name] for name in classes] for tally in map(Counter, labels)], np.float32)
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))


def _softmax_regression(matrix: sparse.csr_array, targets: Array) -> Array:
    """A row of coefficients per class, the intercept last. scikit-learn's cannot take shared labels."""
    known = targets.any(axis=1)
    matrix, targets = matrix[known], targets[known]
    weights = targets.sum(axis=1, keepdims=True)

    def loss(flat: Array) -> tuple[float, Array]:
        table = flat.reshape(-1, targets.shape[1]).astype(np.float32)
        slopes = table[:-1]
        logs = log_softmax(matrix @ slopes + table[-1], axis=1)
        errors = np.exp(logs) * weights - targets
        value = _PENALTY / 2 * np.square(slopes).sum(dtype=float) - (targets * logs).sum(dtype=float)
        return value, np.vstack([matrix.T @ errors + _PENALTY * slopes, errors.sum(axis=0)]).ravel().astype(float)

    start = np.zeros((matrix.shape[1] + 1) * targets.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80, "maxcor": 5, "ftol": 1e-5}).x
    return np.asarray(best.reshape(-1, targets.shape[1]).T)


def _balanced(targets: Array) -> Array:
    totals = targets.sum(axis=0)
    return np.asarray(targets * (totals.mean() / np.maximum(totals, 1)) ** _BALANCE)


def fit_feeling(examples: Sequence[Example], language: Language) -> LinearModel:
    """The outputs that models/affect/scores.py names: emotions, moods, and whether any emotion shows."""
    counts = gram_matrix([example.grams for example in examples])
    emphasis = {bucket: _CUE_EMPHASIS for feeling in all_feelings() for bucket in cue_buckets(feeling)}
    vocabulary = Vocabulary(_MIN_ROWS[language], embedding=_EMBEDDING, emphasis=emphasis)
    matrix = vocabulary.fit(counts).transform(counts)
    emotion_weights, mood_weights, shown_weights = (
        np.array([weights[example.source] for example in examples], np.float32).reshape(len(examples), -1)
        for weights in (_EMOTION_WEIGHTS, _MOOD_WEIGHTS, _SHOWN_WEIGHTS)
    )
    emotions = _shares((example.labels.emotion for example in examples), (*EMOTIONS, "neutral"))
    moods = _shares((example.labels.mood for example in examples), MOODS)
    shown = np.column_stack([emotions[:, -1], emotions[:, :-1].sum(axis=1)])

    neutral, emotional = _softmax_regression(matrix, shown * shown_weights)
    table = np.vstack(
        [
            _softmax_regression(matrix, _balanced(emotions[:, :-1] * emotion_weights)),
            _softmax_regression(matrix, moods * mood_weights),
            emotional - neutral,
        ]
    )
    return vocabulary.model(table[:, :-1], table[:, -1])


def fit_affect(examples: Sequence[Example], report: Callable[[str], object] = lambda _: None) -> Archive:
    archive = Archive({"relatedness": {language: relatedness(language) for language in LANGUAGES}})
    for language in LANGUAGES:
        own = in_language(examples, language)
        report(f"Fitting {language} on {len(own):,} texts")
        feeling = fit_feeling([example for example in own if example.source in _MOOD_WEIGHTS], language)
        archive.arrays |= feeling.to_arrays(f"{language}.feeling")
        archive.arrays |= fit_sentiment(own, language).to_arrays(f"{language}.sentiment")
    return archive
