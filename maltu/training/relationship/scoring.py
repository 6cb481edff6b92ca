"""What a relationship model says about labelled sessions, and how often it is right."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import COLUMNS, LEXICAL, STRETCH, carried_odds, stated
from maltu.people import RELATIONSHIPS
from maltu.training.linear import Array
from maltu.training.relationship.dataset import Dataset, cut
from maltu.training.relationship.fitting import evidence, prefixes
from maltu.training.relationship.lexical import message_totals

LogOdds = Callable[[Dataset, pd.DataFrame], Array]


class Score(NamedTuple):
    accuracy: float
    macro_f1: float


def score(truth: Array, guesses: Array) -> Score:
    macro_f1 = f1_score(truth, guesses, labels=np.unique(truth), average="macro", zero_division=0)
    return Score(float(np.mean(truth == guesses)), float(macro_f1))


def log_odds_of(bundle: Bundle, dataset: Dataset, spans: pd.DataFrame, totals: Array | None = None) -> Array:
    """`totals` stand in for those of the bundle's lexical model."""
    totals = message_totals(bundle.lexical, dataset.grams) if totals is None else totals
    rows = evidence(dataset, spans, totals, bundle.lexical.bias)
    first = COLUMNS.index(LEXICAL[0])
    voted = zip(rows.tolist(), bundle.votes_of_many(rows), strict=True)
    return np.array([bundle.log_odds(row, row[first:], votes) for row, votes in voted])


def _carried(stretches: pd.DataFrame, odds: Array, follows: str) -> Array:
    """What each stretch inherits from the earlier ones with the same value in the column `follows`."""
    carried = np.zeros_like(odds)
    keys, times = stretches[follows].tolist(), stretches["time"].tolist()
    for row in range(1, len(odds)):
        if keys[row] == keys[row - 1]:
            idle = max(0.0, times[row] - times[row - 1])
            carried[row] = carried_odds((carried[row - 1] + odds[row - 1]).tolist(), idle)
    return carried


def session_guesses(log_odds: LogOdds, dataset: Dataset) -> Array:
    """The class at the end of each session, with that session seen alone."""
    stretches = cut(dataset.sessions, STRETCH)
    odds = log_odds(dataset, stretches)
    odds += _carried(stretches, odds, "whole")
    return np.asarray(odds[~stretches["whole"].duplicated(keep="last")].argmax(axis=1))


def as_served(log_odds: LogOdds, dataset: Dataset) -> pd.DataFrame:
    """A row per message: the probabilities that the bot would hold after it, and how many it has `seen`."""
    stretches = cut(dataset.sessions, STRETCH)
    spans = prefixes(stretches)
    odds = log_odds(dataset, spans)
    carried = _carried(stretches, odds[~spans["whole"].duplicated(keep="last")], "speaker")
    table = pd.DataFrame(map(stated, (odds + carried[spans["whole"]]).tolist()), columns=RELATIONSHIPS)
    return table.assign(
        relationship=spans["relationship"], speaker=spans["speaker"], seen=spans.groupby("speaker").cumcount() + 1
    )
