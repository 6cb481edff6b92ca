"""Hashed n-grams: computed once per message, and read by every lexical model."""

import re
from array import array
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from maltu.language.types import Analysis, once_per_analysis

Grams = NDArray[np.int32]

BUCKET_BITS = 20
BUCKETS = 1 << BUCKET_BITS

_MULTIPLIER = 0x9E3779B1
MULTIPLIER = np.array(_MULTIPLIER, np.uint32)  # or NumPy would convert it for each product
# Links and digits are flattened, so that no address or number can be learned.
_LINK = re.compile(r"https?://\S+|www\.\S+|\b[\w.+-]{1,64}@[\w-]+\.[\w.]+")
_DIGITS = re.compile(r"\d+")
_FLATTENED_TAGS = frozenset({"SN", "W_SERIAL", "W_URL", "W_EMAIL", "W_MENTION"})


def _morpheme_code(form: str, tag: str) -> int:
    return crc32((tag if tag in _FLATTENED_TAGS else f"{form}/{tag[:2]}").encode())


def morpheme_bucket(form: str, tag: str) -> int:
    """The bucket in which `hashed_grams` counts this morpheme."""
    return (_morpheme_code(form, tag) * _MULTIPLIER & 0xFFFFFFFF) >> (32 - BUCKET_BITS)


def buckets_of(codes: NDArray[np.uint32], bits: int = BUCKET_BITS) -> Grams:
    """Sorted and distinct."""
    buckets = codes * MULTIPLIER >> (32 - bits)
    buckets.sort()
    return np.concatenate((buckets[:1], buckets[1:][buckets[1:] != buckets[:-1]])).view(np.int32)


@once_per_analysis
def hashed_grams(analysis: Analysis) -> Grams:
    """The sorted, distinct buckets of a message's character n-grams and its morphemes, alone and in pairs."""
    text = analysis.text.lower()
    if "@" in text or "://" in text or "www." in text:
        text = _LINK.sub("@", text)
    text = f" {' '.join(_DIGITS.sub('0', text).split())} "
    morphemes = array("I", [_morpheme_code(form, tag) for form, tag, _, _ in analysis.morphemes])
    codes, end = np.frombuffer(text.encode("utf-32-le") + morphemes, np.uint32), len(text)

    pairs = codes[:-1] * MULTIPLIER + codes[1:]
    triples = pairs[: end - 2] * MULTIPLIER + codes[2:end]
    if analysis.language == "en":  # a letter says less than a syllable
        fours = triples[:-1] * MULTIPLIER + codes[3:end]
        spelling = (triples, fours, fours[:-1] * MULTIPLIER + codes[4:end])
    else:
        spelling = (codes[1 : end - 1], pairs[: end - 1], triples)
    return buckets_of(np.concatenate((*spelling, codes[end:], pairs[end:])))
