"""Training a bundle from someone's own chats, the bundled corpus, or both."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maltu.models.bundle import Bundle
from maltu.training.dataset import Dataset
from maltu.training.fitting import can_fit, fit
from maltu.training.folds import grouped_folds
from maltu.training.scoring import Score, log_odds_of, score, session_guesses

# Own chats against the whole corpus: each chat adds this share of its weight, up to a limit that keeps it in play.
_WEIGHT_PER_CHAT = 0.15
_MOST_WEIGHT = 3.0
_HELD_OUT_PARTS = 5


class Comparison(NamedTuple):
    chats: int
    sessions: int
    new: Score
    default: Score


def _mixed(own: Dataset, corpus: Dataset | None) -> Dataset:
    if corpus is None:
        return own
    share = min(_MOST_WEIGHT, _WEIGHT_PER_CHAT * own.sessions["chat"].nunique())
    weighted = own.sessions.assign(weight=share * len(corpus.sessions) / len(own.sessions))
    return corpus.joined(replace(own, sessions=weighted))


def train(own: Dataset, corpus: Dataset | None, seed: int) -> Bundle:
    dataset = _mixed(own, corpus)
    about = {"chats": dataset.sessions["chat"].nunique(), "sessions": len(dataset.sessions), "seed": seed}
    return fit(dataset, seed).bundle(about)


def compare_with_default(own: Dataset, corpus: Dataset | None, seed: int) -> Comparison | None:
    """Train again without a fifth of the partners and score both models on them; None with too few to spare."""
    held = grouped_folds(own.sessions, _HELD_OUT_PARTS, seed) == 0
    rest, test = own.only(np.flatnonzero(~held)), own.only(np.flatnonzero(held)).with_relationship()
    if held.all() or test.sessions.empty or not can_fit(mixed := _mixed(rest, corpus)):
        return None
    truth = test.sessions["relationship"].to_numpy()
    models = fit(mixed, seed).log_odds, log_odds_of(Bundle.load())
    new, default = (score(truth, session_guesses(model, test)) for model in models)
    return Comparison(test.sessions["chat"].nunique(), len(truth), new, default)
