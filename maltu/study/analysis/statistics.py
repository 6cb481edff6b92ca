"""Comparing groups of conversations. Whatever the data are too few for comes back as None."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import scale

from maltu.study.analysis.measures import PAPER_COLUMNS

_SIGNIFICANCE = 0.05
_COMPONENTS = 3
_MOST_GROUPS_TO_PAIR = 30
_FEWEST_TO_DISCRIMINATE = 3


@dataclass(frozen=True)
class Components:
    explained: list[float]  # each component's share of the variance
    scores: pd.DataFrame
    loadings: pd.DataFrame


@dataclass(frozen=True)
class Discrimination:
    fitted_accuracy: float  # on the conversations that it was fitted on, as in the paper
    cross_validated_accuracy: float
    majority: float


def _samples(table: pd.DataFrame, column: str) -> dict[str, Any]:
    return {str(name): values.to_numpy() for name, values in table.groupby("group", sort=False)[column]}


def _p_value(test: Callable[..., Any], *samples: Any, **options: Any) -> float | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # SciPy warns where it answers NaN
        p_value = float(test(*samples, **options).pvalue)
    return p_value if math.isfinite(p_value) else None


def group_tests(table: pd.DataFrame, column: str) -> dict[str, float | None]:
    """With the paper's choices: Shapiro-Wilk on the pooled values, and Levene centred on the mean."""
    samples = list(_samples(table, column).values())
    varied = table[column].nunique() > 1
    comparable = varied and 1 < len(samples) < len(table)
    return {
        "anova": _p_value(stats.f_oneway, *samples) if comparable else None,
        "kruskal": _p_value(stats.kruskal, *samples) if comparable else None,
        "shapiro": _p_value(stats.shapiro, table[column]) if varied and len(table) > 2 else None,
        "levene": _p_value(stats.levene, *samples, center="mean") if comparable else None,
    }


def least_significant_differences(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Fisher's LSD for every pair of groups."""
    samples, rows = _samples(table, column), []
    freedom = len(table) - len(samples)
    if freedom > 0 and len(samples) <= _MOST_GROUPS_TO_PAIR:
        error = sum(values.var() * len(values) for values in samples.values()) / freedom
        critical = stats.t.ppf(1 - _SIGNIFICANCE / 2, freedom)
        for (one, first), (other, second) in combinations(samples.items(), 2):
            difference = first.mean() - second.mean()
            least = critical * math.sqrt(error * (1 / len(first) + 1 / len(second)))
            rows.append((one, other, difference, least, bool(abs(difference) > least)))
    return pd.DataFrame(rows, columns=["group", "other", "difference", "lsd", "separated"])


def _varying(table: pd.DataFrame) -> list[str]:
    return [column for column in PAPER_COLUMNS if column in table and table[column].nunique() > 1]


def principal_components(table: pd.DataFrame) -> Components | None:
    columns = _varying(table)
    if (count := min(_COMPONENTS, len(columns), len(table) - 1)) < 2:
        return None
    pca = PCA(count, random_state=0)
    scores = pd.DataFrame(pca.fit_transform(scale(table[columns])))
    loadings = pd.DataFrame(pca.components_.T * np.sqrt(pca.explained_variance_), index=columns)
    return Components(pca.explained_variance_ratio_.tolist(), scores, loadings)


def discriminate(table: pd.DataFrame) -> Discrimination | None:
    """Groups too small to be split are left out."""
    table = table[table.groupby("group")["group"].transform("size") >= _FEWEST_TO_DISCRIMINATE]
    columns, sizes = _varying(table), table["group"].value_counts()
    if len(sizes) < 2 or len(columns) < 2:
        return None
    values, groups = scale(table[columns]), table["group"].to_numpy()
    # A touch of shrinkage, as the six valence statistics are often collinear.
    model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=1e-4)
    folds = StratifiedKFold(min(10, sizes.min()), shuffle=True, random_state=0)
    held_out = cross_val_score(model, values, groups, cv=folds).mean()
    return Discrimination(model.fit(values, groups).score(values, groups), float(held_out), sizes.max() / len(table))
