"""What is measured on each conversation: entropies, sentence valence, and counts of emotion words."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from maltu.features.grams import hashed_grams
from maltu.language.affect_words import plutchik_counts, polarity_counts
from maltu.language.analysis import analyse_many
from maltu.language.types import Analysis
from maltu.models.affect import AffectReader, AffectState, MoodMethod
from maltu.models.reading import MOODS
from maltu.study.analysis.nrc import CATEGORIES
from maltu.study.analysis.sources import Transcript

WordCounter = Callable[[Analysis], Counter[str]]

VALENCE = ("minimum", "q1", "median", "mean", "q3", "maximum")
PAPER_COLUMNS = (*VALENCE, "entropy", *CATEGORIES)

_BATCH = 200  # conversations analysed together


def plain_entropy(symbols: Iterable[Hashable]) -> float:
    counts = Counter(symbols)
    return sum(count / counts.total() * math.log2(counts.total() / count) for count in counts.values())


def paper_entropy(states: str) -> float:
    """What the paper prints: bits divided by length. Its tests reproduce only with its rounding, which makes ties."""
    return round(plain_entropy(states) / len(states), 5)


def transition_entropy(states: str) -> float:
    """The uncertainty of the next state given this one, which unlike the other two depends on order."""
    return max(0.0, plain_entropy(pairwise(states)) - plain_entropy(states[:-1]))


def own_words(analysis: Analysis) -> Counter[str]:
    positive, negative = polarity_counts(analysis)
    return plutchik_counts(analysis) + Counter(positive=positive, negative=negative)


def _sentences(analysis: Analysis) -> Iterator[Analysis]:
    """An emoticon after the full stop stays with its sentence."""
    morphemes = analysis.morphemes
    starts, ended = [0], False
    for position, morpheme in enumerate(morphemes):
        if ended and (morpheme.tag == "SL" or not morpheme.tag.startswith(("S", "W"))):
            starts.append(position)
            ended = False
        ended |= morpheme.tag == "SF"
    for start, end in pairwise([*starts, len(morphemes)] if morphemes else []):
        text = analysis.text[morphemes[start].start : morphemes[end - 1].end]
        yield Analysis(text, analysis.language, morphemes[start:end], analysis.forms[start:end])


def _states(reader: AffectReader, analyses: list[Analysis], times: list[float]) -> str:
    state = AffectState()
    moods = (
        reader.read(state, analysis, hashed_grams(analysis), time).mood
        for analysis, time in zip(analyses, times or [0.0] * len(analyses), strict=True)
    )
    return "0" + "".join(str(MOODS.index(mood)) for mood in moods)


def _word_measures(analyses: list[Analysis], count: WordCounter) -> dict[str, Any]:
    counts = [count(sentence) for analysis in analyses for sentence in _sentences(analysis)] or [Counter()]
    valences = [sentence["positive"] - sentence["negative"] for sentence in counts]
    minimum, q1, median, q3, maximum = np.quantile(valences, [0, 0.25, 0.5, 0.75, 1])
    statistics = dict(zip(VALENCE, (minimum, q1, median, np.mean(valences), q3, maximum), strict=True))
    return (
        statistics | {name: sum(sentence[name] for sentence in counts) for name in CATEGORIES} | {"valences": valences}
    )


def measure(
    transcripts: Sequence[Transcript], mood_method: MoodMethod | None = None, count: WordCounter = own_words
) -> pd.DataFrame:
    """A row per conversation. Moods that a transcript already has are read again only if a method is named."""
    with_text = any(text for transcript in transcripts for text in transcript.texts)
    reader = AffectReader(mood_method or "maltu") if with_text else None
    rows = []
    for start in range(0, len(transcripts), _BATCH):
        batch = transcripts[start : start + _BATCH]
        analysed = analyse_many(text for transcript in batch for text in transcript.texts)
        for transcript in batch:
            analyses, states = list(islice(analysed, len(transcript.texts))), transcript.states
            if reader and (mood_method or not states):
                states = _states(reader, analyses, transcript.times)
            row = {
                "group": transcript.group,
                "states": states,
                "entropy": paper_entropy(states),
                "plain_entropy": plain_entropy(states),
                "transition_entropy": transition_entropy(states),
            }
            rows.append(row | _word_measures(analyses, count) if with_text else row)
    return pd.DataFrame(rows)
