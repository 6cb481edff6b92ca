"""A linear model with an output for each of hundreds of cards, which keeps only the weights that matter."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import Grams, hashed_grams, morpheme_bucket
from maltu.files import data_file
from maltu.language.types import Analysis, Language
from maltu.models.archive import Archive
from maltu.models.intent.acts import shape_grams
from maltu.models.linear import Arrays

TROUBLING = ("bad", "worry")
TONES = ("good", *TROUBLING)
HEADS = (*TONES, "advice")  # the outputs after those of the cards

_CONTENT_TAGS = ("NN", "VV", "VA", "XR", "MAG", "SL")
_LIKELIEST = 10
# A few words can lean one way by chance, so the bar for a tone falls as the message grows.
_HIGHEST_BAR, _BAR_STEP, _LOWEST_BAR = 0.45, 0.03, -0.35
_TONE_LEAD = 0.2  # by which good must beat the others, since cheering bad news is the worse mistake


def weights_path(language: Language) -> Path:
    return data_file(__file__, f"frames_{language}.zip")


class Guess(NamedTuple):
    scores: dict[str, float]  # margins of the likeliest cards, the highest first; above 0 is a plain yes
    tone: str  # one of TONES, or plain
    support: dict[str, float]  # for a card of each of TONES
    seeks_advice: bool


class Meanings:
    """A message as the weighted mean of its words' pretrained vectors, so that an unseen word counts like its kin."""

    def __init__(self, arrays: Arrays) -> None:
        self._rows = {bucket: row for row, bucket in enumerate(arrays["meaning.buckets"].tolist())}
        self._vectors, self._rarity = arrays["meaning.vectors"], arrays["meaning.rarity"].astype(np.float32)

    def __call__(self, analysis: Analysis) -> NDArray[np.float32]:
        found = (self._rows.get(bucket) for bucket in content_buckets(analysis))
        rows = [row for row in found if row is not None]
        total: NDArray[np.float32] = self._rarity.take(rows).dot(self._vectors.take(rows, axis=0))
        return total / np.float32(math.sqrt(total.dot(total)) or 1)


def content_buckets(analysis: Analysis) -> set[int]:
    return {morpheme_bucket(form, tag) for form, tag, _, _ in analysis.morphemes if tag.startswith(_CONTENT_TAGS)}


@dataclass(frozen=True, slots=True)
class SparseTable:
    """Rows of weights by bucket, in compressed sparse form."""

    buckets: Grams  # sorted
    squares: NDArray[np.float32]  # each bucket's squared IDF, for the length of a message's vector
    offsets: NDArray[np.int32]
    outputs: NDArray[np.uint16]
    weights: NDArray[np.float32]

    def totals(self, grams: Grams, width: int) -> tuple[NDArray[np.float64], float]:
        """The sum of the rows, and the length of the vector."""
        rows = self.buckets.searchsorted(grams)
        rows = rows[self.buckets.take(rows, mode="clip") == grams]
        starts = self.offsets.take(rows)
        counts = self.offsets.take(rows + 1) - starts
        cells = (starts - counts.cumsum() + counts).repeat(counts)
        cells += np.arange(len(cells))
        totals = np.bincount(self.outputs.take(cells), self.weights.take(cells), width)
        return totals.astype(np.float64, copy=False), math.sqrt(self.squares.take(rows).sum()) or 1.0

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {
            f"{name}.bucket_steps": np.diff(self.buckets, prepend=0).astype(np.int32),  # small numbers zip well
            f"{name}.squares": self.squares.astype(np.float16),
            f"{name}.counts": np.diff(self.offsets).astype(np.uint16),
            f"{name}.outputs": self.outputs,
            f"{name}.weights": self.weights.astype(np.float16),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        return cls(
            np.cumsum(arrays[f"{name}.bucket_steps"], dtype=np.int32),
            arrays[f"{name}.squares"].astype(np.float32),
            np.cumsum(np.insert(arrays[f"{name}.counts"], 0, 0), dtype=np.int32),
            arrays[f"{name}.outputs"],
            arrays[f"{name}.weights"].astype(np.float32),
        )


class FrameModel:
    def __init__(self, archive: Archive) -> None:
        self.cards: list[str] = archive.manifest["cards"]
        self._words = SparseTable.from_arrays(archive.arrays, "words")
        self._shape = SparseTable.from_arrays(archive.arrays, "shape")
        self._meanings, self._by_meaning = Meanings(archive.arrays), archive.arrays["meaning.weights"]
        self._bias = archive.arrays["bias"]

    def __call__(self, analysis: Analysis) -> Guess:
        words, length = self._words.totals(hashed_grams(analysis), len(self._bias))
        shape, _ = self._shape.totals(shape_grams(analysis), len(self._bias))
        scores = words / length + shape + self._meanings(analysis).dot(self._by_meaning) + self._bias
        likeliest = scores[: len(self.cards)].argpartition(-_LIKELIEST)[-_LIKELIEST:]
        ranked = sorted(zip(scores[likeliest].tolist(), likeliest.tolist(), strict=True), reverse=True)
        heads = dict(zip(HEADS, scores[len(self.cards) :].tolist(), strict=True))
        tone = max(TONES, key=lambda tone: heads[tone] - _TONE_LEAD * (tone == "good"))
        return Guess(
            {self.cards[number]: score for score, number in ranked},
            tone if heads[tone] > max(_LOWEST_BAR, _HIGHEST_BAR - _BAR_STEP * len(analysis.forms)) else "plain",
            {"good": heads["good"], **dict.fromkeys(TROUBLING, max(heads["bad"], heads["worry"]))},
            heads["advice"] > 0,
        )


@cache
def shipped_model(language: Language) -> FrameModel:
    return FrameModel(Archive.load(weights_path(language)))


def guess(analysis: Analysis, language: Language) -> Guess:
    return shipped_model(language)(analysis)
