"""Fitting the network: AdaGrad for the n-grams, Adam for the rest.

scikit-learn's has no dropout, and updates every n-gram at each step.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax

from maltu.training.embedding import Embedding, drawn, kept, seen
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
        self._rng = rng
        self.words = Embedding(drawn(rng, 0.003, words, _HIDDEN_UNITS), _WORD_RATE, 0.01)
        self.themes, self.hidden_bias = drawn(rng, 0.1, themes, _HIDDEN_UNITS), drawn(rng, 0, _HIDDEN_UNITS)
        self.output, self.output_bias = drawn(rng, 0.2, _HIDDEN_UNITS, classes + 1), drawn(rng, 0, classes + 1)
        self._dense = (self.themes, self.hidden_bias, self.output, self.output_bias)
        self._moments = [np.zeros((2, *weights.shape), np.float32) for weights in self._dense]
        self._steps = 0

    def step(self, batch: Batch, progress: float) -> Array:
        """`progress` runs from 0 to 1 over the fit. Gives each row's error in the probability of the last class."""
        words = seen(self._rng, batch.words, _WORD_DROPOUT)
        themes = batch.themes * kept(self._rng, batch.themes.shape, _THEME_DROPOUT)
        hidden = self.words(words) + themes @ self.themes + self.hidden_bias
        gates = (hidden > 0) * kept(self._rng, hidden.shape, _HIDDEN_DROPOUT)
        hidden *= gates
        scores = hidden @ self.output + self.output_bias

        errors = np.column_stack([softmax(scores[:, :-1], axis=1), expit(scores[:, -1]) - batch.offensive])
        errors[np.arange(len(errors)), batch.classes] -= 1
        hidden_errors = errors @ self.output.T * gates
        self.words.learn(words, hidden_errors)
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
