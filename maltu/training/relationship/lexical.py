"""The lexical model: relationship, gender and age scores from hashed n-grams."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import Ridge

from maltu.features.grams import BUCKETS
from maltu.features.message import CUE_BUCKETS
from maltu.models.linear import LinearModel
from maltu.models.relationship.evidence import AGE, GENDER, RELATIONSHIP
from maltu.training.linear import Array, Vocabulary
from maltu.training.relationship.calibration import fit_scales
from maltu.training.relationship.dataset import UNKNOWN, Dataset, cut

TARGETS = {"relationship": RELATIONSHIP, "gender": GENDER, "age": AGE}
_RIDGE_PENALTY = 2.5
_TOLERANCE = 0.1  # a closer fit takes twice as long and scores the same
# The cues were chosen by meaning, so they carry over to other people's chats better than n-grams do.
_CUE_EMPHASIS = dict.fromkeys(CUE_BUCKETS.values(), 2.5)


class Lexical(NamedTuple):
    model: LinearModel
    held_out: Array  # each message's totals, from a fit that has not seen its group


def balanced_weights(spans: pd.DataFrame) -> Array:
    """Each span's weight, scaled so that within a language every relationship has the same total; the mean is 1."""
    language = spans.groupby("english")
    fair_share = language["weight"].transform("sum") / language["relationship"].transform("nunique")
    weights = spans["weight"] * fair_share / spans.groupby(["english", "relationship"])["weight"].transform("sum")
    return np.asarray(weights / weights.mean())


def message_totals(model: LinearModel, grams: sparse.csr_array) -> Array:
    """`LinearModel.totals` for every row."""
    return np.asarray(grams[:, model.buckets] @ model.table)


def span_scores(dataset: Dataset, spans: pd.DataFrame, totals: Array, bias: list[float] | float = 0.0) -> Array:
    """`LinearModel.scores` for every span, from its messages' totals."""
    sums = dataset.selector(spans) @ totals
    return np.asarray(sums[:, :-1] / np.sqrt(np.where(sums[:, -1:] > 0, sums[:, -1:], 1)) + bias)


def in_several_chats(counts: sparse.csr_array, chats: Array) -> NDArray[np.bool_]:
    """A name or a number that only one chat knows must not shape the model."""
    membership = sparse.csr_array((np.ones(len(chats), np.float32), (chats, np.arange(len(chats)))))
    return np.asarray(np.bincount((membership @ counts).indices, minlength=BUCKETS) > 1)


def _coefficients(matrix: sparse.csr_array, spans: pd.DataFrame, train: Array) -> Array:
    """Ridge regression on centred one-hot labels: unlike a classifier, it takes a missing class in its stride."""
    coefficients = np.zeros((AGE.stop, matrix.shape[1]), np.float32)
    for name, part in TARGETS.items():
        if (known := train & (spans[name].to_numpy() != UNKNOWN)).any():
            weights = balanced_weights(spans[known]).astype(np.float32)
            one_hot = np.eye(part.stop - part.start, dtype=np.float32)[spans[name][known]]
            ridge = Ridge(alpha=_RIDGE_PENALTY, fit_intercept=False, solver="sparse_cg", tol=_TOLERANCE, copy_X=False)
            ridge.fit(matrix[known], one_hot - np.average(one_hot, axis=0, weights=weights), sample_weight=weights)
            coefficients[part] = ridge.coef_
    return coefficients


def _calibration(spans: pd.DataFrame, scores: Array) -> tuple[Array, Array]:
    """A scale and a bias per output that turn the scores into log-odds."""
    scales, bias = np.zeros(AGE.stop), np.zeros(AGE.stop)
    weights = balanced_weights(spans)
    for name, part in TARGETS.items():
        known = spans[name].to_numpy() != UNKNOWN
        if known.any():
            truth = spans[name].to_numpy()[known]
            if name == "age":  # the other two start even
                seen = np.bincount(truth, minlength=part.stop - part.start) + 10.0
                bias[part] = np.log(seen / seen.sum())
            scales[part] = fit_scales([10 * scores[known, part]], truth, weights[known], bias[part])[0] * 10
    return scales, bias


def fit_lexical(dataset: Dataset, stretches: pd.DataFrame) -> Lexical:
    """Fit once per value of the `fold` column without that fold's rows; the model is the mean of those fits.

    Each message is a row. Given whole stretches, the fit leans on one telling word in each and learns little of the
    style, which is what carries over to real people.
    """
    messages = cut(stretches, 1)
    positions = messages["start"].to_numpy()
    counts = dataset.grams[positions]
    allowed = in_several_chats(counts, messages["chat"].to_numpy())
    vocabulary = Vocabulary(emphasis=_CUE_EMPHASIS).fit(counts, allowed)
    matrix = vocabulary.transform(counts)
    folds = [(messages["fold"] == fold).to_numpy() for fold in np.unique(messages["fold"])]
    fits = Parallel(n_jobs=-1, prefer="threads")(delayed(_coefficients)(matrix, messages, ~held) for held in folds)

    totals = np.zeros((len(dataset.counts), AGE.stop + 1), np.float32)
    for held, coefficients in zip(folds, fits, strict=True):
        totals[positions[held]] = message_totals(vocabulary.model(coefficients, np.zeros(AGE.stop)), counts[held])
    scales, bias = _calibration(stretches, span_scores(dataset, stretches, totals))
    totals[:, :-1] *= scales
    return Lexical(vocabulary.model(np.mean(fits, axis=0) * scales[:, None], bias), totals)
