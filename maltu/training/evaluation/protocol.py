"""Running every fold, and scoring the results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from maltu.errors import MaltuError
from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import COLUMNS
from maltu.people import RELATIONSHIPS
from maltu.training.evaluation.folding import MaltuFold, maltu_fold, paper_fold
from maltu.training.evaluation.methods import CLASSIFIERS, MALTU, METHODS, PAPER_ACCURACY
from maltu.training.evaluation.paper import paper_features, regressions, term_counts
from maltu.training.linear import Array
from maltu.training.relationship.dataset import UNKNOWN, Dataset
from maltu.training.relationship.fitting import can_fit
from maltu.training.relationship.folds import grouped_folds, random_folds
from maltu.training.relationship.scoring import log_odds_of, score, session_guesses

FOLDS = 10
SPLITS = {"grouped": grouped_folds, "random": random_folds}

_RESAMPLES = 1000


@dataclass
class Evaluation:
    sessions: pd.DataFrame
    guesses: dict[tuple[str, str, str], Array]  # by folds, method and classifier
    results: pd.DataFrame
    regressions: pd.DataFrame
    notes: list[str]
    default: dict[str, float] | None = None  # the default model's scores, unless it was fitted on these sessions
    # Of Maltu's model on grouped folds, where it was evaluated.
    served: pd.DataFrame | None = None
    importances: dict[str, float] = field(default_factory=dict)
    gains: pd.DataFrame | None = None

    @property
    def majority(self) -> float:
        return float(self.sessions["relationship"].value_counts(normalize=True).max())


def _scored(sessions: pd.DataFrame, guesses: Array, seed: int) -> dict[str, float]:
    """With a 95% interval for the accuracy. Whole groups are resampled, as their sessions are not independent."""
    truth = sessions["relationship"].to_numpy()
    groups = np.unique(sessions["group"], return_inverse=True)[1]
    right, sizes = np.bincount(groups, truth == guesses), np.bincount(groups)
    draws = np.random.default_rng(seed).integers(len(sizes), size=(_RESAMPLES, len(sizes)))
    low, high = np.quantile(right[draws].sum(axis=1) / sizes[draws].sum(axis=1), [0.025, 0.975])
    return {**score(truth, guesses)._asdict(), "accuracy_low": float(low), "accuracy_high": float(high)}


def _notes(sessions: pd.DataFrame) -> list[str]:
    notes = []
    if (partners := sessions["group"].nunique()) < FOLDS:
        notes.append(f"There are only {partners} partners, so each is a grouped fold and the scores are rough.")
    partners_of = sessions.groupby("relationship")["group"].nunique()
    for number, name in enumerate(RELATIONSHIPS):
        if number not in partners_of:
            notes.append(f"No chat is labelled {name}; the scores cover the other classes.")
        elif partners_of[number] == 1:
            notes.append(f"Only one partner is labelled {name}, so grouped folds can never get that class right.")
    if (sessions[["gender", "age"]].to_numpy() == UNKNOWN).all():
        notes.append("No gender or age is filled in, so the profile adds nothing to any method.")
    return notes


def _among(dataset: Dataset, test: Array) -> Array:
    """`test` over all sessions. Those with only a gender or an age are always trained on, as by `maltu train`."""
    rows = np.zeros(len(dataset.sessions), bool)
    rows[dataset.sessions["relationship"] != UNKNOWN] = test
    return rows


def _in_order(tests: list[Array], parts: Sequence[Array]) -> Array:
    guesses = np.empty(len(tests[0]), int)
    for test, part in zip(tests, parts, strict=True):
        guesses[test] = part
    return guesses


def _add_details(evaluation: Evaluation, tests: list[Array], folds: list[MaltuFold], seed: int) -> None:
    if served := [fold.served for fold in folds if fold.served is not None]:
        evaluation.served = pd.concat(served, ignore_index=True)
    if importances := [fold.importances for fold in folds if fold.importances is not None]:
        evaluation.importances = dict(zip(COLUMNS, np.mean(importances, axis=0).tolist(), strict=True))
    if all(fold.by_feature_group for fold in folds):
        rows = []
        for name in folds[0].by_feature_group:
            guesses = _in_order(tests, [fold.by_feature_group[name] for fold in folds])
            rows.append({"added": name, **_scored(evaluation.sessions, guesses, seed)})
        evaluation.gains = pd.DataFrame(rows)


def evaluate(
    dataset: Dataset,
    methods: Sequence[str] = (*METHODS, MALTU),
    classifiers: Sequence[str] = CLASSIFIERS,
    *,
    corpus: Dataset | None = None,
    with_default: bool = False,
    splits: Sequence[str] = tuple(SPLITS),
    gains: bool = False,
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Evaluation:
    everything, dataset = dataset, dataset.with_relationship()
    sessions = dataset.sessions
    if not can_fit(dataset):
        raise MaltuError(
            "An evaluation needs chats with at least two partners and two relationships; label more chats."
        )
    wanted = [(method, name) for method in methods if method != MALTU for name in classifiers]
    with_maltu = MALTU in methods and "forest" in classifiers
    if not (wanted or with_maltu):
        raise MaltuError("Maltu's own model is a forest; choose --classifier forest or another method.")

    features = paper_features(dataset)
    terms = term_counts(dataset) if "8" in methods else None
    numbers = {split: SPLITS[split](sessions, FOLDS, seed) for split in splits}
    tests = {split: [numbers[split] == fold for fold in np.unique(numbers[split])] for split in splits}
    jobs = []
    for split, test in [(name, held) for name in splits for held in tests[name]]:
        jobs.append(((split, "paper"), delayed(paper_fold)(sessions, features, terms, test, wanted, seed)))
        if with_maltu:
            grouped = split == "grouped"
            job = delayed(maltu_fold)(
                everything, corpus, _among(everything, test), seed, details=grouped, gains=gains and grouped
            )
            jobs.append(((split, MALTU), job))
    outcomes: dict[tuple[str, str], list[Any]] = {}
    finished = Parallel(n_jobs=-1, return_as="generator")(job for _, job in jobs)
    for done, ((key, _), outcome) in enumerate(zip(jobs, finished, strict=True), 1):
        outcomes.setdefault(key, []).append(outcome)
        progress(done, len(jobs))

    guesses = {}
    for split in splits:
        for method, name in wanted:
            parts = [fold[method, name] for fold in outcomes[split, "paper"]]
            guesses[split, method, name] = _in_order(tests[split], parts)
        if with_maltu:
            guesses[split, MALTU, "forest"] = _in_order(tests[split], [fold.guesses for fold in outcomes[split, MALTU]])
    results = pd.DataFrame(
        {"folds": split, "method": method, "classifier": name}
        | _scored(sessions, guessed, seed)
        | {"paper_accuracy": None if method == MALTU else PAPER_ACCURACY[method][CLASSIFIERS.index(name)]}
        for (split, method, name), guessed in guesses.items()
    )
    fits = regressions(features, sessions["relationship"].to_numpy())
    evaluation = Evaluation(sessions, guesses, results, fits, _notes(sessions))
    if with_default:
        evaluation.default = _scored(sessions, session_guesses(partial(log_odds_of, Bundle.load()), dataset), seed)
    if ("grouped", MALTU) in outcomes:
        _add_details(evaluation, tests["grouped"], outcomes["grouped", MALTU], seed)
    return evaluation
