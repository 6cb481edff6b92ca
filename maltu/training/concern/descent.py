"""Fitting the network: AdaGrad for the n-grams, Adam for the rest.

scikit-learn's has no dropout, and updates every n-gram at each step.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax

from maltu.training.linear import Array

_HIDDEN_UNITS = 56
_WORD_RATE, _RATE = 0.02, 0.01
_MOMENTUM, _MEMORY, _WARM_STEPS = 0.9, 0.99, 30
_WORD_DROPOUT, _THEME_DROPOUT, _HIDDEN_DROPOUT = 0.75, 0.1, 0.3


class Batch(NamedTuple):
    words: sparse.csr_array
    themes: Array
    classes: Array
    offensive: Array


class Learner:
    """Its outputs are a softmax over the classes, and last a logistic one for offence."""

    def __init__(self, words: int, themes: int, classes: int, rng: np.random.Generator) -> None:
        def drawn(spread: float, *shape: int) -> Array:
            return rng.normal(0, spread, shape).astype(np.float32)

        self._rng = rng
        self.words, self._word_squares = drawn(0.003, words, _HIDDEN_UNITS), np.full(words, 0.01, np.float32)
        self.themes, self.hidden_bias = drawn(0.1, themes, _HIDDEN_UNITS), drawn(0, _HIDDEN_UNITS)
        self.output, self.output_bias = drawn(0.2, _HIDDEN_UNITS, classes + 1), drawn(0, classes + 1)
        self._dense = (self.themes, self.hidden_bias, self.output, self.output_bias)
        self._moments = [np.zeros((2, *weights.shape), np.float32) for weights in self._dense]
        self._steps = 0

    def _kept(self, shape: tuple[int, ...], dropout: float) -> Array:
        return (self._rng.random(shape, np.float32) > dropout) / np.float32(1 - dropout)

    def step(self, batch: Batch, progress: float) -> Array:
        """`progress` runs from 0 to 1 over the fit. Gives each row's error in the probability of the last class."""
        used, columns = np.unique(batch.words.indices, return_inverse=True)
        values = batch.words.data * self._kept(columns.shape, _WORD_DROPOUT)
        words = sparse.csr_array((values, columns, batch.words.indptr), (len(batch.classes), len(used)))
        themes = batch.themes * self._kept(batch.themes.shape, _THEME_DROPOUT)
        hidden = words @ self.words[used] + themes @ self.themes + self.hidden_bias
        gates = (hidden > 0) * self._kept(hidden.shape, _HIDDEN_DROPOUT)
        hidden *= gates
        scores = hidden @ self.output + self.output_bias

        errors = np.column_stack([softmax(scores[:, :-1], axis=1), expit(scores[:, -1]) - batch.offensive])
        errors[np.arange(len(errors)), batch.classes] -= 1
        hidden_errors = errors @ self.output.T * gates
        gradient = words.T @ hidden_errors
        self._word_squares[used] += np.square(gradient).mean(axis=1)
        self.words[used] -= _WORD_RATE * gradient / np.sqrt(self._word_squares[used, None])
        gradients = (themes.T @ hidden_errors, hidden_errors.sum(axis=0), hidden.T @ errors, errors.sum(axis=0))
        self._steps += 1
        schedule = min(1, self._steps / _WARM_STEPS, 2 * (1 - progress) + 0.02)
        rate = _RATE * schedule * (1 - _MEMORY**self._steps) ** 0.5
        for weights, (mean, square), gradient in zip(self._dense, self._moments, gradients, strict=True):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (np.square(gradient) - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-6)
        missed: Array = np.abs(errors[:, -2])
        return missed
