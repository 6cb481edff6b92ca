"""The shipped readers beside baselines, on text that they were not trained on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from maltu.features.grams import hashed_grams
from maltu.files import data_file, read_table
from maltu.language.affect_words import feelings, valence
from maltu.language.analysis import analyse_many
from maltu.language.types import Analysis
from maltu.models.affect import MOOD_METHODS, Affect, AffectReader, AffectState, MoodMethod
from maltu.training.affect.examples import word_list_labels
from maltu.training.public_sets import read_set
from maltu.training.relationship.scoring import score

Row = dict[str, str | float]

_KOREAN_EMOTIONS = {"기쁨": "happy", "슬픔": "sad", "분노": "angry", "두려움": "scared"}
_NO_ANSWER = "none"


def _first_readings(analyses: Iterable[Analysis], method: MoodMethod = "maltu") -> list[Affect]:
    reader = AffectReader(method)
    return [reader.read(AffectState(), analysis, hashed_grams(analysis), 0) for analysis in analyses]


def _split(rows: Iterable[Sequence[str]]) -> tuple[list[str], list[Analysis]]:
    labels, texts = zip(*rows, strict=True)
    return list(labels), list(analyse_many(texts))


def _held_out_moods() -> list[list[str]]:
    return read_table(data_file(__file__, "held_out_moods.tsv"))


def _scored(data: str, truth: list[str], guesses: Mapping[str, Sequence[str]]) -> Iterator[Row]:
    majority = [Counter(truth).most_common(1)[0][0]] * len(truth)
    for method, answers in {**guesses, "majority class": majority}.items():
        yield {
            "data": data,
            "rows": len(truth),
            "method": method,
            **score(np.array(truth), np.array(answers))._asdict(),
        }


def mood_results() -> list[Row]:
    truth, analyses = _split(_held_out_moods())
    guesses = {method: [affect.mood for affect in _first_readings(analyses, method)] for method in MOOD_METHODS}
    return list(_scored("model-written chat", truth, {str(method): moods for method, moods in guesses.items()}))


def ordinary_chat_results(folder: Path) -> list[Row]:
    """How often unlabelled small talk is read as neutral, a message alone and within its conversation."""
    rows = read_set(folder / "hulic", "dev.jsonl")
    analyses = list(analyse_many(row["text"] for row in rows))
    results: list[Row] = []
    for method in MOOD_METHODS:
        reader, states = AffectReader(method), {row["group"]: AffectState() for row in rows}
        running = [
            reader.read(states[row["group"]], analysis, hashed_grams(analysis), 30.0 * number)
            for number, (row, analysis) in enumerate(zip(rows, analyses, strict=True))
        ]
        alone = _first_readings(analyses, method)
        shares = {
            "neutral_alone": [affect.mood == "neutral" for affect in alone],
            "neutral_in_chat": [affect.mood == "neutral" for affect in running],
            "no_emotion_alone": [affect.emotions.expressed is None for affect in alone],
        }
        means: Row = {name: float(np.mean(flags)) for name, flags in shares.items()}
        results.append({"data": "hulic", "rows": len(rows), "method": method, **means})
    return results


def _strongest(shares: Mapping[Any, float] | None, classes: set[str]) -> str:
    """Worry counts as fear where it is not a class of its own."""
    totals: dict[str, float] = dict.fromkeys(sorted(classes), 0.0)
    for emotion, share in (shares or {}).items():
        if (name := "scared" if emotion == "worried" and emotion not in classes else emotion) in classes:
            totals[name] += share
    return max(totals, key=totals.__getitem__) if any(totals.values()) else _NO_ANSWER


def emotion_results(folder: Path) -> list[Row]:
    """No estimate counts as a miss."""
    posts, comments = (read_set(folder / name, "dev.jsonl") for name in ("ko-short-emotion", "goemotions"))
    sets = {
        "ko-short-emotion": [
            (_KOREAN_EMOTIONS[row["label"]], row["text"]) for row in posts if row["label"] in _KOREAN_EMOTIONS
        ],
        "goemotions": [(row["emotions7"][0], row["text"]) for row in comments if len(row["emotions7"]) == 1],
    }
    results: list[Row] = []
    for name, rows in sets.items():
        truth, analyses = _split(rows)
        emotions = [affect.emotions for affect in _first_readings(analyses)]
        estimates: dict[str, list[Any]] = {
            "expressed": [reading.expressed for reading in emotions],
            "experienced": [reading.experienced for reading in emotions],
            "word list alone": [Counter(word_list_labels(feelings(analysis)).emotion) for analysis in analyses],
        }
        classes = set(truth)
        guesses = {method: [_strongest(shares, classes) for shares in found] for method, found in estimates.items()}
        results += _scored(name, truth, guesses)
    return results


def sentiment_results(folder: Path) -> list[Row]:
    signs = {"stress": "negative", "depression": "negative", "excitement": "positive", "calm": "positive"}
    sets = {
        "nsmc": [(row["label"], row["text"]) for row in read_set(folder / "nsmc", "dev.jsonl")],
        "model-written chat": [(signs[mood], text) for mood, text in _held_out_moods() if mood in signs],
    }
    results: list[Row] = []
    for name, rows in sets.items():
        truth, analyses = _split(rows)
        leanings = {
            "shipped": [affect.sentiment - 0.5 for affect in _first_readings(analyses)],
            "word list alone": [float(valence(analysis)) for analysis in analyses],
        }
        guesses = {method: ["positive" if x > 0 else "negative" for x in found] for method, found in leanings.items()}
        results += _scored(name, truth, guesses)
    return results
