"""The linear learners. Each returns a row of coefficients per output, the intercept last."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

from maltu.training.linear import Array

Margin = Callable[[sparse.csr_array, Array, Array], Array]

_PENALTY = 0.6
_COST = 0.4
_PLATT_FOLDS = 3
_FEWEST_REVIEWS = 3
_BAYES_SHARE = 0.2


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


def _bayes_ratios(matrix: sparse.csr_array, positive: Array, weights: Array, smoothing: float) -> Array:
    present = abs(matrix.sign())
    for_it, against = (present.T @ (weights * side) + smoothing for side in (positive, ~positive))
    return np.asarray(np.log(for_it / for_it.sum() * against.sum() / against))


def _svm(matrix: sparse.csr_array, positive: Array, weights: Array, telling: Array) -> Array:
    scaled, factors = _emphasised(matrix, telling)
    svm = LinearSVC(C=_COST, tol=0.05, dual=True, random_state=0).fit(scaled, positive, sample_weight=weights)
    return np.append(svm.coef_[0] * factors, svm.intercept_)


def chat_margin(matrix: sparse.csr_array, positive: Array, weights: Array) -> Array:
    return _svm(matrix, positive, weights, np.abs(_bayes_ratios(matrix, positive, weights, 2)) + 0.1)


def review_margin(matrix: sparse.csr_array, positive: Array, weights: Array) -> Array:
    """An SVM with some naive Bayes averaged in. It weighs rare columns up itself, as `matrix` has no IDF."""
    rows = np.bincount(matrix.indices, minlength=matrix.shape[1])
    kept = np.flatnonzero(rows >= _FEWEST_REVIEWS)
    known = matrix[:, kept]
    ratios = _bayes_ratios(known, positive, weights, 0.7)
    rarity = (np.log(len(positive) / rows[kept]) + 1) ** 0.75
    rarity /= np.average(rarity, weights=rows[kept])
    fitted = _svm(known, positive, weights, 1.5 * rarity**2 * (np.abs(ratios) + 0.1) ** 1.2)
    fitted[:-1] += _BAYES_SHARE * ratios * (known @ fitted[:-1]).std() / (known @ ratios).std()
    margin = np.zeros(len(rows) + 1)
    margin[np.append(kept, -1)] = fitted
    return margin


def platt_svm(matrix: sparse.csr_array, targets: Array, fit_margin: Margin) -> Array:
    """The log-odds of the second of two classes, from a linear SVM.

    A row with weight in both classes is learned on both sides, which draws its probability to a half.
    """
    rows, side = targets.nonzero()
    matrix, positive, weights = matrix[rows], side == 1, targets[rows, side]
    held_out = np.zeros(len(rows))
    for seen, unseen in GroupKFold(_PLATT_FOLDS).split(rows, groups=rows):
        margin = fit_margin(matrix[seen], positive[seen], weights[seen])
        held_out[unseen] = matrix[unseen] @ margin[:-1] + margin[-1]
    platt = LogisticRegression().fit(held_out[:, None], positive, sample_weight=weights)
    calibrated = platt.coef_ * fit_margin(matrix, positive, weights)
    calibrated[:, -1] += platt.intercept_
    return np.asarray(calibrated)
