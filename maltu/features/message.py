"""Everything that the models take from one message. Training and serving both start here."""

from typing import NamedTuple

from maltu.features.address import Address, addresses
from maltu.features.content import CONTENT, content_features
from maltu.features.cues import CUES, cues_of
from maltu.features.grams import Grams, hashed_grams
from maltu.language.speech_level import speech_level
from maltu.language.types import Analysis, SpeechLevel

COUNTED = CONTENT + CUES

_POSITIONS = {name: position for position, name in enumerate(COUNTED)}
_NO_CUES = [0.0] * len(CUES)


class MessageFeatures(NamedTuple):
    counts: list[float]  # in the order of COUNTED
    grams: Grams
    level: SpeechLevel
    addresses: list[Address]


def message_features(analysis: Analysis, *, sticker: bool = False) -> MessageFeatures:
    level = speech_level(analysis)
    found = addresses(analysis)
    counts = content_features(analysis, level, sticker=sticker) + _NO_CUES
    for cue in cues_of(analysis, level, found):
        counts[_POSITIONS[cue]] = 1.0
    return MessageFeatures(counts, hashed_grams(analysis), level, found)
