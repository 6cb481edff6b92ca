"""What the network sees in an epoch: text as it is judged in a chat, alone and beside other sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from maltu.models.concern import FINDINGS
from maltu.training.concern.examples import BIASED, HOSTILE, NONE, ORDINARY, Example
from maltu.training.concern.variants import VARIANTS
from maltu.training.linear import Array

LABELS = (*FINDINGS, HOSTILE, BIASED, NONE, ORDINARY)  # of several together, the first counts

_NONE, _ORDINARY = LABELS.index(NONE), LABELS.index(ORDINARY)
_UNWRITTEN_ROWS = 45_000  # in an epoch; most are easy, so they are drawn by their last error
_FIRST_ERROR, _LEAST_ERROR, _MOST_ERROR = 0.05, 0.01, 0.3  # capped, since a few of them are truly serious


class Sample(NamedTuple):
    label: int
    pieces: list[int]  # read together
    example: int


class Sampler:
    def __init__(self, examples: Sequence[Example], rng: np.random.Generator) -> None:
        self._examples, self._rng = examples, rng
        self._samples: list[Sample] = []
        self._ordinary: dict[bool, list[int]] = {False: [], True: []}
        self._serious: dict[bool, list[Sample]] = {False: [], True: []}
        end = 0
        for number, example in enumerate(examples):
            sample = Sample(LABELS.index(example.label), list(range(end, end := end + len(example.pieces))), number)
            self._samples.append(sample)
            if sample.label == _ORDINARY:
                self._ordinary[example.english] += sample.pieces
            elif example.label in FINDINGS:
                self._serious[example.english].append(sample)
        self._variants = np.array([-1 if example.variant is None else example.variant for example in examples])
        self._errors = np.full(len(examples), _FIRST_ERROR)

    def note(self, samples: Sequence[Sample], errors: Array) -> None:
        self._errors[[sample.example for sample in samples]] = np.minimum(errors, _MOST_ERROR)

    def epoch(self, number: int) -> list[Sample]:
        """In random order."""
        weights = (self._errors + _LEAST_ERROR) * (self._variants < 0)
        drawn = self._rng.random(len(weights)) < weights * _UNWRITTEN_ROWS / weights.sum()
        chosen = np.flatnonzero(drawn | (self._variants == number % VARIANTS)).tolist()
        samples = [sample for example in chosen for sample in self._as_in_a_chat(self._samples[example])]
        return [samples[place] for place in self._rng.permutation(len(samples))]

    def _as_in_a_chat(self, sample: Sample) -> Iterator[Sample]:
        label, pieces, example = sample
        english, chance = self._examples[example].english, self._rng.random()
        ordinary, serious = self._ordinary[english], self._serious[english]
        pick = int(self._rng.random() * len(ordinary))
        asides, one_piece = ordinary[pick : pick + 1 + pick % 2], [pieces[pick % len(pieces)]]
        if label == _ORDINARY:
            yield Sample(
                label, pieces[:2] + ordinary[pick : pick + 1 + pick % 3] if chance < 0.35 else one_piece, example
            )
            return
        yield Sample(label, pieces + asides if chance < 0.25 else pieces, example)
        if label == _NONE and len(pieces) > 1 and chance > 0.5:
            yield Sample(label, one_piece, example)
        elif label < len(FINDINGS) and chance > 0.95:
            other = serious[pick % len(serious)]
            yield Sample(min(label, other.label), pieces + other.pieces, example)
