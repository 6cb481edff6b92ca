"""Training a bundle from someone's own chats, the bundled corpus, or both."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import AGE, RELATIONSHIP
from maltu.people import RELATIONSHIPS
from maltu.training.linear import Array
from maltu.training.relationship.correction import FOLDS, Correction, fit_correction
from maltu.training.relationship.dataset import UNKNOWN, Dataset, cut
from maltu.training.relationship.fitting import fit
from maltu.training.relationship.lexical import TARGETS, message_totals, span_scores
from maltu.training.relationship.scoring import LogOdds, log_odds_of, session_guesses

LEAST_GAIN = 0.02  # in accuracy on held-out partners; less is noise

_STRENGTHS = (0.0, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
_MOST_FORGOTTEN = 0.02  # of a class's recall on single messages of the corpus
_PROBES = 5000
# In a fit from scratch, each own chat adds this share of the corpus's weight, up to a limit that keeps it in play.
_WEIGHT_PER_CHAT = 0.15
_MOST_WEIGHT = 3.0


class Trained(NamedTuple):
    bundle: Bundle
    held_out: LogOdds


def _by_partner(sessions: pd.DataFrame, right: Array) -> float:
    """Accuracy with each partner counting once, so that one long chat does not decide."""
    return float(pd.Series(right).groupby(sessions["group"].to_numpy()).mean().mean())


def _right(log_odds: LogOdds, labelled: Dataset) -> Array:
    return np.asarray(session_guesses(log_odds, labelled) == labelled.sessions["relationship"].to_numpy())


def _accuracy(log_odds: LogOdds, own: Dataset) -> float:
    labelled = own.with_relationship()
    return _by_partner(labelled.sessions, _right(log_odds, labelled))


def _chosen(strengths: list[float], accuracy: Callable[[float], float]) -> float:
    """Zero unless another is clearly better. Then the middle of the good ones, as the weakest is only just enough."""
    scores = list(map(accuracy, strengths))
    good = [strength for strength, score in zip(strengths, scores, strict=True) if score > max(scores) - LEAST_GAIN]
    return good[len(good) // 2] if good[0] else 0.0


def _harmless(base: Bundle, correction: Correction, corpus: Dataset, absent: list[int], seed: int) -> Iterator[float]:
    """The strengths that keep what the model knew: of each absent class, and of all classes on average."""
    probes = cut(corpus.with_relationship().sessions, 1)
    probes = probes.sample(min(_PROBES, len(probes)), random_state=seed)
    totals, added = (message_totals(model, corpus.grams) for model in (base.lexical, correction.model))
    added[:, RELATIONSHIP.stop :] = 0

    def recalls(strength: float) -> Array:
        guesses = log_odds_of(base, corpus, probes, totals + strength * added).argmax(axis=1)
        truth = probes["relationship"].to_numpy()
        return np.asarray(np.bincount(truth, guesses == truth) / np.bincount(truth))

    before = recalls(0)
    for strength in _STRENGTHS:
        lost = before - recalls(strength)
        if max([lost.mean(), *lost[absent]]) > _MOST_FORGOTTEN:
            return
        yield strength


def _corrected(own: Dataset, corpus: Dataset, seed: int) -> Trained:
    """The default model, with as much of a correction as helps on held-out partners. That may be none."""
    base = Bundle.load()
    if not (correction := fit_correction(base, own, corpus, seed)):
        return Trained(base, partial(log_odds_of, base))
    totals, strengths = message_totals(base.lexical, own.grams), np.zeros(AGE.stop + 1, np.float32)

    def held_out() -> LogOdds:
        return partial(log_odds_of, base, totals=totals + strengths * correction.held_out)

    def accuracy(name: str, strength: float) -> float:
        strengths[TARGETS[name]] = strength
        if name == "relationship":
            return _accuracy(held_out(), own)
        known = own.sessions[own.sessions[name] != UNKNOWN]
        scores = span_scores(own, known, totals + strengths * correction.held_out, base.lexical.bias)
        return _by_partner(known, scores[:, TARGETS[name]].argmax(axis=1) == known[name].to_numpy())

    absent = sorted(set(range(len(RELATIONSHIPS))) - set(own.sessions["relationship"]))
    for name in "gender", "age", "relationship":  # in this order, as the forest reads the profile
        if (own.sessions[name] != UNKNOWN).any():
            tried = _harmless(base, correction, corpus, absent, seed) if name == "relationship" else _STRENGTHS
            strengths[TARGETS[name]] = _chosen(list(tried), partial(accuracy, name))
    about = {**base.about, "own_chats": own.sessions["chat"].nunique(), "strength": float(strengths[0]), "seed": seed}
    lexical = correction.added_to(base.lexical, strengths)
    return Trained(Bundle(lexical, base.forest, base.calibration, base.lifts, about, base.columns), held_out())


def _from_scratch(dataset: Dataset, seed: int) -> Trained:
    fitted = fit(dataset, seed)
    about = {"chats": dataset.sessions["chat"].nunique(), "sessions": len(dataset.sessions), "seed": seed}
    return Trained(fitted.bundle(about), fitted.held_out_log_odds)


def train(own: Dataset, corpus: Dataset | None, seed: int) -> Trained:
    if corpus is None:
        return _from_scratch(own, seed)
    corrected = _corrected(own, corpus, seed)
    # With fewer partners in a class, a new forest learns those people and forgets the class.
    partners = own.with_relationship().sessions.groupby("relationship")["group"].nunique()
    if len(partners) < len(RELATIONSHIPS) or partners.min() < FOLDS:
        return corrected
    share = min(_MOST_WEIGHT, _WEIGHT_PER_CHAT * own.sessions["chat"].nunique())
    weighted = own.sessions.assign(weight=share * len(corpus.sessions) / len(own.sessions))
    refitted = _from_scratch(replace(own, sessions=weighted).joined(corpus), seed)  # own messages keep their positions
    return refitted if _accuracy(refitted.held_out, own) > _accuracy(corrected.held_out, own) else corrected


class Comparison(NamedTuple):
    """Accuracy on one's own sessions, with each partner held out and counting once."""

    new: float
    default: float
    chats: pd.DataFrame  # by the chat's number: its relationship, sessions, and both accuracies


def compare_with_default(trained: Trained, own: Dataset) -> Comparison | None:
    """None if no session has a relationship."""
    labelled = own.with_relationship()
    if labelled.sessions.empty:
        return None
    new, default = (_right(model, labelled) for model in (trained.held_out, partial(log_odds_of, Bundle.load())))
    sessions = labelled.sessions.assign(new=new, default=default)
    chats = sessions.groupby("chat").agg(
        relationship=("relationship", lambda numbers: "/".join(RELATIONSHIPS[n] for n in numbers.unique())),
        sessions=("new", "size"),
        default=("default", "mean"),
        new=("new", "mean"),
    )
    return Comparison(_by_partner(sessions, new), _by_partner(sessions, default), chats)
