"""The shipped sentiment model: a Platt-calibrated linear SVM, with naive Bayes folded into the same weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

from maltu.language.types import Language
from maltu.models.affect.scores import with_phrases
from maltu.models.linear import LinearModel
from maltu.training.affect.examples import Example
from maltu.training.linear import Vocabulary, gram_matrix

Array = NDArray[Any]

# Chat must outweigh the reviews, in which 슬프다 and 무섭다 are praise.
_WEIGHTS = {"nsmc": 1.0, "written": 3.0, "kote": 0.5, "goemotions": 1.0, "brighter-en": 1.0, "small talk": 0.5}
_POSITIVE_SHARES = {"+": 1.0, "0": 0.5, "-": 0.0}
_MIN_ROWS = {"ko": 12, "en": 25}
_COST = 0.4
_BAYES_SHARE = 0.25
_PLATT_FOLDS = 3


def _log_ratios(counts: sparse.csr_array, positive: Array) -> Array:
    """Naive Bayes's weight for each column."""
    for_it, against = counts[positive].sum(axis=0) + 2, counts[~positive].sum(axis=0) + 2
    return np.asarray(np.log(for_it / for_it.sum() * against.sum() / against))


def _fit_margin(matrix: sparse.csr_array, positive: Array, weights: Array) -> tuple[Array, float]:
    """An SVM whose penalty is lighter on telling n-grams (Wang and Manning's NBSVM), averaged with naive Bayes."""
    present = matrix.sign()
    ratios = _log_ratios(present, positive)
    emphasis = np.sqrt(np.abs(ratios) + 0.1)
    scaled = matrix.copy()
    scaled.data *= emphasis[scaled.indices]
    svm = LinearSVC(C=_COST, tol=0.05, dual=True, random_state=0).fit(scaled, positive, sample_weight=weights)
    slopes = svm.coef_[0] * emphasis
    bayes = ratios / (np.log(matrix.shape[0] / (present.sum(axis=0) + 1)) + 1)  # undoes the IDF
    return slopes + _BAYES_SHARE * bayes * (matrix @ slopes).std() / (matrix @ bayes).std(), svm.intercept_[0]


def fit_sentiment(examples: Sequence[Example], language: Language) -> LinearModel:
    """A neutral or mixed text is learned on both sides, which draws its probability to a half."""
    known = [example for example in examples if example.labels.sentiment]
    counts = gram_matrix([with_phrases(example.grams, example.analysis) for example in known])
    vocabulary = Vocabulary(_MIN_ROWS[language]).fit(counts)
    shares = np.array(
        [sum(map(_POSITIVE_SHARES.__getitem__, signs)) / len(signs) for *_, (_, _, signs) in known], np.float32
    )
    sides = np.column_stack([1 - shares, shares]) * [[_WEIGHTS[example.source]] for example in known]
    rows, side = sides.nonzero()
    matrix, positive, weights = vocabulary.transform(counts)[rows], side == 1, sides[rows, side]

    held_out = np.zeros(len(rows))
    for seen, unseen in GroupKFold(_PLATT_FOLDS).split(rows, groups=rows):
        slopes, intercept = _fit_margin(matrix[seen], positive[seen], weights[seen])
        held_out[unseen] = matrix[unseen] @ slopes + intercept
    platt = LogisticRegression().fit(held_out[:, None], positive, sample_weight=weights)
    slopes, intercept = _fit_margin(matrix, positive, weights)
    return vocabulary.model(platt.coef_ * slopes, platt.coef_[0] * intercept + platt.intercept_)
