"""What someone's own chats add to a model's lexical scores.

It is fitted to the model's errors on those chats and to zero on the corpus, so it learns their habits and leaves the
rest alone. Its strength can then be chosen without fitting again.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import Ridge

from maltu.models.linear import LinearModel
from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import AGE, RELATIONSHIP, STRETCH
from maltu.training.linear import Array, Vocabulary
from maltu.training.relationship.dataset import UNKNOWN, Dataset, cut
from maltu.training.relationship.folds import grouped_folds
from maltu.training.relationship.lexical import TARGETS, in_several_chats, message_totals, span_scores
from maltu.training.relationship.scoring import log_odds_of

FOLDS = 5

_PENALTY = 2.5
_TOLERANCE = 0.03
_ANCHORS = 20_000  # messages of the corpus
_MOST_PER_PARTNER = 500  # a longer chat counts as this many messages


class Correction(NamedTuple):
    """Its last column of totals is zero, so adding it leaves a model's normalisation as it was."""

    model: LinearModel
    held_out: Array  # each own message's totals, from a fit that has not seen its partner

    def added_to(self, base: LinearModel, strengths: Array) -> LinearModel:
        """`strengths` has a factor for each column of totals."""
        if not strengths.any():
            return base
        buckets = np.union1d(base.buckets, self.model.buckets)
        table = np.zeros((len(buckets), len(strengths)), np.float32)
        table[np.searchsorted(buckets, base.buckets)] = base.table
        table[np.searchsorted(buckets, self.model.buckets)] += self.model.table * strengths
        return LinearModel(buckets, table, base.bias)


def _errors(base: Bundle, own: Dataset, stretches: pd.DataFrame) -> Array:
    """For each stretch and output, the label less the model's probability; zero where there is no label."""
    odds = span_scores(own, stretches, message_totals(base.lexical, own.grams), base.lexical.bias)
    odds[:, RELATIONSHIP] = log_odds_of(base, own, stretches)
    errors = np.zeros(odds.shape, np.float32)
    for name, part in TARGETS.items():
        known = stretches[name].to_numpy() != UNKNOWN
        errors[known, part] = np.eye(part.stop - part.start)[stretches[name][known]] - softmax(odds[:, part], 1)[known]
    return errors


def fit_correction(base: Bundle, own: Dataset, corpus: Dataset, seed: int) -> Correction | None:
    """None if no two partners share an n-gram."""
    stretches = cut(own.sessions.assign(fold=grouped_folds(own.sessions, FOLDS, seed)), STRETCH)
    messages = cut(stretches, 1)
    positions = messages["start"].to_numpy()
    counts = own.grams[positions]
    if not (allowed := in_several_chats(counts, messages["group"].to_numpy())).any():
        return None
    anchors = corpus.grams[np.random.default_rng(seed).permutation(len(corpus.counts))[:_ANCHORS]]
    rows = sparse.vstack([counts, anchors], format="csr")
    vocabulary = Vocabulary().fit(rows, allowed)
    matrix = vocabulary.transform(rows)
    targets = np.pad(_errors(base, own, stretches)[messages["whole"]], ((0, anchors.shape[0]), (0, 0)))
    outputs = np.flatnonzero(targets.any(axis=0))
    weights = np.minimum(1, _MOST_PER_PARTNER / messages.groupby("group")["group"].transform("size").to_numpy())

    def model(coefficients: Array) -> LinearModel:
        whole = vocabulary.model(coefficients, np.zeros(AGE.stop))
        whole.table[:, -1] = 0
        return whole

    fits, held_out = [], np.zeros((len(own.counts), AGE.stop + 1), np.float32)
    for fold in np.unique(messages["fold"]):
        held = (messages["fold"] == fold).to_numpy()
        ridge = Ridge(alpha=_PENALTY, fit_intercept=False, solver="sparse_cg", tol=_TOLERANCE)
        ridge.fit(matrix, targets[:, outputs], np.append(weights * ~held, np.ones(anchors.shape[0])))
        fits.append(coefficients := np.zeros((AGE.stop, matrix.shape[1]), np.float32))
        coefficients[outputs] = ridge.coef_
        held_out[positions[held]] = message_totals(model(coefficients), counts[held])
    return Correction(model(np.mean(fits, axis=0)), held_out)
