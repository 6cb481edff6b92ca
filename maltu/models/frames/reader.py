"""What a message does, what it is about, its tone, and how it follows the one before: one network, four answers."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import Grams, hashed_grams, morpheme_bucket
from maltu.files import data_file
from maltu.language.types import Analysis, Language
from maltu.models.archive import Archive
from maltu.models.frames.point import meant, point_of, takes_back
from maltu.models.intent.acts import shape_grams
from maltu.models.linear import LinearModel

TROUBLING = ("bad", "worry")
TONES = ("good", *TROUBLING, "plain")
NO_SUBJECT = "-"
OPENING = "bye"  # stands for the act before a chat's first
NORM_FLOOR = 60.0  # added to the squared length of the n-grams, so that one known word is not as sure as a sentence

_SLIGHT = 0.01

Floats = NDArray[np.float32]


class Inputs(NamedTuple):
    whole: Analysis
    point: Analysis
    setting: Grams  # the point's shape, and what came before it


class Guess(NamedTuple):
    """The probability of each label that has any to speak of, the highest first."""

    acts: dict[str, float]
    subjects: dict[str, float]
    tones: dict[str, float]
    links: dict[str, float]  # `new` opens a subject, `on` goes on with one, and `fix` corrects the bot


def weights_path(language: Language) -> Path:
    return data_file(__file__, f"frames_{language}.zip")


def inputs_of(analysis: Analysis, last_act: str | None, *, in_situation: bool) -> Inputs:
    """A written example that stands alone has no last act."""
    whole = meant(analysis)
    point = point_of(whole)
    context = [f"after {last_act}", f"within {in_situation}"] if last_act else []
    context += ["takes back"] * takes_back(analysis) + ["in parts"] * (point is not whole)
    setting = np.array([*shape_grams(point).tolist(), *(morpheme_bucket(each, "@") for each in context)], np.int32)
    return Inputs(whole, point, setting)


class FrameModel:
    def __init__(self, archive: Archive) -> None:
        self.labels: list[list[str]] = [archive.manifest[head] for head in Guess._fields]
        self._labels = [(head, label) for head, labels in enumerate(self.labels) for label in labels]
        self._words = LinearModel.from_arrays(archive.arrays, "words")
        self._setting = LinearModel.from_arrays(archive.arrays, "setting")
        self._output, self._bias = archive.arrays["output"].astype(np.float32), archive.arrays["bias"]
        self._sizes = np.array(list(map(len, self.labels)))
        self._starts = self._sizes.cumsum() - self._sizes

    def _embedded(self, analysis: Analysis) -> Floats:
        sums = self._words.sums(hashed_grams(analysis))
        return sums[:-1] / np.float32(math.sqrt(sums[-1] + NORM_FLOOR))

    def __call__(self, inputs: Inputs) -> Guess:
        whole = self._embedded(inputs.whole)
        point = whole if inputs.point is inputs.whole else self._embedded(inputs.point)
        acts = len(self.labels[0])
        setting = self._setting.sums(inputs.setting)[:-1]
        scores = np.concatenate(
            (self._output[:acts].dot(point + whole + setting), self._output[acts:].dot(2 * whole + setting))
        )
        odds = np.exp(scores + self._bias)
        shares = odds / np.add.reduceat(odds, self._starts).repeat(self._sizes)
        likely = np.flatnonzero(shares > _SLIGHT)
        guessed = Guess({}, {}, {}, {})
        for share, output in sorted(zip(shares[likely].tolist(), likely.tolist(), strict=True), reverse=True):
            head, label = self._labels[output]
            guessed[head][label] = share
        return guessed


@cache
def shipped_model(language: Language) -> FrameModel:
    return FrameModel(Archive.load(weights_path(language)))


def guess(inputs: Inputs, language: Language) -> Guess:
    return shipped_model(language)(inputs)
