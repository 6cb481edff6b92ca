"""Training a bundle from someone's own chats, the bundled corpus, or both."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from maltu.models.relationship.bundle import Bundle
from maltu.training.relationship.dataset import Dataset
from maltu.training.relationship.fitting import fit
from maltu.training.relationship.scoring import LogOdds, Score, log_odds_of, score, session_guesses

# Own chats against the whole corpus: each chat adds this share of its weight, up to a limit that keeps it in play.
_WEIGHT_PER_CHAT = 0.15
_MOST_WEIGHT = 3.0


class Trained(NamedTuple):
    bundle: Bundle
    held_out: LogOdds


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
    return replace(own, sessions=weighted).joined(corpus)  # own messages keep their positions


def train(own: Dataset, corpus: Dataset | None, seed: int) -> Trained:
    dataset = _mixed(own, corpus)
    fitted = fit(dataset, seed)
    about = {"chats": dataset.sessions["chat"].nunique(), "sessions": len(dataset.sessions), "seed": seed}
    return Trained(fitted.bundle(about), fitted.held_out_log_odds)


def compare_with_default(trained: Trained, own: Dataset) -> Comparison | None:
    """Both models on one's own sessions, each partner held out in turn; None if no session has a relationship."""
    test = own.with_relationship()
    if test.sessions.empty:
        return None
    truth = test.sessions["relationship"].to_numpy()
    models = trained.held_out, partial(log_odds_of, Bundle.load())
    new, default = (score(truth, session_guesses(model, test)) for model in models)
    return Comparison(test.sessions["chat"].nunique(), len(truth), new, default)
