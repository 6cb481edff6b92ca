"""LENNA 1 and 2 as published, for replication. Their naive Bayes ignores negation and is never neutral."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from functools import cache

from maltu.files import data_file, read_table
from maltu.language.affect_words import valence
from maltu.language.lexicon import Lexicon
from maltu.language.types import Analysis, Language
from maltu.models.affect.scores import sigmoid
from maltu.models.reading import MOODS, Mood

# Each state's inputs: 1 for low arousal, and 1 for pleasant.
_INPUTS: dict[Mood, tuple[int, int]] = {state: divmod(number, 2) for number, state in enumerate(MOODS[1:])}
_TARGETS: dict[Mood, float] = {"stress": 0.0, "excitement": 0.5, "depression": 0.75, "calm": 1.0}
_RATE = 0.05
_FIRST_BIAS = 0.3


class Perceptron:
    """Maps arousal and valence to a state. The paper fixes the bias, and then stress cannot be told from excitement."""

    def __init__(self, epochs: int = 1000, *, seed: int = 0, learn_bias: bool = True) -> None:
        chance = random.Random(seed)
        self.arousal_weight, self.valence_weight, self.bias = chance.random(), chance.random(), _FIRST_BIAS
        for _ in range(epochs):
            for state, (low, pleasant) in _INPUTS.items():
                step = _RATE * (_TARGETS[state] - self.output(low, pleasant))
                self.arousal_weight += step * low
                self.valence_weight += step * pleasant
                self.bias += step * learn_bias

    def output(self, low: int, pleasant: int) -> float:
        return sigmoid(self.arousal_weight * low + self.valence_weight * pleasant + self.bias)

    def state(self, low: int, pleasant: int) -> Mood:
        output = self.output(low, pleasant)
        return min(_TARGETS, key=lambda state: abs(_TARGETS[state] - output))


class _Bayes:
    """Two-class naive Bayes with add-one smoothing. With no known word, the priors decide."""

    def __init__(self, examples: Sequence[tuple[str, int]]) -> None:
        counts, sizes = Counter(examples), Counter(side for _, side in examples)
        words = {word for word, _ in examples}
        size_ratio = (sizes[0] + len(words)) / (sizes[1] + len(words))
        self._prior = math.log(sizes[1] / sizes[0])
        self._odds = {word: math.log((counts[word, 1] + 1) / (counts[word, 0] + 1) * size_ratio) for word in words}

    def side(self, words: Sequence[str]) -> int:
        return int(self._prior + sum(self._odds[word] for word in words) > 0)


@cache
def _classifiers(language: Language) -> tuple[Lexicon[str], _Bayes, _Bayes]:
    rows = read_table(data_file(__file__, "lenna_words.tsv"))
    words = {state: patterns for row_language, state, *patterns in rows if row_language == language}
    arousal, pleasantness = (
        _Bayes([(word, inputs[axis]) for state, inputs in _INPUTS.items() for word in words[state]]) for axis in (0, 1)
    )
    return Lexicon({word: word for patterns in words.values() for word in patterns}.items()), arousal, pleasantness


class Lenna:
    def __init__(self, version: int) -> None:
        self._version = version
        self._perceptron = Perceptron()

    def next_state(self, previous: Mood, analysis: Analysis) -> Mood:
        lexicon, arousal, pleasantness = _classifiers(analysis.language or "en")
        words = [hit.value for hit in lexicon.find(analysis)]
        if self._version == 1:
            pleasant = pleasantness.side(words)
        elif polarity := valence(analysis):
            pleasant = int(polarity > 0)
        elif previous == "neutral":
            return previous
        else:  # a polarity of 0 is no evidence
            pleasant = _INPUTS[previous][1]
        return self._perceptron.state(arousal.side(words), pleasant)
