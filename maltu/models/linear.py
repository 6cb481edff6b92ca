"""Linear scores over hashed n-grams, the common form of Maltu's lexical models."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import BUCKETS, Grams

_LARGE = 5_000_000  # weights; a larger table stays in half precision, which is slower to add up

Arrays = Mapping[str, NDArray[Any]]


class LinearModel:
    """A linear model on length-normalised TF-IDF vectors.

    `table` has a row per known bucket: its weight times its IDF for each output, and last its squared IDF.
    The totals of several messages add up, so a session is scored without going back over it.
    """

    def __init__(self, buckets: Grams, table: NDArray[np.floating[Any]], bias: Sequence[float]) -> None:
        self.buckets = buckets
        self.bias = [float(value) for value in bias]
        # Row 0 stays empty, for unknown buckets. Rounding first makes a model score the same once saved.
        self._table = np.zeros(
            (len(buckets) + 1, len(self.bias) + 1), np.float16 if table.size > _LARGE else np.float32
        )
        self._table[1:] = table.astype(np.float16, copy=False)
        self._rows = np.zeros(BUCKETS, np.int32)
        self._rows[buckets] = np.arange(1, len(buckets) + 1)

    @property
    def table(self) -> NDArray[np.float32]:
        return self._table[1:].astype(np.float32, copy=False)

    def sums(self, grams: Grams) -> NDArray[np.float32]:
        sums: NDArray[np.float32] = np.add.reduce(self._table.take(self._rows.take(grams), axis=0), dtype=np.float32)
        return sums

    def totals(self, grams: Grams) -> list[float]:
        totals: list[float] = self.sums(grams).tolist()
        return totals

    def scores(self, totals: Sequence[float]) -> list[float]:
        """One score per output; the bias alone when no n-gram was known."""
        norm = math.sqrt(totals[-1]) or 1.0
        return [total / norm + bias for total, bias in zip(totals, self.bias, strict=False)]

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {
            f"{name}.bucket_steps": np.diff(self.buckets, prepend=0).astype(np.int32),  # small numbers zip well
            f"{name}.table": self.table.astype(np.float16),
            f"{name}.bias": np.array(self.bias),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        buckets = np.cumsum(arrays[f"{name}.bucket_steps"], dtype=np.int32)
        return cls(buckets, arrays[f"{name}.table"], arrays[f"{name}.bias"].tolist())


def softmax(scores: Sequence[float]) -> list[float]:
    highest = max(scores)
    weights = [math.exp(score - highest) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]
