"""The work of one fold. Everything that is learned is fitted here, on the training rows alone."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from maltu.features.cues import ADDRESS, CUES, GRAMMAR, STYLE, TOPICS
from maltu.models.relationship.evidence import LEXICAL
from maltu.training.evaluation.methods import METHODS
from maltu.training.evaluation.paper import inferred_profile, predict
from maltu.training.linear import Array
from maltu.training.relationship import retraining
from maltu.training.relationship.dataset import Dataset
from maltu.training.relationship.fitting import can_fit, fit_forest, stretches_of
from maltu.training.relationship.lexical import fit_lexical
from maltu.training.relationship.scoring import LogOdds, as_served, log_odds_of, session_guesses

FEATURE_GROUPS = {
    "forms of address": ADDRESS,
    "pronouns and endings": GRAMMAR,
    "topic words": TOPICS,
    "chat style": STYLE,
    "lexical scores": LEXICAL,
}


@dataclass
class MaltuFold:
    guesses: Array
    served: pd.DataFrame | None = None
    importances: Array | None = None
    by_feature_group: dict[str, Array] = field(default_factory=dict)  # guesses from the paper's features plus that one


def paper_fold(
    sessions: pd.DataFrame,
    features: pd.DataFrame,
    terms: sparse.csr_array | None,
    test: Array,
    wanted: list[tuple[str, str]],
    seed: int,
) -> dict[tuple[str, str], Array]:
    """The guesses on the test rows for each wanted method and classifier. Only method 8 needs `terms`."""
    truth = sessions["relationship"].to_numpy()[~test]
    guesses = {}
    if terms is not None:
        features = features.join(inferred_profile(sessions, terms, ~test, seed))
    for method, name in wanted:
        values = features[list(METHODS[method][1])].to_numpy()
        guesses[method, name] = predict(name, values[~test], truth, values[test], seed)
    return guesses


def maltu_fold(
    dataset: Dataset, corpus: Dataset | None, test: Array, seed: int, *, details: bool, gains: bool
) -> MaltuFold:
    """The model that `maltu train` builds from the training rows and `corpus`."""
    train, held = dataset.only(np.flatnonzero(~test)), dataset.only(np.flatnonzero(test))
    log_odds: LogOdds | None = (
        None if corpus is None else partial(log_odds_of, retraining.train(train, corpus, seed).bundle)
    )
    fold = MaltuFold(np.full(test.sum(), train.sessions["relationship"].mode()[0]))
    if can_fit(train) and (gains or corpus is None):
        stretches = stretches_of(train, seed)
        lexical = fit_lexical(train, stretches)
        if corpus is None:
            model = fit_forest(train, stretches, lexical, seed)
            log_odds, fold.importances = model.log_odds, model.forest.feature_importances_
        for name, columns in FEATURE_GROUPS.items() if gains else ():
            narrowed = fit_forest(train, stretches, lexical, seed, hidden=set(CUES + LEXICAL) - set(columns))
            fold.by_feature_group[name] = session_guesses(narrowed.log_odds, held)
    if log_odds:
        fold.guesses = session_guesses(log_odds, held)
        fold.served = as_served(log_odds, held) if details else None
    return fold
