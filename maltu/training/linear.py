"""From hashed n-grams to matrices that scikit-learn fits, and from its coefficients to a `LinearModel`."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from maltu.features.grams import BUCKETS, Grams
from maltu.models.linear import LinearModel


def gram_matrix(messages: Sequence[Grams]) -> sparse.csr_array:
    """A row per message and a column per bucket, 1 where the bucket occurs."""
    offsets = np.cumsum([0, *map(len, messages)], dtype=np.int32)
    buckets = np.concatenate([np.empty(0, np.int32), *messages])
    return sparse.csr_array((np.ones(len(buckets), np.float32), buckets, offsets), shape=(len(messages), BUCKETS))


class Vocabulary:
    """The buckets that occur in at least `min_rows` rows, weighted as `LinearModel` weighs them when serving."""

    def __init__(self, min_rows: int = 2, *, use_idf: bool = True) -> None:
        self.min_rows = min_rows
        self.use_idf = use_idf

    def fit(self, counts: sparse.csr_array) -> Self:
        rows = np.bincount(counts.indices, minlength=BUCKETS)
        self.buckets_ = np.flatnonzero(rows >= self.min_rows).astype(np.int32)
        idf = np.log((1 + counts.shape[0]) / (1 + rows[self.buckets_])) + 1
        self.idf_ = (idf if self.use_idf else np.ones_like(idf)).astype(np.float32)
        return self

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        known = counts[:, self.buckets_]
        norms = np.sqrt(known @ self.idf_**2)
        known.data *= self.idf_[known.indices] / np.repeat(norms, np.diff(known.indptr))
        return known

    def model(self, coefficients: NDArray[Any], intercepts: NDArray[Any]) -> LinearModel:
        """`coefficients` has a row per output, as scikit-learn's `coef_` does."""
        table = np.column_stack([coefficients.T * self.idf_[:, None], self.idf_**2])
        return LinearModel(self.buckets_, table, intercepts.tolist())
