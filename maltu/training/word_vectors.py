"""Pretrained word embeddings, which let a lexical model score words that its training text never used.

Korean vectors come from Kiwi's language model and English ones from all-MiniLM-L6-v2, both under Apache-2.0. They are
used in fitting only: their part is folded into the model's per-bucket weights, so they cost nothing in a chat.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import Grams, morpheme_bucket
from maltu.files import data_file
from maltu.language.korean.morphemes import kiwi
from maltu.language.types import Language
from maltu.models.archive import Archive
from maltu.training.recipe import Recipe

WEIGHTS = data_file(__file__, "word_vectors.zip")
DIMENSIONS = 96  # per language; each language has columns of its own

_KOREAN_MORPHEMES = 30_000  # Kiwi numbers them by frequency
_KOREAN_TAGS = ("NNG", "NNP", "NP", "VV", "VA", "MAG", "IC", "XR", "EF")
_ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
_ENGLISH_WORDS = 14_000
_INT8_SCALE = 300

Vectors = NDArray[np.float32]


class WordVectors(NamedTuple):
    buckets: Grams  # sorted
    vectors: Vectors  # of unit length


def _reduced(vectors: NDArray[Any]) -> NDArray[np.int8]:
    centred = vectors - vectors.mean(axis=0)
    principal = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:]
    principal /= np.linalg.norm(principal, axis=1, keepdims=True)
    return np.asarray((principal * _INT8_SCALE).round().clip(-127, 127), np.int8)


def _korean() -> tuple[list[int], NDArray[Any]]:
    """Kiwi gives only cosines, so the vectors are recovered from the cosines to some anchor words (Nyström)."""
    analyser = kiwi()
    similarity = analyser.morpheme_similarity
    tokens = {number: analyser.morpheme(number) for number in range(100, _KOREAN_MORPHEMES)}
    numbers = [n for n, token in tokens.items() if token.tag.startswith(_KOREAN_TAGS) and similarity(n, n) > 0]
    anchors = numbers[:: len(numbers) // 600]
    cosines = np.array([[similarity(number, anchor) for anchor in anchors] for number in numbers])
    values, axes = np.linalg.eigh([[similarity(one, other) for one in anchors] for other in anchors])
    strong = values > 0.02
    buckets = [morpheme_bucket(tokens[number].form, tokens[number].tag) for number in numbers]
    return buckets, cosines @ axes[:, strong] / np.sqrt(values[strong])


def _english() -> tuple[list[int], NDArray[Any]]:
    import onnxruntime
    from huggingface_hub import hf_hub_download

    vocabulary = json.loads(Path(hf_hub_download(_ENGLISH_MODEL, "tokenizer.json")).read_bytes())["model"]["vocab"]
    words = [word for word in sorted(vocabulary, key=vocabulary.get) if word.isascii() and word.isalpha()]
    words = [word for word in words if len(word) > 1][:_ENGLISH_WORDS]
    ids = np.array([[vocabulary["[CLS]"], vocabulary[word], vocabulary["[SEP]"]] for word in words])
    encoder = onnxruntime.InferenceSession(hf_hub_download(_ENGLISH_MODEL, "onnx/model.onnx"))
    states = [
        encoder.run(None, {"input_ids": part, "attention_mask": np.ones_like(part), "token_type_ids": 0 * part})[0]
        for part in np.array_split(ids, 30)
    ]
    return [morpheme_bucket(word, "SL") for word in words], np.concatenate(states).mean(axis=1)


def _fit(_: Path) -> Archive:
    archive = Archive({"ko": "Kiwi's language model", "en": _ENGLISH_MODEL})
    for language, (buckets, vectors) in {"ko": _korean(), "en": _english()}.items():
        archive.arrays[f"{language}.buckets"] = np.array(buckets, np.int32)
        archive.arrays[f"{language}.vectors"] = _reduced(vectors)
    return archive


RECIPE = Recipe(WEIGHTS, _fit, downloads=True)


def columns_of(language: Language) -> slice:
    return slice(DIMENSIONS) if language == "ko" else slice(DIMENSIONS, None)


@cache
def word_vectors() -> WordVectors:
    arrays = Archive.load(WEIGHTS).arrays
    korean = np.pad(arrays["ko.vectors"], ((0, 0), (0, DIMENSIONS)))
    english = np.pad(arrays["en.vectors"], ((0, 0), (DIMENSIONS, 0)))
    # Where two words share a bucket, the commoner comes first and keeps it.
    buckets, first = np.unique(np.concatenate([arrays["ko.buckets"], arrays["en.buckets"]]), return_index=True)
    return WordVectors(buckets, (np.concatenate([korean, english])[first] / _INT8_SCALE).astype(np.float32))
