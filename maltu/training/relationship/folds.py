"""Splitting sessions into folds."""

import numpy as np
import pandas as pd

from maltu.training.linear import Array


def _dealt(classes: Array, folds: int, seed: int) -> Array:
    """Shuffle, sort by class and deal like cards: stratified, and fine with a class that is rarer than the folds."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    numbers = np.empty(len(classes), int)
    numbers[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(classes)) % folds
    return numbers


def random_folds(sessions: pd.DataFrame, folds: int, seed: int) -> Array:
    """The paper's folds, which put one pair of people on both sides."""
    return _dealt(sessions["relationship"].to_numpy(), folds, seed)


def grouped_folds(sessions: pd.DataFrame, folds: int, seed: int) -> Array:
    """All chats with one partner share a fold. With fewer partners than folds, each is a fold."""
    classes = sessions.groupby("group")["relationship"].first()
    return _dealt(classes.to_numpy(), folds, seed)[classes.index.get_indexer(pd.Index(sessions["group"]))]
