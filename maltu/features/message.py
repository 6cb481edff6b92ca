"""Everything that the models take from one message. Training and serving both start here."""

from functools import cache
from typing import NamedTuple

import numpy as np

from maltu.features.address import Address, addresses
from maltu.features.ages import stated_ages
from maltu.features.content import CONTENT, content_features
from maltu.features.cues import CUES, cues_of
from maltu.features.grams import Grams, hashed_grams, morpheme_bucket
from maltu.language.speech_level import speech_level
from maltu.language.types import Analysis, SpeechLevel

COUNTED = CONTENT + CUES

# The relationship's lexical model weighs each cue as one more n-gram.
CUE_BUCKETS = {cue: morpheme_bucket(cue, "@") for cue in CUES}

_POSITIONS = {name: position for position, name in enumerate(COUNTED)}
_NO_CUES = [0.0] * len(CUES)


class MessageFeatures(NamedTuple):
    counts: list[float]  # in the order of COUNTED
    grams: Grams
    grams_and_cues: Grams
    level: SpeechLevel
    addresses: list[Address]
    ages: list[str]  # as stated by the writer


@cache
def _address_bucket(address: Address) -> int:
    return morpheme_bucket(f"{address.use} {address.word}", "@")


def message_features(analysis: Analysis, *, sticker: bool = False) -> MessageFeatures:
    level = speech_level(analysis)
    found = addresses(analysis)
    counts = content_features(analysis, level, sticker=sticker) + _NO_CUES
    buckets = [_address_bucket(address) for address in found]
    for cue in sorted(cues_of(analysis, level, found)):
        counts[_POSITIONS[cue]] = 1.0
        buckets.append(CUE_BUCKETS[cue])
    grams = hashed_grams(analysis)
    with_cues = np.concatenate((grams, np.array(buckets, np.int32)))
    return MessageFeatures(counts, grams, with_cues, level, found, stated_ages(analysis))
