"""Peng's comparison of sentiment classifiers, all on the same folds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from maltu.errors import MaltuError
from maltu.training.affect.evaluation import Row
from maltu.training.affect.examples import Example

FOLDS = 5

_FEWEST_PER_CLASS = 4 * FOLDS
_SYMBOL_TAGS = ("SF", "SP", "SS", "SE", "SO", "SW", "W_")


def _svm(cost: float) -> Any:
    return CalibratedClassifierCV(LinearSVC(C=cost, random_state=0), method="sigmoid", cv=3, ensemble=False)


def _classifiers() -> dict[str, Any]:
    """Each takes word counts."""
    members = {
        "SVM, TF-IDF": make_pipeline(TfidfTransformer(), _svm(0.3)),
        "Bernoulli naive Bayes": BernoulliNB(),
        "multinomial naive Bayes": MultinomialNB(),
    }
    return {
        "SVM, bag of words": _svm(0.05),
        **members,
        "soft voting": VotingClassifier(list(members.items()), voting="soft"),
        "stacking": StackingClassifier(list(members.items()), _svm(1.0), cv=3),
        "majority class": DummyClassifier(),
    }


def compare_classifiers(reviews: Sequence[Example]) -> list[Row]:
    """The paper's cleaning drops emoticons and punctuation; the words are morphemes, so 안 and 못 stay."""
    labels = {
        tuple(form for form, tag, _, _ in review.analysis.morphemes if not tag.startswith(_SYMBOL_TAGS)): (
            "+" in review.labels.sentiment
        )
        for review in reviews
    }
    documents, truth = list(labels), np.array(list(labels.values()))
    if min(truth.sum(), (~truth).sum()) < _FEWEST_PER_CLASS:
        raise MaltuError(f"The comparison needs {_FEWEST_PER_CLASS} distinct reviews of each class; give it more.")
    probabilities = {name: np.zeros(len(truth)) for name in _classifiers()}
    for seen, unseen in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(truth, truth):
        words = CountVectorizer(analyzer=list)
        training = words.fit_transform(documents[row] for row in seen)
        test = words.transform(documents[row] for row in unseen)
        for name, classifier in _classifiers().items():
            probabilities[name][unseen] = classifier.fit(training, truth[seen]).predict_proba(test)[:, 1]
    return [
        {
            "rows": len(truth),
            "method": name,
            "accuracy": float(accuracy_score(truth, positive > 0.5)),
            "f1": float(f1_score(truth, positive > 0.5, zero_division=0)),
            "auc": float(roc_auc_score(truth, positive)),
        }
        for name, positive in probabilities.items()
    ]
