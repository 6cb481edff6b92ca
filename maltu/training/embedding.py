"""The first layer of the concern and frame networks: a vector for each n-gram, fitted by AdaGrad with dropout."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from maltu.training.linear import Array


def drawn(rng: np.random.Generator, spread: float, *shape: int) -> Array:
    return rng.normal(0, spread, shape).astype(np.float32)


def kept(rng: np.random.Generator, shape: tuple[int, ...], dropout: float) -> Array:
    """A dropout mask, scaled so that the expected sum stays the same."""
    return (rng.random(shape, np.float32) > dropout) / np.float32(1 - dropout)


def weighed(counts: sparse.csr_array, idf: Array, norm_floor: float) -> sparse.csr_array:
    """Turns the counts, in place, into TF-IDF rows with `norm_floor` added to their squared length."""
    counts.data *= idf[counts.indices] / np.repeat(np.sqrt(counts @ idf**2 + norm_floor), np.diff(counts.indptr))
    return counts


class Seen(NamedTuple):
    """A batch cut down to the n-grams that it has, so that a step touches no others."""

    words: sparse.csr_array
    used: Array


def seen(rng: np.random.Generator, words: sparse.csr_array, dropout: float) -> Seen:
    used, columns = np.unique(words.indices, return_inverse=True)
    values = words.data * kept(rng, columns.shape, dropout)
    return Seen(sparse.csr_array((values, columns, words.indptr), (words.shape[0], len(used))), used)


class Embedding:
    def __init__(self, vectors: Array, rate: float, first_square: float) -> None:
        self.vectors, self._rate = vectors, rate
        self._squares = np.full(len(vectors), first_square, np.float32)

    def __call__(self, batch: Seen) -> Array:
        return np.asarray(batch.words @ self.vectors[batch.used])

    def learn(self, batch: Seen, errors: Array) -> None:
        gradient = batch.words.T @ errors
        self._squares[batch.used] += np.square(gradient).mean(axis=1)
        self.vectors[batch.used] -= self._rate * gradient / np.sqrt(self._squares[batch.used, None])
