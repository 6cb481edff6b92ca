"""The network of models/frames, from model-written examples and chats."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from maltu.features.grams import hashed_grams
from maltu.language.analysis import analyse_many
from maltu.language.types import Language
from maltu.models.archive import Archive
from maltu.models.frames.reader import NORM_FLOOR, Guess, Inputs, inputs_of, weights_path
from maltu.models.linear import LinearModel
from maltu.training import word_vectors
from maltu.training.embedding import weighed
from maltu.training.frames.descent import WIDTH, Batch, Learner
from maltu.training.frames.examples import GROUPS, Example, data_files, labels_of, read_examples, variants
from maltu.training.linear import Array, Vocabulary, gram_matrix
from maltu.training.recipe import Recipe

_EPOCHS, _BATCH_ROWS = 12, 256
_VARIANT_SHARE = 0.4
_LEAST_ROWS = 5  # that have an n-gram, a message and its variant being two
_MEANING_SCALE, _SETTING_SCALE = 3.0, 0.12
_TEMPERATURES = (1.0, 1.0, 1.3, 1.8)  # of the heads; only chats teach the link, and it is the most oversure
_STEPS_PER_UNIT = 16  # rounded weights zip to a third


def _allowed(examples: Sequence[Example], labels: Sequence[Sequence[str]]) -> Array:
    def of_head(head: int, names: Sequence[str]) -> Array:
        written, rows = np.unique([example.labels[head] for example in examples], return_inverse=True)
        return np.array([np.isin(names, labels_of(label) or names) for label in written.tolist()])[rows]

    return np.hstack([of_head(head, names) for head, names in enumerate(labels)])


def _network(examples: Sequence[Example], inputs: Sequence[Inputs], language: Language) -> Archive:
    """`inputs` are those of the examples, and then those of their variants."""
    heads = zip(*(example.labels for example in examples), strict=True)
    labels = [sorted({name for label in set(head) if label[0] != "@" for name in labels_of(label)}) for head in heads]
    wholes = gram_matrix([hashed_grams(each.whole) for each in inputs])
    vocabulary = Vocabulary(_LEAST_ROWS, embedding=_MEANING_SCALE).fit(wholes)
    own = word_vectors.columns_of(language)
    vectors, idf = word_vectors.word_vectors().vectors[:, own] * np.float32(_MEANING_SCALE), vocabulary.idf_

    points = gram_matrix([hashed_grams(each.point) for each in inputs])
    wholes, points = (weighed(counts[:, vocabulary.buckets_], idf, NORM_FLOOR) for counts in (wholes, points))
    views = sparse.vstack([wholes + points, 2 * wholes], "csr")
    settings = gram_matrix([each.setting for each in inputs] * 2)
    setting_buckets = np.flatnonzero(np.bincount(settings.indices) >= 2 * _LEAST_ROWS).astype(np.int32)
    words = sparse.hstack([views[:, vocabulary.learned_], settings[:, setting_buckets] * _SETTING_SCALE], "csr")
    words, meanings = words.astype(np.float32), views[:, vocabulary.embedded_] @ vectors

    rng, allowed = np.random.default_rng(0), _allowed(examples, labels)
    learner = Learner(words.shape[1], vectors.shape[1], list(map(len, labels)), rng)
    # Chats are what it will meet, so theirs count twice.
    pool = np.repeat(np.arange(len(examples)), [1 + bool(example.last_act) for example in examples])
    for _ in range(_EPOCHS):
        for chosen in np.array_split(rng.permutation(pool), len(pool) // _BATCH_ROWS + 1):
            rows = chosen + len(examples) * (rng.random(len(chosen)) < _VARIANT_SHARE)
            rows = np.concatenate([rows, rows + len(inputs)])
            learner.step(Batch(words[rows], meanings[rows], allowed[chosen]))

    of_words, of_settings = np.split(learner.words.vectors, [len(vocabulary.learned_)])
    table = np.zeros((len(idf), WIDTH), np.float32)
    table[vocabulary.learned_] = of_words
    table[vocabulary.embedded_] += vectors @ learner.meanings
    table = np.column_stack([np.round(table * idf[:, None] * _STEPS_PER_UNIT) / _STEPS_PER_UNIT + 0, idf**2])
    used = table[:, :-1].any(axis=1)  # the other language's vectors are not
    arrays = LinearModel(vocabulary.buckets_[used], table[used], [0] * WIDTH).to_arrays("words")
    of_settings = np.pad(of_settings * _SETTING_SCALE, ((0, 0), (0, 1)))
    arrays |= LinearModel(setting_buckets, of_settings, [0] * WIDTH).to_arrays("setting")
    temperatures = np.repeat(np.array(_TEMPERATURES, np.float32), list(map(len, labels)))
    arrays |= {"output": (learner.output / temperatures[:, None]).astype(np.float16)}
    manifest = dict(zip(Guess._fields, labels, strict=True)) | {"examples": len(examples)}
    return Archive(manifest, arrays | {"bias": learner.bias / temperatures})


def fit(examples: Sequence[Example], language: Language) -> Archive:
    analyses = analyse_many([*(example.text for example in examples), *variants(examples, language)])
    inputs = [
        inputs_of(analysis, example.last_act, in_situation=example.in_situation)
        for analysis, example in zip(analyses, [*examples, *examples], strict=True)
    ]
    return _network(examples, inputs, language)


def _recipe(language: Language) -> Recipe:
    paths = data_files(language)
    inputs = [*paths, GROUPS, word_vectors.WEIGHTS]
    return Recipe(weights_path(language), lambda _: fit(list(read_examples(paths)), language), inputs)


KOREAN, ENGLISH = _recipe("ko"), _recipe("en")
