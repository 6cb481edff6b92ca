"""Fitting Maltu's relationship model: lexical scores, a forest stacked on them, and a calibration."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from maltu.errors import MaltuError
from maltu.features.context import CONTEXT
from maltu.features.cues import CUES
from maltu.files import data_file, read_table
from maltu.models.linear import LinearModel
from maltu.models.relationship.bundle import MOST_PRIORS, VOTE_FLOOR, Bundle, Calibration
from maltu.models.relationship.evidence import COLUMNS, LEXICAL, RELATIONSHIP, STRETCH, evidence_row, substance
from maltu.people import RELATIONSHIPS, Relationship
from maltu.training.linear import Array
from maltu.training.relationship.calibration import fit_scales
from maltu.training.relationship.dataset import UNKNOWN, Dataset, cut
from maltu.training.relationship.folds import grouped_folds
from maltu.training.relationship.lexical import Lexical, balanced_weights, fit_lexical, message_totals, span_scores

PRIORS = data_file(__file__, "priors.tsv")

_INNER_FOLDS = 5
_TREES = 80
_ROWS_PER_TREE = 6000
_LEAVES = 150
# What differs more between writers than between relationships; and people cast a bot whatever its persona's gender.
_MANNER = ("words", "morphemes", "mild_symbols", "tough_symbols", "homogeneity", *CONTEXT)
_BORROWED_MANNER = 0.6  # the share of rows that get these from another row
# Beside the forest's log-votes. Fitted on held-out partners it comes out near 1, which is too much for unfamiliar text.
_LEXICAL_SHARE = 0.3
_ABSENT = -6.0  # the offset of a class that the training data lacks
_RARE = 0.002  # of messages; keeps a cue that was seen twice from looking decisive
_LEXICAL_COLUMNS = [COLUMNS.index(name) for name in LEXICAL]


def prefixes(stretches: pd.DataFrame) -> pd.DataFrame:
    """Every stretch after each of its messages, as the bot meets it."""
    pieces = cut(stretches, 1)
    return pieces.assign(start=stretches["start"].to_numpy()[pieces["whole"]])


def evidence(dataset: Dataset, spans: pd.DataFrame, totals: Array, bias: list[float]) -> Array:
    """The forest's row for each span."""
    columns = (
        dataset.means(spans),
        dataset.context[spans["end"] - 1],
        span_scores(dataset, spans, totals, bias),
    )
    lengths = (spans["end"] - spans["start"]).tolist()
    rows = map(
        evidence_row, *(map(np.ndarray.tolist, part) for part in columns), spans["partner_male"].tolist(), lengths
    )
    return np.fromiter(rows, (np.float32, len(COLUMNS)), len(spans))


def _log_votes(forest: RandomForestClassifier, rows: Array) -> Array:
    return np.asarray(np.log(forest.predict_proba(rows) + VOTE_FLOOR))


def _weighted(rows: Array, log_votes: Array) -> list[Array]:
    weights = np.array(list(map(substance, rows)))[:, None]
    return [weights * log_votes, weights * rows[:, _LEXICAL_COLUMNS]]


def _calibrated(calibration: Calibration, rows: Array, log_votes: Array) -> Array:
    odds = np.tensordot([calibration.forest, calibration.lexical], _weighted(rows, log_votes), 1) + calibration.offsets
    for cue, name, prior in calibration.priors:
        odds[:, RELATIONSHIPS.index(name)] += prior * np.minimum(rows[:, COLUMNS.index(cue)] * rows[:, -1], MOST_PRIORS)
    return np.asarray(odds)


def _calibration(rows: Array, log_votes: Array, truth: Array, weights: Array) -> Calibration:
    offsets = [0.0 if number in truth else _ABSENT for number in range(len(RELATIONSHIPS))]
    votes, scores = _weighted(rows, log_votes)
    (scale,) = fit_scales([votes + _LEXICAL_SHARE * scores], truth, weights, np.array(offsets))
    priors = []
    for cue, name, odds in read_table(PRIORS):
        if cue == "always":
            offsets[RELATIONSHIPS.index(name)] += float(odds)
        else:
            priors.append((cue, cast(Relationship, name), float(odds)))
    return Calibration(scale, scale * _LEXICAL_SHARE, offsets, priors)


@dataclass(frozen=True)
class Fitted:
    lexical: LinearModel
    forest: RandomForestClassifier
    calibration: Calibration
    lifts: dict[str, list[float]]
    held_out: Array  # the log-odds after each training message, from the parts that were fitted without its group
    hidden: list[int]  # columns that the model may not see

    def log_odds(self, dataset: Dataset, spans: pd.DataFrame) -> Array:
        """`Bundle.log_odds` for every span."""
        rows = evidence(dataset, spans, message_totals(self.lexical, dataset.grams), self.lexical.bias)
        rows[:, self.hidden] = 0
        return _calibrated(self.calibration, rows, _log_votes(self.forest, rows))

    def held_out_log_odds(self, _: Dataset, spans: pd.DataFrame) -> Array:
        """`log_odds` for spans of the training data, cross-validated."""
        return np.asarray(self.held_out[spans["end"] - 1])

    def bundle(self, about: dict[str, Any]) -> Bundle:
        from skl2onnx import to_onnx
        from skl2onnx.common.data_types import FloatTensorType

        graph = to_onnx(
            self.forest,
            initial_types=[("row", FloatTensorType([None, len(COLUMNS)]))],
            name="forest",
            options={"zipmap": False},
            target_opset={"": 17, "ai.onnx.ml": 3},
        )
        # The converter lists these in an order that changes from run to run.
        graph.opset_import.sort(key=lambda opset: opset.domain)
        return Bundle(self.lexical, graph.SerializeToString(), self.calibration, self.lifts, about)


