"""The linear learners. Each returns a row of coefficients per output, the intercept last."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

Array = NDArray[Any]

_PENALTY = 0.6
_COST = 0.4
_PLATT_FOLDS = 3


def _emphasised(matrix: sparse.csr_array, telling: Array) -> tuple[sparse.csr_array, Array]:
    """Scale up the n-grams that tell the classes apart, so that the penalty holds them back less, as in NBSVM."""
    factors = np.sqrt(telling).astype(np.float32)
    factors[matrix.indices[matrix.data < 0]] = 1  # the embedding's columns are not counts
    scaled = matrix.copy()
    scaled.data *= factors[scaled.indices]
    return scaled, factors


def _divergences(matrix: sparse.csr_array, targets: Array) -> Array:
    """For each column, how far the classes of the rows that have it are from the classes of all rows."""
    counts = abs(matrix.sign()).T @ (targets / targets.sum(axis=1, keepdims=True))
    prior = (counts.sum(axis=0) + 1) / (counts.sum() + counts.shape[1])
    shares = (counts + 5 * prior) / (counts.sum(axis=1, keepdims=True) + 5)
    return np.asarray((shares * np.log(shares / prior)).sum(axis=1))


def softmax_regression(matrix: sparse.csr_array, targets: Array) -> Array:
    """`targets` holds each row's weight for each class: scikit-learn's learner takes only one label a row."""
    known = targets.any(axis=1)
    matrix, targets = matrix[known], targets[known]
    matrix, factors = _emphasised(matrix, 10 * _divergences(matrix, targets) + 0.2)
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
    return np.asarray(best.reshape(-1, targets.shape[1]).T * np.append(factors, 1))


def log_odds_regression(matrix: sparse.csr_array, targets: Array) -> Array:
    """The log-odds of the second of two classes."""
    return np.diff(softmax_regression(matrix, targets), axis=0)


def _margin(matrix: sparse.csr_array, positive: Array, weights: Array, bayes_share: float) -> Array:
    present = abs(matrix.sign())
    for_it, against = present.T @ (weights * positive) + 2, present.T @ (weights * ~positive) + 2
    ratios = np.log(for_it / for_it.sum() * against.sum() / against)
    scaled, factors = _emphasised(matrix, np.abs(ratios) + 0.1)
    svm = LinearSVC(C=_COST, tol=0.05, dual=True, random_state=0).fit(scaled, positive, sample_weight=weights)
    slopes = svm.coef_[0] * factors
    bayes = ratios / (np.log((len(positive) + 1) / (present.sum(axis=0) + 1)) + 1)  # undoes the IDF
    return np.append(slopes + bayes_share * bayes * (matrix @ slopes).std() / (matrix @ bayes).std(), svm.intercept_)


def platt_svm(matrix: sparse.csr_array, targets: Array, bayes_share: float = 0.0) -> Array:
    """The log-odds of the second of two classes, from a linear SVM with some naive Bayes averaged in.

    A row with weight in both classes is learned on both sides, which draws its probability to a half.
    """
    rows, side = targets.nonzero()
    matrix, positive, weights = matrix[rows], side == 1, targets[rows, side]
    held_out = np.zeros(len(rows))
    for seen, unseen in GroupKFold(_PLATT_FOLDS).split(rows, groups=rows):
        margin = _margin(matrix[seen], positive[seen], weights[seen], bayes_share)
        held_out[unseen] = matrix[unseen] @ margin[:-1] + margin[-1]
    platt = LogisticRegression().fit(held_out[:, None], positive, sample_weight=weights)
    calibrated = platt.coef_ * _margin(matrix, positive, weights, bayes_share)
    calibrated[:, -1] += platt.intercept_
    return np.asarray(calibrated)
