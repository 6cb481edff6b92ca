"""The frame model, from model-written examples.

A row of its data is a card's name, its tone, and messages that show it. `NAME?` marks messages that ask for advice on
the card, and the name `-` stories that teach only their tone.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVC

from maltu.features.grams import hashed_grams
from maltu.files import read_table
from maltu.language.analysis import analyse_many
from maltu.language.restyling import restyle
from maltu.language.types import Analysis, Language
from maltu.models.archive import Archive
from maltu.models.frames.reader import TONES, Meanings, SparseTable, content_buckets, weights_path
from maltu.models.intent.acts import shape_grams
from maltu.training import word_vectors
from maltu.training.linear import Array, Vocabulary, gram_matrix
from maltu.training.recipe import Recipe, files

NO_CARD = "-"

_ASKING_ADVICE = ("advice", "more-advice", "wording")
_GRAMMATICAL_FILES = ("general", "thread")
# The scales of n-grams, shape and meaning. "I like X" is told by its grammar, and a quarrel by its words.
_BY_GRAMMAR, _BY_MEANING = (1.0, 0.2, 0.15), (1.0, 0.07, 0.5)
_PENALTY = 0.3
_EMPHASIS, _HEAD_EMPHASIS = 6.0, 1.5  # of a card's few examples against all the others
_NEAREST, _SAMPLED = 3000, 2500  # other cards' examples that each card is fitted against
_STORY_WEIGHT = 2.0
_RARE = 5  # uses
_LEAST, _LEAST_OF_SHAPE = 0.5, 0.01  # smaller weights move no score: an n-gram's is divided by a length of about 50


class Example(NamedTuple):
    text: str
    card: str
    tone: str
    seeks_advice: bool
    by_grammar: bool


def data_files(language: Language) -> list[Path]:
    return files(f"training/frames/data/{language}/*.tsv")


def read_examples(paths: Sequence[Path]) -> Iterator[Example]:
    for path in paths:
        for label, tone, *texts in read_table(path):
            card = label.removesuffix("?")
            seeks_advice, by_grammar = label != card or card in _ASKING_ADVICE, path.stem.startswith(_GRAMMATICAL_FILES)
            yield from (Example(text, card, tone, seeks_advice, by_grammar) for text in texts)


def _with_variant(example: Example, number: int, language: Language) -> list[Example]:
    """The example and, for half of them or so, the same as another person would type it."""
    text = example.text
    if number % 2 and example.card != NO_CARD and not example.by_grammar:
        return [example]
    other = restyle(text, ("casual", "polite")[number // 2 % 2]) if language == "ko" else text.lower().replace("'", "")
    # Without its mark, a question about a topic would be just like the statement.
    if (other == text or number % 3 == 0) and not (example.by_grammar and example.card.startswith("ask-")):
        other = other.rstrip("?.!") if other.endswith(("?", ".", "!")) else f"{other}."
    return [example, example._replace(text=other)] if other else [example]


def _contrasting_rows(features: sparse.csr_array, wanted: NDArray[np.bool_], usable: NDArray[np.bool_]) -> Array:
    """A card's examples, those most like them, and a sample of the rest, which would hardly move the boundary."""
    likeness = np.where(usable, features @ (features[wanted].mean(axis=0) - _mean_row(features)), -np.inf)
    sampled = np.flatnonzero(usable)[:: max(1, int(usable.sum()) // _SAMPLED)]
    return np.unique(np.concatenate([np.flatnonzero(wanted), likeness.argsort()[-_NEAREST:], sampled]))


def _mean_row(features: sparse.csr_array) -> Array:
    return np.asarray(features[:: max(1, features.shape[0] // _SAMPLED)].mean(axis=0))


def _separated(
    features: sparse.csr_array, wanted: NDArray[np.bool_], emphasis: float, weights: Array | None = None
) -> NDArray[np.float32]:
    machine = LinearSVC(C=_PENALTY, class_weight={True: emphasis, False: 1}, dual=True, tol=0.03, random_state=0)
    machine.fit(features, wanted, weights)
    return np.append(machine.coef_[0], machine.intercept_).astype(np.float32)


def _pruned(buckets: Array, squares: Array, weights: Array, least: float) -> SparseTable:
    kept = sparse.csr_array(np.where(np.abs(weights) < least, 0, weights))
    return SparseTable(buckets, squares, kept.indptr, kept.indices.astype(np.uint16), kept.data)


def _meaning_arrays(analyses: Sequence[Analysis], language: Language) -> dict[str, Array]:
    arrays = Archive.load(word_vectors.WEIGHTS).arrays
    buckets, first = np.unique(arrays[f"{language}.buckets"], return_index=True)
    uses = Counter(bucket for analysis in analyses for bucket in content_buckets(analysis))
    rarity = np.log(len(analyses) / (np.array([uses[bucket] for bucket in buckets.tolist()]) + _RARE)) ** 2
    vectors = arrays[f"{language}.vectors"][first]
    return {"meaning.buckets": buckets, "meaning.vectors": vectors, "meaning.rarity": rarity.astype(np.float16)}


def fit(written: Sequence[Example], language: Language) -> Archive:
    examples = [each for number, example in enumerate(written) for each in _with_variant(example, number, language)]
    analyses = list(analyse_many(example.text for example in examples))
    grams, shapes = (gram_matrix(list(map(find, analyses))) for find in (hashed_grams, shape_grams))
    vocabulary = Vocabulary(min_rows=2).fit(grams)
    shape_buckets = np.flatnonzero(np.bincount(shapes.indices) > 2).astype(np.int32)
    arrays = _meaning_arrays(analyses, language)
    meanings = sparse.csr_array(np.array(list(map(Meanings(arrays), analyses))))
    parts = vocabulary.transform(grams), shapes[:, shape_buckets], meanings
    scaled = {
        scales: sparse.hstack([part * scale for part, scale in zip(parts, scales, strict=True)], "csr", np.float64)
        for scales in (_BY_GRAMMAR, _BY_MEANING)
    }

    labels, tones = np.array([e.card for e in examples]), np.array([e.tone for e in examples])
    cards, carded = sorted(set(labels.tolist()) - {NO_CARD}), labels != NO_CARD
    grammatical = {example.card for example in examples if example.by_grammar}
    scales = [_BY_GRAMMAR if card in grammatical else _BY_MEANING for card in cards]
    outputs = []
    for card, scale in zip(cards, scales, strict=True):
        rows = _contrasting_rows(scaled[scale], labels == card, carded)
        outputs.append(_separated(scaled[scale][rows], labels[rows] == card, _EMPHASIS))
    # A story is about nothing but its tone, so it counts for more there than a card's example does.
    weights = np.where(carded, 1.0, _STORY_WEIGHT)
    outputs += [_separated(scaled[_BY_MEANING], tones == tone, _HEAD_EMPHASIS, weights) for tone in TONES]
    seeking = np.array([example.seeks_advice for example in examples])
    fitted = np.array([*outputs, _separated(scaled[_BY_GRAMMAR], seeking, _HEAD_EMPHASIS)])

    factors = np.array([*scales, *[_BY_MEANING] * len(TONES), _BY_GRAMMAR], np.float32).T[:, :, None]
    *blocks, bias = np.split(fitted, np.cumsum([part.shape[1] for part in parts]), axis=1)
    words, shape, meaning = (block * factor for block, factor in zip(blocks, factors, strict=True))
    arrays |= _pruned(vocabulary.buckets_, vocabulary.idf_**2, vocabulary.weights(words), _LEAST).to_arrays("words")
    arrays |= _pruned(shape_buckets, np.ones(len(shape_buckets)), shape.T, _LEAST_OF_SHAPE).to_arrays("shape")
    arrays |= {"meaning.weights": np.ascontiguousarray(meaning.T), "bias": bias[:, 0]}
    return Archive({"cards": cards, "examples": len(written)}, arrays)


def _recipe(language: Language) -> Recipe:
    paths = data_files(language)
    return Recipe(
        weights_path(language), lambda _: fit(list(read_examples(paths)), language), [*paths, word_vectors.WEIGHTS]
    )


KOREAN, ENGLISH = _recipe("ko"), _recipe("en")
