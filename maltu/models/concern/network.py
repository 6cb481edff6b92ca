"""A network with one hidden layer, over n-grams and themes: harm is mostly a conjunction."""

from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import Grams
from maltu.files import data_file
from maltu.models.archive import Archive
from maltu.models.linear import Arrays, LinearModel

WEIGHTS = data_file(__file__, "concern.zip")
NORM_FLOOR = 300.0  # added to the squared length of the n-grams, or a lone word would speak as loudly as a sentence

Floats = NDArray[np.float32]


class Network:
    """A piece of text becomes a row of evidence. The rows of several pieces add up to that of all of them together."""

    def __init__(self, arrays: Arrays) -> None:
        self._words = LinearModel.from_arrays(arrays, "words")
        self._hidden_bias = np.array(self._words.bias, np.float32)
        self._themes, self._output, self._output_bias = arrays["themes"], arrays["output"], arrays["output_bias"]
        self._first_theme = len(self._hidden_bias) + 1
        self.width = self._first_theme + len(self._themes)
        self.fingerprint = crc32(self._output.tobytes())

    def evidence(self, grams: Grams, themes: set[int]) -> Floats:
        """The n-grams' sum for each hidden unit, their squared length, and a count for each theme."""
        row = np.zeros(self.width, np.float32)
        row[: self._first_theme] = self._words.sums(grams)
        for theme in themes:
            row[self._first_theme + theme] = 1
        return row

    def scores(self, evidence: Floats) -> Floats:
        """For each row, the log odds of each finding against none, and last those of an insult or a bias."""
        first = self._first_theme
        hidden = evidence[:, : first - 1] / np.sqrt(evidence[:, first - 1 : first] + NORM_FLOOR)
        hidden += np.sign(evidence[:, first:]).dot(self._themes)
        hidden += self._hidden_bias
        scores: Floats = np.maximum(hidden, 0).dot(self._output) + self._output_bias
        return scores


@cache
def shipped_network() -> Network:
    return Network(Archive.load(WEIGHTS).arrays)
