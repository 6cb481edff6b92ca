"""Fitting an embedding of n-grams under several softmaxes, by AdaGrad with dropout."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from maltu.training.embedding import Embedding, drawn, kept, seen
from maltu.training.linear import Array

WIDTH = 96
_WORD_RATE, _MEANING_RATE, _RATE = 0.025, 0.03, 0.1
_WORD_DROPOUT, _HIDDEN_DROPOUT = 0.6, 0.25


class Batch(NamedTuple):
    """Each message has two rows: in the first half as the acts see it, and in the second as the other heads do."""

    words: sparse.csr_array
    meanings: Array
    allowed: Array  # for each message, the outputs that would be right


class Learner:
    def __init__(self, words: int, meanings: int, sizes: list[int], rng: np.random.Generator) -> None:
        self._rng, self._sizes = rng, sizes
        self.words = Embedding(drawn(rng, 0.005, words, WIDTH), _WORD_RATE, 1e-3)
        self.meanings, self.output = drawn(rng, 0.03, meanings, WIDTH), drawn(rng, 0.3, sum(sizes), WIDTH)
        self.bias = drawn(rng, 0, sum(sizes))
        self._dense = ((self.meanings, _MEANING_RATE), (self.output, _RATE), (self.bias, _RATE))
        self._squares = [np.full_like(weights, 1e-3) for weights, _ in self._dense]

    def _shares(self, odds: Array) -> Array:
        totals = np.add.reduceat(odds, np.cumsum(self._sizes) - self._sizes, axis=1)
        return np.asarray(odds / totals.repeat(self._sizes, axis=1))

    def step(self, batch: Batch) -> None:
        words = seen(self._rng, batch.words, _WORD_DROPOUT)
        gates = kept(self._rng, (len(batch.meanings), WIDTH), _HIDDEN_DROPOUT)
        views = np.split((self.words(words) + batch.meanings @ self.meanings) * gates, 2)
        outputs = np.split(self.output, self._sizes[:1])
        scores = np.hstack([view @ output.T for view, output in zip(views, outputs, strict=True)]) + self.bias
        shares = self._shares(np.exp(scores - scores.max(axis=1, keepdims=True)))

        # Where several labels would be right, they share the target as the model now shares its belief among them.
        errors = shares - self._shares((shares + 1e-12) * batch.allowed)
        parts = np.split(errors, self._sizes[:1], axis=1)
        hidden_errors = np.vstack([part @ output for part, output in zip(parts, outputs, strict=True)]) * gates
        self.words.learn(words, hidden_errors)
        of_output = np.vstack([part.T @ view for part, view in zip(parts, views, strict=True)])
        gradients = (batch.meanings.T @ hidden_errors, of_output, errors.sum(axis=0))
        for (weights, rate), squares, gradient in zip(self._dense, self._squares, gradients, strict=True):
            squares += np.square(gradient)
            weights -= rate * gradient / np.sqrt(squares)
