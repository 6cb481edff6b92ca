"""Fits the next-act predictor to dialogues whose turns carry acts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from maltu.models.intent.prediction import Encoding, Predictor, UserRegister

_HIDDEN_UNITS = 32
_EPOCHS = 20


class Turn(NamedTuple):
    speaker: str
    act: str
    confident: bool = True


class Case(NamedTuple):
    """What was known before a turn, and the act that came."""

    columns: tuple[int, ...]
    act: str


def cases(dialogue: Sequence[Turn], encoding: Encoding, system_acts: Iterable[str]) -> Iterator[Case]:
    """One for each turn but the first. `system_acts` gives what each of those turns responds to."""
    registers = {turn.speaker: UserRegister() for turn in dialogue}
    for before, turn, system_act in zip(dialogue, dialogue[1:], system_acts, strict=False):
        registers[before.speaker].add(before.act, confident=before.confident)
        yield Case(encoding.columns(registers[turn.speaker], system_act), turn.act)


def fit_predictor(training: Sequence[Case], encoding: Encoding) -> Predictor:
    rows = np.zeros((len(training), encoding.width), np.float32)
    for row, case in zip(rows, training, strict=True):
        row[list(case.columns)] = 1
    targets = [encoding.acts.index(case.act) for case in training]
    network = MLPClassifier((_HIDDEN_UNITS,), alpha=0.1, learning_rate_init=0.002, random_state=0)
    # Unlike `fit`, this takes a list of classes, so an act that never comes next still has its output.
    for _ in range(_EPOCHS):
        network.partial_fit(rows, targets, classes=range(len(encoding.acts)))
    return Predictor(encoding, [network.coefs_[0], network.intercepts_[0], network.coefs_[1], network.intercepts_[1]])
