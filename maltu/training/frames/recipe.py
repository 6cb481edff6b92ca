"""The frame model, from model-written examples.

A row of its data is a card's name, its tone, and messages that show it. `NAME?` marks messages that ask for advice on
the card, and the name `-` stories that teach only their tone.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVC

from maltu.features.grams import hashed_grams
from maltu.files import read_table
from maltu.language.analysis import analyse_many
from maltu.language.restyling import restyle
from maltu.language.types import Language
from maltu.models.archive import Archive
from maltu.models.frames.reader import SHAPE_WEIGHT, TONES, SparseTable, weights_path
from maltu.models.intent.acts import shape_grams
from maltu.training import word_vectors
from maltu.training.linear import Vocabulary, gram_matrix
from maltu.training.recipe import Recipe, files

NO_CARD = "-"

_ASKING_ADVICE = ("advice", "more-advice", "wording")
_CARD_C, _HEAD_C = 2.0, 0.5
_EMBEDDING = 1.0
_LEAST_WEIGHT = 0.25  # an n-gram's weight is divided by a length of about 40, so less than this moves no score
_LEAST_SHAPE_WEIGHT = 0.005


class Example(NamedTuple):
    text: str
    card: str
    tone: str
    seeks_advice: bool


def data_files(language: Language) -> list[Path]:
    return files(f"training/frames/data/{language}/*.tsv")


def read_examples(paths: Sequence[Path]) -> Iterator[Example]:
    for path in paths:
        for label, tone, *texts in read_table(path):
            card = label.removesuffix("?")
            yield from (Example(text, card, tone, label != card or card in _ASKING_ADVICE) for text in texts)


def _with_variant(example: Example, number: int, language: Language) -> list[Example]:
    """The example, and the same as another person would type it."""
    text = example.text
    other = restyle(text, ("casual", "polite")[number % 2]) if language == "ko" else text.lower().replace("'", "")
    if other == text or number % 3 == 0:
        other = other.rstrip("?.!") if other.endswith(("?", ".", "!")) else f"{other}."
    return [example, example._replace(text=other)] if other else [example]


def _separated(features: sparse.csr_array, wanted: NDArray[np.bool_], penalty: float) -> NDArray[np.float32]:
    machine = LinearSVC(C=penalty, dual=True, tol=0.01, random_state=0).fit(features, wanted)
    return np.append(machine.coef_[0], machine.intercept_).astype(np.float32)


def _pruned(buckets: NDArray[Any], squares: NDArray[Any], weights: NDArray[Any], least: float) -> SparseTable:
    kept = sparse.csr_array(np.where(np.abs(weights) < least, 0, weights))
    return SparseTable(buckets, squares, kept.indptr, kept.indices.astype(np.uint16), kept.data)


def fit(written: Sequence[Example], language: Language) -> Archive:
    examples = [each for number, example in enumerate(written) for each in _with_variant(example, number, language)]
    analyses = list(analyse_many(example.text for example in examples))
    grams, shapes = (gram_matrix(list(map(find, analyses))) for find in (hashed_grams, shape_grams))
    vocabulary = Vocabulary(min_rows=2, embedding=_EMBEDDING).fit(grams)
    shape_buckets = np.flatnonzero(np.bincount(shapes.indices) > 2).astype(np.int32)
    words = vocabulary.transform(grams)
    features = sparse.hstack([words, shapes[:, shape_buckets] * SHAPE_WEIGHT], format="csr", dtype=np.float64)

    labels, tones = np.array([e.card for e in examples]), np.array([e.tone for e in examples])
    cards, carded = sorted(set(labels.tolist()) - {NO_CARD}), labels != NO_CARD
    shown = features[carded]
    tasks = [(shown, labels[carded] == card, _CARD_C) for card in cards]
    tasks += [(features, tones == tone, _HEAD_C) for tone in TONES]
    tasks += [(features, np.array([example.seeks_advice for example in examples]), _HEAD_C)]
    fitted = np.array(Parallel(n_jobs=-1, prefer="threads")(delayed(_separated)(*task) for task in tasks))

    width = words.shape[1]
    table = vocabulary.weights(fitted[:, :width])
    shape = fitted[:, width:-1].T * SHAPE_WEIGHT
    arrays = _pruned(vocabulary.buckets_, vocabulary.idf_**2, table, _LEAST_WEIGHT).to_arrays("words")
    arrays |= _pruned(shape_buckets, np.ones(len(shape)), shape, _LEAST_SHAPE_WEIGHT).to_arrays("shape")
    return Archive({"cards": cards, "examples": len(written)}, arrays | {"bias": fitted[:, -1]})


def _recipe(language: Language) -> Recipe:
    paths = data_files(language)
    return Recipe(
        weights_path(language), lambda _: fit(list(read_examples(paths)), language), [*paths, word_vectors.WEIGHTS]
    )


KOREAN, ENGLISH = _recipe("ko"), _recipe("en")
