"""The network of models/concern, from model-written signs and lookalikes, and ordinary text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from maltu.features.grams import BUCKETS
from maltu.models.archive import Archive
from maltu.models.concern import FINDINGS
from maltu.models.concern.network import NORM_FLOOR, WEIGHTS
from maltu.models.concern.themes import TABLES, theme_names
from maltu.models.linear import LinearModel
from maltu.training.concern import examples as text
from maltu.training.concern.descent import Batch, Learner
from maltu.training.concern.examples import BIASED, HOSTILE, NONE, Example, Row
from maltu.training.concern.sampling import LABELS, Sample, Sampler
from maltu.training.embedding import weighed
from maltu.training.linear import Array, Vocabulary, gram_matrix
from maltu.training.recipe import Recipe

_OFFENSIVE = [LABELS.index(label) for label in ("hate", HOSTILE, BIASED)]
_EPOCHS, _BATCH_ROWS = 36, 256
_LEAST_WRITTEN, _LEAST_ROWS = 12, 100  # an n-gram is kept when either many pieces have it
_STEPS_PER_UNIT = 8  # rounded weights zip to a third


def _network(examples: Sequence[Example]) -> Archive:
    pieces = [piece for example in examples for piece in example.pieces]
    counts = gram_matrix([grams for grams, _ in pieces])
    written = np.array([example.label in (*FINDINGS, NONE) for example in examples for _ in example.pieces])
    in_written, in_all = (np.bincount(each.indices, minlength=BUCKETS) for each in (counts[written], counts))
    vocabulary = Vocabulary(_LEAST_WRITTEN).fit(counts, (in_written >= _LEAST_WRITTEN) | (in_all >= _LEAST_ROWS))
    counts, idf = counts[:, vocabulary.buckets_], vocabulary.idf_
    themes = np.zeros((len(pieces), len(theme_names())), np.float32)
    for row, (_, found) in zip(themes, pieces, strict=True):
        row[list(found)] = 1

    def batch(samples: Sequence[Sample]) -> Batch:
        offsets = np.cumsum([0, *(len(sample.pieces) for sample in samples)], dtype=np.int32)
        members = np.array([piece for sample in samples for piece in sample.pieces], np.int32)
        joining = sparse.csr_array((np.ones(len(members), np.float32), members, offsets), (len(samples), len(pieces)))
        words = weighed(joining @ counts, idf, NORM_FLOOR)
        labels = np.array([sample.label for sample in samples])
        return Batch(words, np.sign(joining @ themes), np.minimum(labels, len(FINDINGS)), np.isin(labels, _OFFENSIVE))

    rng = np.random.default_rng(0)
    learner = Learner(len(idf), themes.shape[1], len(FINDINGS) + 1, rng)
    sampler = Sampler(examples, rng)
    for epoch in range(_EPOCHS):
        samples = sampler.epoch(epoch)
        for start in range(0, len(samples), _BATCH_ROWS):
            chosen = samples[start : start + _BATCH_ROWS]
            sampler.note(chosen, learner.step(batch(chosen), (epoch + start / len(samples)) / _EPOCHS))

    table = np.column_stack(
        [np.round(learner.words.vectors * idf[:, None] * _STEPS_PER_UNIT) / _STEPS_PER_UNIT + 0, idf**2]
    )
    arrays = LinearModel(vocabulary.buckets_, table, learner.hidden_bias.tolist()).to_arrays("words")
    arrays |= {"output": _against_none(learner.output), "output_bias": _against_none(learner.output_bias)}
    return Archive({"findings": FINDINGS, "themes": theme_names()}, arrays | {"themes": learner.themes})


def _against_none(weights: Array) -> Array:
    findings, none, offence = np.split(weights, [-2, -1], axis=-1)
    return np.concatenate([findings - none, offence], axis=-1)


def fit(folder: Path, written: Sequence[Row] | None = None) -> Archive:
    rows = text.with_variants(text.written_rows() if written is None else written)
    return _network(list(text.examples_of([*rows, *text.unlabelled_rows(folder)])))


RECIPE = Recipe(WEIGHTS, fit, [*text.WRITTEN, *TABLES.values(), *text.CORPUS], text.PUBLIC_SETS)
