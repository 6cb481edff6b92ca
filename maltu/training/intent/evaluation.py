"""Measures both methods on public data beside baselines. Nothing fitted here is shipped."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from maltu.errors import MaltuError
from maltu.models.intent.prediction import Encoding
from maltu.training.intent.next_act import Case, Turn, cases, fit_predictor
from maltu.training.intent.recognition import Utterance, act_probabilities, fit_recogniser, utterances
from maltu.training.public_sets import read_set
from maltu.training.relationship.scoring import score

_TESTED = 10  # one row in so many
_FEWEST_ACTS = 3

Results = list[dict[str, str | float]]


def scores(truth: Sequence[str], answers: Mapping[str, Sequence[str]]) -> Results:
    return [
        {"method": method, **score(np.array(truth), np.array(answer))._asdict(), "tested": len(truth)}
        for method, answer in answers.items()
    ]


def _commonest(acts: Sequence[str]) -> str:
    return Counter(acts).most_common(1)[0][0]


def _act_names(labels: Sequence[str], tested: int, name: str) -> list[str]:
    acts = sorted(set(labels))
    if len(acts) < _FEWEST_ACTS or not tested:
        raise MaltuError(f"{name} has too few rows or acts to measure on; use the whole set.")
    return acts


def _likeliest(acts: Sequence[str], probabilities: Any) -> list[str]:
    return [acts[index] for index in np.argmax(probabilities, axis=1)]


def evaluate_acts(folder: Path, seed: int = 0) -> Results:
    """On 3i4k, without repeated sentences."""
    name = "3i4k/train_val.jsonl.gz"
    try:
        labelled = list({row["text"]: row["label"] for row in read_set(folder, name)}.items())
    except (KeyError, TypeError) as error:
        raise MaltuError(f"A row of {name} lacks its text or label; see docs/mental-state.md.") from error
    random.Random(seed).shuffle(labelled)
    texts, labels = [text for text, _ in labelled], [label for _, label in labelled]
    held = len(labelled) // _TESTED
    acts = _act_names(labels[held:], held, name)
    grams = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2), LinearSVC(random_state=seed))
    messages = utterances(texts)
    recogniser = fit_recogniser(messages[held:], labels[held:], acts, embedding=1.0)
    answers = {
        "majority": [_commonest(labels[held:])] * held,
        "character n-grams, linear SVM": list(grams.fit(texts[held:], labels[held:]).predict(texts[:held])),
        "Maltu's recogniser": _likeliest(acts, act_probabilities(recogniser, messages[:held])),
    }
    return scores(labels[:held], answers)


class _Dialogues:
    """DailyDialog, in which each speaker in turn stands for the user and the other for the system."""

    def __init__(self, folder: Path, name: str) -> None:
        try:
            dialogues = [[(turn["text"], turn["act"]) for turn in row["turns"]] for row in read_set(folder, name)]
        except (KeyError, TypeError) as error:
            raise MaltuError(f"A row of {name} lacks its turns, texts or acts; see docs/mental-state.md.") from error
        self._acts = [[act for _, act in dialogue] for dialogue in dialogues]
        self.coming = [act for acts in self._acts for act in acts[1:]]
        self.last = [act for acts in self._acts for act in acts[:-1]]
        self.last_words: list[Utterance] = utterances(text for dialogue in dialogues for text, _ in dialogue[:-1])

    def cases(self, encoding: Encoding) -> list[Case]:
        return [
            case
            for acts in self._acts
            for case in cases([Turn("AB"[number % 2], act) for number, act in enumerate(acts)], encoding, acts)
        ]


def evaluate_next_act(folder: Path) -> Results:
    """Every turn but a dialogue's first is predicted from the true acts of the turns before it."""
    training, test = (_Dialogues(folder, f"dailydialog/{part}.jsonl") for part in ("train-part", "valid"))
    acts = _act_names(training.coming, len(test.coming), "dailydialog")
    if unknown := {*training.last, *test.last}.difference(acts):
        raise MaltuError(f"The act {min(unknown)} never follows a turn in dailydialog/train-part; use the whole set.")
    encoding = Encoding(acts, acts)
    predictor = fit_predictor(training.cases(encoding), encoding)
    by_register = np.array([predictor.forward(case.columns) for case in test.cases(encoding)])
    reader = fit_recogniser(training.last_words, training.coming, acts, strength=0.3, embedding=1.0)
    by_words = act_probabilities(reader, test.last_words)
    prior = np.array([training.coming.count(act) for act in acts])
    pairs = list(zip(training.last, training.coming, strict=True))
    follower = {act: _commonest([coming for last, coming in pairs if last == act] or training.coming) for act in acts}
    answers = {
        "majority": [_commonest(training.coming)] * len(test.coming),
        "commonest after the last act": [follower[act] for act in test.last],
        "MLP on the user register": _likeliest(acts, by_register),
        "MLP and the last turn's words": _likeliest(acts, by_register * by_words / prior),
    }
    return scores(test.coming, answers)
