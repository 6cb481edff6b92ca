"""The relationship over many stretches of talk.

A majority vote would call most couples friends, as most of what they write is what friends write. So each class is a
mixture of readings, and the verdict is the class whose mixture best explains the chat's.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from maltu.features.cues import CUES
from maltu.files import data_file, read_table
from maltu.models.linear import softmax
from maltu.models.relationship.bundle import Bundle
from maltu.people import RELATIONSHIPS, Relationship
from maltu.study.portrait.stretches import Stretch

_MIXTURES = {name: list(map(float, shares)) for name, *shares in read_table(data_file(__file__, "mixtures.tsv"))}
_LOG_MIXTURES = np.log([_MIXTURES[name] for name in RELATIONSHIPS])
_MOST_VOTES = 5  # one pair's stretches are far from independent, so no number of them counts for more

_MOST_REASONS = 4
_LEAST_LIFT = 1.25
_LEAST_RATE = 0.005


def votes(stretches: Sequence[Stretch]) -> list[float]:
    totals = [0.0] * len(RELATIONSHIPS)
    for stretch in stretches:
        totals[stretch.reads_as] += stretch.weight
    return totals


def verdict(stretches: Sequence[Stretch]) -> dict[Relationship, float] | None:
    """None when nothing was written."""
    if not sum(cast := votes(stretches)):
        return None
    odds = _LOG_MIXTURES @ cast * _MOST_VOTES / (_MOST_VOTES + sum(cast))
    return dict(zip(RELATIONSHIPS, softmax(odds.tolist()), strict=True))


def leader(probabilities: dict[Relationship, float]) -> Relationship:
    return max(probabilities, key=probabilities.__getitem__)


def reasons(bundle: Bundle, stretches: Sequence[Stretch], label: Relationship) -> dict[str, float]:
    """The cues that are both frequent here and typical of `label`, each with the share of messages that show it."""
    shown = Counter(cue for stretch in stretches for cue in stretch.cues)
    messages = sum(len(stretch.messages) for stretch in stretches)
    strengths = {}
    for cue in CUES:
        lift = bundle.lifts[cue][RELATIONSHIPS.index(label)] if cue in bundle.lifts else 0
        if cue != "english" and lift >= _LEAST_LIFT and shown[cue] >= _LEAST_RATE * messages:
            strengths[cue] = math.sqrt(shown[cue]) * math.log(lift)
    return {cue: shown[cue] / messages for cue in sorted(strengths, key=lambda cue: -strengths[cue])[:_MOST_REASONS]}
