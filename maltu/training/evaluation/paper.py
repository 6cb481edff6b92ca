"""Kim and Kwon's features, classifiers and regressions."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from maltu.features.content import CONTENT
from maltu.features.context import CONTEXT
from maltu.models.relationship.evidence import profile_features
from maltu.people import AGES, GENDERS
from maltu.training.evaluation.methods import DECLARED, INFERRED, REGRESSIONS
from maltu.training.linear import Array
from maltu.training.relationship.dataset import UNKNOWN, Dataset
from maltu.training.relationship.folds import grouped_folds

_LEAF = 4  # rows drawn
_NEIGHBOURS = 15
_PROFILE_FOLDS = 3


def _one_hot(labels: Array, size: int) -> Array:
    """An unknown label is spread evenly."""
    return np.where(labels[:, None] == UNKNOWN, 1 / size, np.eye(size)[labels])


def _profiles(genders: Array, ages: Array, partners_male: Array) -> list[list[float]]:
    return list(map(profile_features, genders.tolist(), ages.tolist(), partners_male.tolist()))


def paper_features(dataset: Dataset) -> pd.DataFrame:
    """Content, context and the declared profile of each session."""
    sessions = dataset.sessions
    declared = _profiles(
        _one_hot(sessions["gender"].to_numpy(), len(GENDERS)),
        _one_hot(sessions["age"].to_numpy(), len(AGES)),
        sessions["partner_male"].to_numpy(),
    )
    values = [dataset.means(sessions)[:, : len(CONTENT)], dataset.context[sessions["start"]], np.array(declared)]
    return pd.DataFrame(np.hstack(values), columns=CONTENT + CONTEXT + DECLARED)


def term_counts(dataset: Dataset) -> sparse.csr_array:
    counts = dataset.selector(dataset.sessions) @ dataset.grams
    return counts[:, np.flatnonzero(np.bincount(counts.indices) > 1)]


def _inferred(terms: sparse.csr_array, labels: Array, size: int, folds: Array, train: Array) -> Array:
    """Naive Bayes on term counts. No row is inferred by a model that saw it, or that saw a test row."""
    inferred = np.full(len(labels), UNKNOWN)
    for wanted in [~train, *(train & (folds == fold) for fold in range(_PROFILE_FOLDS))]:
        source = train & ~wanted & (labels != UNKNOWN)
        classes, sizes = np.unique(labels[source], return_counts=True)
        # The model needs only each class's totals, and one product gives them without copying any rows.
        totals = ((labels == classes[:, None]) & source).astype(np.float32) @ terms
        seen = totals.any(axis=0)
        if wanted.any() and seen.any():
            model = MultinomialNB(alpha=0.3, class_prior=sizes / sizes.sum()).fit(totals[:, seen], classes)
            known_terms = terms[wanted][:, seen]
            inferred[wanted] = np.where(known_terms.sum(axis=1) > 0, model.predict(known_terms), UNKNOWN)
    return _one_hot(inferred, size)


def inferred_profile(sessions: pd.DataFrame, terms: sparse.csr_array, train: Array, seed: int) -> pd.DataFrame:
    folds = grouped_folds(sessions, _PROFILE_FOLDS, seed)
    genders = _inferred(terms, sessions["gender"].to_numpy(), len(GENDERS), folds, train)
    ages = _inferred(terms, sessions["age"].to_numpy(), len(AGES), folds, train)
    # The partner's gender is the mean over the chat's sessions that are not this speaker's.
    male = pd.DataFrame({"total": genders[:, 1], "rows": 1})
    others = male.groupby(sessions["chat"]).transform("sum") - male.groupby(sessions["speaker"]).transform("sum")
    partners_male = (others["total"] / others["rows"].where(others["rows"] > 0)).fillna(0.5)
    return pd.DataFrame(_profiles(genders, ages, partners_male.to_numpy()), columns=INFERRED)


def classifier(name: str, rows: int, seed: int) -> Any:
    if name == "forest":
        return RandomForestClassifier(min_weight_fraction_leaf=min(0.5, _LEAF / rows), random_state=seed)
    if name == "bayes":
        return GaussianNB()
    last = KNeighborsClassifier(min(_NEIGHBOURS, rows)) if name == "knn" else LogisticRegression(max_iter=500)
    return make_pipeline(StandardScaler(), last)


def predict(name: str, train: Array, truth: Array, test: Array, seed: int) -> Array:
    """With nothing to tell rows apart, such as a profile that nobody filled in, the commonest class."""
    if len(np.unique(truth)) == 1 or not np.ptp(train, axis=0).any():
        return np.full(len(test), np.bincount(truth).argmax())
    model = classifier(name, len(train), seed)
    if name == "forest":
        # Profile and context take few values. Drawing from the distinct rows by their counts is the same bootstrap.
        distinct, counts = np.unique(np.column_stack([train, truth]), axis=0, return_counts=True)
        model.set_params(max_samples=len(train)).fit(distinct[:, :-1], distinct[:, -1].astype(int), counts)
    else:
        model.fit(train, truth)
    return np.asarray(model.predict(test))


def regressions(features: pd.DataFrame, truth: Array) -> pd.DataFrame:
    """Adjusted McFadden R² = 1 - (LL - k) / LL0. A light penalty keeps separated classes finite."""
    classes, positions, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    null_likelihood = float(sizes @ np.log(sizes / len(truth)))
    rows = []
    for name, (columns, published) in REGRESSIONS.items():
        values = features[list(columns)].to_numpy()
        model = make_pipeline(StandardScaler(), LogisticRegression(C=100, max_iter=2000)).fit(values, truth)
        likelihood = model.predict_log_proba(values)[np.arange(len(truth)), positions].sum()
        parameters = (len(classes) - 1) * (np.count_nonzero(np.ptp(values, axis=0)) + 1)
        rows.append((name, float(1 - (likelihood - parameters) / null_likelihood), published))
    return pd.DataFrame(rows, columns=["features", "adjusted_mcfadden_r2", "paper"])
