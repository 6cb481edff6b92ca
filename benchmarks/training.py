"""Whole commands, features and training on a million messages, and the paper's evaluation beside a plain loop.

python -m benchmarks.training [commands] [training] [features] [evaluation]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.model_selection import PredefinedSplit, cross_val_score

from benchmarks.timing import Ratios, best, korean_messages, show
from maltu.language.korean.morphemes import kiwi
from maltu.people import RELATIONSHIPS
from maltu.training.evaluation import paper, protocol
from maltu.training.evaluation.methods import CLASSIFIERS, METHODS
from maltu.training.relationship.corpus import read_corpus
from maltu.training.relationship.dataset import Dataset, build_dataset
from maltu.training.relationship.extraction import extract
from maltu.training.relationship.folds import grouped_folds
from tests.exports.layouts import conversation, save

MESSAGES = 1_000_000
CHATS = 20

_wall = partial(best, repeats=1, clock=time.perf_counter)
_extract = partial(extract, progress=lambda done: None)


def _maltu(folder: Path, *arguments: str | Path) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of a command."""
    settings = os.environ | {"MALTU_HOME": str(folder / ".home"), "LOKY_MAX_CPU_COUNT": "1"}  # so that all is counted
    command = [sys.executable, "-m", "maltu", *arguments]
    process = subprocess.Popen(command, env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"maltu {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def _save_chats(folder: Path, texts: list[str]) -> None:
    for n in range(CHATS):
        save(folder / f"{n}.txt", conversation(texts[n::CHATS], (f"상대{n}", "나"), minutes=7))


def _train(folder: Path, shift: int) -> tuple[float, float]:
    """With the labels moved on by `shift`."""
    rows = [f"{n}.txt,{name},{RELATIONSHIPS[(n + shift) % 5]}" for n in range(CHATS) for name in (f"상대{n}", "나")]
    (folder / "labels.csv").write_text("\n".join(["file,speaker,relationship", *rows]), "utf-8")
    return _maltu(folder, "train", folder, "--out", folder / "my.maltu")


def commands() -> Ratios:
    figures = []
    for size in 2_000, 100_000:
        texts = korean_messages(size)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            _save_chats(folder, texts)
            costs = {"train": _train(folder, 0), "train again": _train(folder, 1)}
            costs["evaluate"] = _maltu(folder, "evaluate", folder, "--method", "maltu", "--folds", "grouped")
            costs["read"] = _maltu(folder, "read", save(folder / "one.txt", conversation(texts, minutes=5)))
        figures += [
            (f"{name}, {size:,} messages: CPU seconds, in {mb:.0f} MB", cpu) for name, (cpu, mb) in costs.items()
        ]
    return figures


def _plain_loop(dataset: Dataset) -> None:
    """It even infers the profile just once, outside the folds."""
    sessions = dataset.sessions
    everything = np.ones(len(sessions), bool)
    features = paper.paper_features(dataset).join(
        paper.inferred_profile(sessions, paper.term_counts(dataset), everything, 0)
    )
    folds = PredefinedSplit(grouped_folds(sessions, protocol.FOLDS, 0))
    for _, columns in METHODS.values():
        for name in CLASSIFIERS:
            model = paper.classifier(name, len(sessions), 0)
            cross_val_score(model, features[list(columns)], sessions["relationship"], cv=folds)


def evaluation() -> Ratios:
    dataset = build_dataset(read_corpus(), _extract)
    ours = _wall(partial(protocol.evaluate, dataset, list(METHODS), splits=["grouped"]))
    return [("the 8 by 4 evaluation: times as fast as a plain loop", _wall(partial(_plain_loop, dataset)) / ours)]


def training() -> Ratios:
    texts = korean_messages(MESSAGES)
    with tempfile.TemporaryDirectory() as scratch:
        _save_chats(Path(scratch), texts)
        (first, megabytes), (again, _) = _train(Path(scratch), 0), _train(Path(scratch), 1)
    return [
        ("retraining after relabelling / the first training", again / first),
        ("the first training, CPU seconds", first),
        ("the first training, peak megabytes", megabytes),
    ]


def features() -> Ratios:
    texts = korean_messages(MESSAGES)
    messages = conversation(texts)
    _extract(messages[:100])
    tenth, whole = (_wall(partial(_extract, messages[:count])) for count in (MESSAGES // 10, MESSAGES))
    return [
        ("features of a million messages / Kiwi's batch", whole / _wall(lambda: deque(kiwi().tokenize(texts), 0))),
        ("features of ten times the messages / of the messages", whole / tenth),
    ]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (commands, training, features, evaluation)}
    for name in sys.argv[1:] or parts:
        show(parts[name]())