def _forest(rows: Array, truth: Array, weights: Array, trees: int, seed: int) -> RandomForestClassifier:
    forest = RandomForestClassifier(
        trees,
        max_features=0.2,
        max_leaf_nodes=_LEAVES,
        min_samples_leaf=5,
        max_samples=min(len(rows), _ROWS_PER_TREE),
        n_jobs=-1,
        random_state=seed,
    )
    # One weightless row per class, so that every forest votes on all five.
    classes = np.arange(len(RELATIONSHIPS))
    padding = np.zeros((len(classes), rows.shape[1]), np.float32)
    forest.fit(np.vstack([rows, padding]), np.append(truth, classes), np.append(weights, 0 * classes))
    return forest.set_params(n_jobs=1)  # threads would add the votes up in a varying order


def _blurred(rows: Array, dataset: Dataset, spans: pd.DataFrame, totals: Array, seed: int) -> Array:
    """`rows` with other messages' wording, length, punctuation and time mixed in, as these mislead most in real talk.

    A forest that grows on them learns to weigh the speech level and the forms of address too.
    """
    random, blurred = np.random.default_rng(seed), rows.copy()
    others = random.permutation(totals)
    mixed = totals[:, :-1] + others[:, :-1] * np.sqrt(totals[:, -1:] / (others[:, -1:] + 1))
    mixed = np.hstack([mixed / np.sqrt(2), totals[:, -1:]])
    blurred[:, _LEXICAL_COLUMNS] = span_scores(dataset, spans, mixed)[:, RELATIONSHIP]
    borrowed = np.outer(random.random(len(rows)) < _BORROWED_MANNER, np.isin(COLUMNS, _MANNER))
    return np.where(borrowed, random.permutation(rows), blurred)


def _lifts(rows: Array, truth: Array, weights: Array) -> dict[str, list[float]]:
    members = np.eye(len(RELATIONSHIPS))[truth].T
    inside, outside = (part * weights @ rows / (part @ weights + 1)[:, None] for part in (members, 1 - members))
    lifts = ((inside + _RARE) / (outside + _RARE)).round(2)
    return {cue: lifts[:, COLUMNS.index(cue)].tolist() for cue in CUES}


def can_fit(dataset: Dataset) -> bool:
    sessions = dataset.with_relationship().sessions
    return sessions["relationship"].nunique() > 1 and sessions["group"].nunique() > 1


def stretches_of(dataset: Dataset, seed: int) -> pd.DataFrame:
    sessions = dataset.sessions
    if not can_fit(dataset):
        raise MaltuError("Training needs chats with at least two partners and two relationships; label more chats.")
    return cut(sessions.assign(fold=grouped_folds(sessions, _INNER_FOLDS, seed)), STRETCH)


def fit_forest(
    dataset: Dataset, stretches: pd.DataFrame, lexical: Lexical, seed: int, hidden: Collection[str] = ()
) -> Fitted:
    """`hidden` columns are kept from the model, to measure what they add."""
    spans = prefixes(stretches[stretches["relationship"] != UNKNOWN])
    rows = evidence(dataset, spans, lexical.held_out, lexical.model.bias)
    blurred = _blurred(rows, dataset, spans, lexical.held_out, seed)
    unseen = [COLUMNS.index(name) for name in hidden]
    rows[:, unseen] = blurred[:, unseen] = 0
    truth, weights = spans["relationship"].to_numpy(), balanced_weights(spans)

    # Each part of the forest grows without one fold and votes on it: held-out votes to calibrate on, at no extra cost.
    folds = [(spans["fold"] == fold).to_numpy() for fold in np.unique(spans["fold"])]
    parts = [
        _forest(blurred[~held], truth[~held], weights[~held], _TREES // len(folds), seed + number)
        for number, held in enumerate(folds)
    ]
    votes = np.zeros((len(rows), len(RELATIONSHIPS)))
    for held, part in zip(folds, parts, strict=True):
        votes[held] = _log_votes(part, rows[held])
    forest = parts[0]
    forest.estimators_ = [tree for part in parts for tree in part.estimators_]
    forest.n_estimators = len(forest.estimators_)

    calibration = _calibration(rows, votes, truth, weights)
    held_out = np.zeros((len(dataset.counts), len(RELATIONSHIPS)))
    held_out[spans["end"] - 1] = _calibrated(calibration, rows, votes)
    return Fitted(lexical.model, forest, calibration, _lifts(rows, truth, weights), held_out, unseen)


def fit(dataset: Dataset, seed: int = 0) -> Fitted:
    stretches = stretches_of(dataset, seed)
    return fit_forest(dataset, stretches, fit_lexical(dataset, stretches), seed)
