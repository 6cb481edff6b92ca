"""Fitting the shipped weights."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from maltu.files import data_file, read_table
from maltu.language.affect_words import all_feelings, feelings
from maltu.language.types import Language
from maltu.models.affect.reviews import PADDING, PHRASE_BUCKETS, ReviewModel, phrases
from maltu.models.affect.scores import cue_buckets, cues
from maltu.models.archive import Archive
from maltu.models.linear import LinearModel
from maltu.models.reading import EMOTIONS, MOODS
from maltu.training.affect.examples import Example, in_language
from maltu.training.affect.learners import (
    chat_margin,
    log_odds_regression,
    platt_svm,
    review_margin,
    softmax_regression,
)
from maltu.training.affect.relatedness import relatedness
from maltu.training.linear import Array, Vocabulary, gram_matrix
from maltu.training.word_vectors import DIMENSIONS

LANGUAGES: tuple[Language, ...] = ("ko", "en")

_BALANCE = 0.6  # 1 would give every emotion the same total weight
_EMBEDDING = 0.7
_CUE_EMPHASIS = 1.5
_MIN_ROWS = {"ko": 7, "en": 40}
_REVIEWS_TO_RECOGNISE = 30_000
_SIDES = np.array([[1, 0], [0.5, 0.5], [0, 1]], np.float32)  # of -, 0 and +


def _shares(labels: Iterable[Sequence[str]], classes: Sequence[str]) -> Array:
    """A row per example, in which its labels share 1; all 0 without any."""
    counts = np.array([[tally[name] for name in classes] for tally in map(Counter, labels)], np.float32)
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))


def _sides(examples: Sequence[Example]) -> Array:
    return np.asarray(_shares((example.labels.sentiment for example in examples), "-0+") @ _SIDES)


def _balanced(targets: Array) -> Array:
    totals = targets.sum(axis=0)
    return np.asarray(targets * (totals.mean() / np.maximum(totals, 1)) ** _BALANCE)


def _row_weights(examples: Sequence[Example], language: Language) -> list[Array]:
    """The columns of source_weights.tsv, with a row per example."""
    rows = read_table(data_file(__file__, "source_weights.tsv"))
    weights = {source: [float(value) for value in rest] for code, source, *rest in rows if code == language}
    return np.hsplit(np.array([weights[example.source] for example in examples], np.float32), [1, 2, 4, 5])


def _matrix(vocabulary: Vocabulary, examples: Sequence[Example], language: Language) -> sparse.csr_array:
    """The other language's embedding is left out: only hash collisions would reach it."""
    matrix = vocabulary.transform(gram_matrix([example.grams for example in examples]))
    block = (matrix.indices - len(vocabulary.learned_)) // DIMENSIONS
    matrix.data[block == 1 - LANGUAGES.index(language)] = 0
    matrix.eliminate_zeros()
    return matrix


def fit_feeling(examples: Sequence[Example], reviews: Sequence[Example], language: Language) -> LinearModel:
    """The outputs that models/affect/scores.py names. Of the reviews it learns only what one looks like."""
    emphasis = {bucket: _CUE_EMPHASIS for feeling in all_feelings() for bucket in cue_buckets(feeling)}
    vocabulary = Vocabulary(_MIN_ROWS[language], embedding=_EMBEDDING, emphasis=emphasis)
    vocabulary.fit(gram_matrix([example.grams for example in examples]))
    matrix = _matrix(vocabulary, examples, language)
    for_emotion, for_mood, for_evidence, for_sentiment, as_chat = _row_weights(examples, language)
    emotions = _shares((example.labels.emotion for example in examples), (*EMOTIONS, "neutral"))
    outputs = [
        softmax_regression(matrix, _balanced(emotions[:, :-1] * for_emotion)),
        softmax_regression(matrix, _shares((example.labels.mood for example in examples), MOODS) * for_mood),
        log_odds_regression(matrix, np.column_stack([emotions[:, -1], emotions[:, :-1].sum(axis=1)]) * for_evidence),
        platt_svm(matrix, _sides(examples) * for_sentiment, chat_margin),
    ]
    if reviews:
        both = sparse.vstack([matrix, _matrix(vocabulary, reviews, language)], format="csr")
        kinds = np.vstack([as_chat * [1, 0], np.tile([0, 1], (len(reviews), 1))])
        outputs.append(log_odds_regression(both, kinds.astype(np.float32)))
    table = np.vstack(outputs)
    model = vocabulary.model(table[:, :-1], table[:, -1])
    used = model.table[:, :-1].any(axis=1)
    return LinearModel(model.buckets[used], model.table[used], model.bias)


def fit_reviews(reviews: Sequence[Example]) -> ReviewModel:
    matrix = gram_matrix([phrases(review.analysis, cues(feelings(review.analysis))) for review in reviews])
    lengths = np.diff(matrix.indptr)
    values = np.repeat((lengths + PADDING) ** -0.5, lengths).astype(np.float32)
    matrix = sparse.csr_array((values, matrix.indices, matrix.indptr), shape=(len(reviews), PHRASE_BUCKETS))
    (fitted,) = platt_svm(matrix, _sides(reviews), review_margin)
    return ReviewModel.rounded(fitted[:-1], float(fitted[-1]))


def fit_affect(examples: Sequence[Example], reviews: Sequence[Example]) -> Archive:
    """`reviews` are Korean."""
    archive = Archive({"relatedness": {language: relatedness(language) for language in LANGUAGES}})
    for language in LANGUAGES:
        own = in_language(examples, language)
        sample = reviews[:: 1 + len(reviews) // _REVIEWS_TO_RECOGNISE] if language == "ko" else []
        archive.arrays |= fit_feeling(own, sample, language).to_arrays(language)
    archive.arrays |= fit_reviews(reviews).to_arrays()
    return archive
