"""The network of models/concern, from model-written signs and lookalikes, and ordinary text."""

from collections.abc import Iterator, Sequence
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
from maltu.training.concern.examples import BIASED, HOSTILE, NONE, ORDINARY, Example, Row
from maltu.training.linear import Array, Vocabulary, gram_matrix
from maltu.training.recipe import Recipe
from maltu.training.relationship.corpus import CHAT_AND_SCENES

_LABELS = (*FINDINGS, HOSTILE, BIASED, NONE, ORDINARY)  # of several together, the first counts
_NONE, _ORDINARY = _LABELS.index(NONE), _LABELS.index(ORDINARY)
_OFFENSIVE = [_LABELS.index(label) for label in ("hate", HOSTILE, BIASED)]
_EPOCHS, _BATCH_ROWS = 6, 256
_LEAST_WRITTEN, _LEAST_ROWS = 8, 100  # an n-gram is kept when either many pieces have it
_MOST_JOINED = 4
_STEPS_PER_UNIT = 8  # rounded weights zip to a third

Sample = tuple[int, list[int]]  # a label, and the pieces that are read together


def _samples(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[Sample]:
    """One epoch: text as it is judged in a chat, alone, beside ordinary sentences and beside other serious ones."""
    ends = np.cumsum([len(example.pieces) for example in examples]).tolist()
    spans = [list(range(end - len(example.pieces), end)) for example, end in zip(examples, ends, strict=True)]
    for english in (False, True):
        own = [(_LABELS.index(e.label), span) for e, span in zip(examples, spans, strict=True) if e.english == english]
        ordinary = [piece for label, span in own if label == _ORDINARY for piece in span]
        serious = [sample for sample in own if sample[0] < len(FINDINGS)]
        for (label, span), chance, pick in zip(own, rng.random(len(own)), rng.random(len(own)), strict=True):
            start = int(pick * len(ordinary))
            others = ordinary[start : start + 1 + start % (_MOST_JOINED - 1)]
            if label == _ORDINARY:
                yield label, others if chance < 0.25 else [span[start % len(span)]]
                continue
            yield label, span
            if chance < 0.4:
                yield label, span + others[:2]
            elif label == _NONE and len(span) > 1:
                yield label, [span[start % len(span)]]
            elif label < len(FINDINGS) and chance > 0.9:
                other_label, other_span = serious[int(pick * len(serious))]
                yield min(label, other_label), span + other_span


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
        offsets = np.cumsum([0, *(len(span) for _, span in samples)], dtype=np.int32)
        members = np.array([piece for _, span in samples for piece in span], np.int32)
        joining = sparse.csr_array((np.ones(len(members), np.float32), members, offsets), (len(samples), len(pieces)))
        words = joining @ counts
        words.data *= idf[words.indices] / np.repeat(np.sqrt(words @ idf**2 + NORM_FLOOR), np.diff(words.indptr))
        labels = np.array([label for label, _ in samples])
        return Batch(words, np.sign(joining @ themes), np.minimum(labels, len(FINDINGS)), np.isin(labels, _OFFENSIVE))

    rng = np.random.default_rng(0)
    learner = Learner(len(idf), themes.shape[1], len(FINDINGS) + 1, rng)
    for _ in range(_EPOCHS):
        samples = list(_samples(examples, rng))
        for chosen in np.array_split(rng.permutation(len(samples)), len(samples) // _BATCH_ROWS + 1):
            learner.step(batch([samples[number] for number in chosen]))

    table = np.column_stack([np.round(learner.words * idf[:, None] * _STEPS_PER_UNIT) / _STEPS_PER_UNIT + 0, idf**2])
    arrays = LinearModel(vocabulary.buckets_, table, learner.hidden_bias.tolist()).to_arrays("words")
    arrays |= {"output": _against_none(learner.output), "output_bias": _against_none(learner.output_bias)}
    return Archive({"findings": FINDINGS, "themes": theme_names()}, arrays | {"themes": learner.themes})


def _against_none(weights: Array) -> Array:
    findings, none, offence = np.split(weights, [-2, -1], axis=-1)
    return np.concatenate([findings - none, offence], axis=-1)


def fit(folder: Path, written: Sequence[Row] | None = None) -> Archive:
    rows = text.with_variants(text.written_rows() if written is None else written)
    return _network(list(text.examples_of([*rows, *text.unlabelled_rows(folder)])))


RECIPE = Recipe(WEIGHTS, fit, [*text.WRITTEN, *TABLES.values(), *CHAT_AND_SCENES], text.PUBLIC_SETS)
