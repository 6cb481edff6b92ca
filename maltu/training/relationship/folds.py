"""Splitting sessions into folds."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def _dealt(classes: NDArray[Any], folds: int, seed: int) -> NDArray[Any]:
    """Shuffle, sort by class and deal like cards: stratified, and fine with a class that is rarer than the folds."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    numbers = np.empty(len(classes), int)
    numbers[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(classes)) % folds
    return numbers


def random_folds(sessions: pd.DataFrame, folds: int, seed: int) -> NDArray[Any]:
    """The paper's folds, which put one pair of people on both sides."""
    return _dealt(sessions["relationship"].to_numpy(), folds, seed)


def grouped_folds(sessions: pd.DataFrame, folds: int, seed: int) -> NDArray[Any]:
    """All chats with one partner share a fold. With fewer partners than folds, each is a fold."""
    classes = sessions.groupby("group")["relationship"].first()
    return _dealt(classes.to_numpy(), folds, seed)[classes.index.get_indexer(pd.Index(sessions["group"]))]
