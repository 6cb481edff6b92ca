"""From hashed n-grams to matrices that scikit-learn fits, and from its coefficients to a `LinearModel`."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from maltu.features.grams import BUCKETS, Grams
from maltu.models.linear import LinearModel
from maltu.training.word_vectors import word_vectors

Array = NDArray[Any]


def gram_matrix(messages: Sequence[Grams]) -> sparse.csr_array:
    """A row per message and a column per bucket, 1 where the bucket occurs."""
    offsets = np.cumsum([0, *map(len, messages)], dtype=np.int32)
    buckets = np.concatenate([np.empty(0, np.int32), *messages])
    return sparse.csr_array((np.ones(len(buckets), np.float32), buckets, offsets), shape=(len(messages), BUCKETS))


class Vocabulary:
    """The buckets that occur in at least `min_rows` rows, weighted as `LinearModel` weighs them when serving.

    With `embedding` above 0, a row also gets the sum of its words' pretrained vectors, scaled by that much.
    `emphasis` scales some buckets up, so that the learner's penalty holds them back less.
    """

    def __init__(
        self,
        min_rows: int = 2,
        *,
        use_idf: bool = True,
        embedding: float = 0.0,
        emphasis: Mapping[int, float] | None = None,
    ) -> None:
        self.min_rows = min_rows
        self.use_idf = use_idf
        self.embedding = embedding
        self.emphasis = emphasis or {}

    def fit(self, counts: sparse.csr_array, allowed: NDArray[np.bool_] | bool = True) -> Self:
        """Of the buckets that `allowed` leaves out, nothing is learned, not even how often they occur."""
        rows = np.bincount(counts.indices, minlength=BUCKETS)
        learned = (rows >= self.min_rows) & allowed
        known = learned.copy()
        if self.embedding:
            known[word_vectors().buckets] = True
        self.buckets_ = np.flatnonzero(known).astype(np.int32)
        self.learned_ = np.flatnonzero(learned[self.buckets_])
        self.embedded_ = np.searchsorted(self.buckets_, word_vectors().buckets) if self.embedding else None
        idf = np.log((1 + counts.shape[0]) / (1 + np.maximum(rows * learned, self.min_rows)[self.buckets_])) + 1
        self.idf_ = (idf if self.use_idf else np.ones_like(idf)).astype(np.float32)
        factors = np.ones(BUCKETS, np.float32)
        factors[list(self.emphasis)] = list(self.emphasis.values())
        self.scales_ = self.idf_ * factors[self.buckets_]
        return self

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        known = counts[:, self.buckets_]
        norms = np.sqrt(known @ self.idf_**2)
        known.data *= self.scales_[known.indices] / np.repeat(norms, np.diff(known.indptr))
        if self.embedded_ is None:
            return known
        meaning = known[:, self.embedded_] @ word_vectors().vectors * self.embedding
        return sparse.hstack([known[:, self.learned_], sparse.csr_array(meaning)], format="csr")

    def weights(self, coefficients: Array) -> NDArray[np.float32]:
        """A row per bucket. `coefficients` has a row per output, as scikit-learn's `coef_` does."""
        weights = np.zeros((len(self.buckets_), len(coefficients)), np.float32)
        weights[self.learned_] = coefficients.T[: len(self.learned_)]
        if self.embedded_ is not None:
            weights[self.embedded_] += word_vectors().vectors @ coefficients.T[len(self.learned_) :] * self.embedding
        return np.asarray(weights * self.scales_[:, None], np.float32)

    def model(self, coefficients: Array, intercepts: Array) -> LinearModel:
        table = np.column_stack([self.weights(coefficients), self.idf_**2])
        return LinearModel(self.buckets_, table, intercepts.tolist())
