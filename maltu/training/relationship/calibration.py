"""Turning held-out scores into probabilities that mean what they say."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from maltu.training.linear import Array

_LEAST_SCALE = 0.02  # scores that predict nothing still break the tie between the classes


def fit_scales(parts: list[Array], truth: Array, weights: Array, base: Array | float = 0.0) -> list[float]:
    """The positive factor for each of `parts` under which `base` plus their sum best predicts `truth`."""
    stacked = np.stack(parts).astype(np.float64)
    shares = weights / weights.sum()
    rows = np.arange(len(truth))

    def loss(scales: Array) -> tuple[float, Array]:
        logs = log_softmax(np.tensordot(scales, stacked, 1) + base, axis=1)
        errors = np.exp(logs)
        errors[rows, truth] -= 1
        # The slight penalty keeps the factors finite when the scores separate the classes perfectly.
        value = -shares @ logs[rows, truth] + 1e-3 * scales @ scales
        return value, np.tensordot(stacked, errors * shares[:, None]) + 2e-3 * scales

    scales: list[float] = minimize(
        loss, np.ones(len(parts)), jac=True, bounds=[(_LEAST_SCALE, None)] * len(parts)
    ).x.tolist()
    return scales
