"""Fits a dialogue-act recogniser to any labelled messages."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from maltu.features.grams import Grams, hashed_grams
from maltu.language.analysis import analyse_many
from maltu.language.types import Analysis
from maltu.models.intent.acts import Recogniser, shape_grams
from maltu.training.linear import Array, Vocabulary, gram_matrix

_SHAPE_SCALE = 0.6
_WEIGHT_STEP = 1 / 16  # coarse weights zip to a third of the size


class Utterance(NamedTuple):
    analysis: Analysis
    grams: Grams


def utterances(texts: Iterable[str]) -> list[Utterance]:
    return [Utterance(analysis, hashed_grams(analysis)) for analysis in analyse_many(texts)]


def fit_recogniser(
    messages: Sequence[Utterance],
    labels: Sequence[str],
    acts: Sequence[str],
    *,
    weights: Sequence[float] | None = None,
    strength: float = 10.0,
    min_rows: int = 2,
    embedding: float = 0.0,
) -> Recogniser:
    word_counts = gram_matrix([message.grams for message in messages])
    shape_counts = gram_matrix([shape_grams(message.analysis) for message in messages])
    words, shape = Vocabulary(min_rows, embedding=embedding).fit(word_counts), Vocabulary(min_rows).fit(shape_counts)
    word_rows = words.transform(word_counts)
    rows = sparse.hstack([word_rows, shape.transform(shape_counts) * _SHAPE_SCALE], format="csr")
    learner = LogisticRegression(C=strength, solver="newton-cg", tol=1e-5)
    learner.fit(rows, [acts.index(label) for label in labels], sample_weight=weights)
    word_part, shape_part = np.split(learner.coef_, [word_rows.shape[1]], axis=1)
    models = words.model(word_part, learner.intercept_), shape.model(shape_part * _SHAPE_SCALE, np.zeros(len(acts)))
    for model in models:
        model.table[:, :-1] = np.round(model.table[:, :-1] / _WEIGHT_STEP) * _WEIGHT_STEP + 0.0
    return Recogniser(acts, *models)


def act_probabilities(recogniser: Recogniser, messages: Iterable[Utterance]) -> Array:
    """A row per message, through the code that serves a chat."""
    return np.array([recogniser.probabilities(*message) for message in messages])
