"""Labelled text: Maltu's model-written lines, and the public sets that a shipped model may be trained on."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from maltu.features.grams import Grams, hashed_grams
from maltu.files import data_file, read_table
from maltu.language.affect_words import Feeling, feelings
from maltu.language.analysis import analyse_many
from maltu.language.types import Analysis, Language
from maltu.models.affect.scores import with_cues
from maltu.training.public_sets import read_set
from maltu.training.relationship.corpus import ORDINARY_CHAT, read_corpus

CHAT_LINES = sorted(data_file(__file__, "").glob("chat_lines_*.tsv"))
PUBLIC_SETS = {
    "kote": "kote/val.jsonl",
    "goemotions": "goemotions/train.jsonl.gz",
    "brighter-en": "brighter-en/train.jsonl",
    "chatbot-data": "chatbot-data/all.jsonl",
    "nsmc": "nsmc/train.jsonl.gz",
}

_UNKNOWN = "?"
_SMALL_TALK_LINES = 16_000
_QUADRANTS = {(-1, 1): "stress", (1, 1): "excitement", (-1, -1): "depression", (1, -1): "calm"}
_SIGNS = {1: "+", -1: "-"}


class Labels(NamedTuple):
    """Each field holds every value that applies, repeats included, and is empty when unknown."""

    emotion: Sequence[str] = ()  # of the seven, or neutral
    mood: Sequence[str] = ()
    sentiment: Sequence[str] = ()  # +, - or 0


class Example(NamedTuple):
    source: str
    analysis: Analysis
    grams: Grams  # with the word list's cues
    labels: Labels


def analysed(source: str, rows: Sequence[tuple[str, Labels]]) -> list[Example]:
    """Repeated texts are dropped, so that none lands on both sides of a split."""
    labels = dict(rows)
    return [
        Example(source, analysis, with_cues(hashed_grams(analysis), feelings(analysis)), known)
        for analysis, known in zip(analyse_many(labels), labels.values(), strict=True)
    ]


def written_examples() -> list[Example]:
    rows = (row for path in CHAT_LINES for row in read_table(path))
    return analysed("written", [(text, Labels([emotion], [mood], [sign])) for _, emotion, mood, sign, text in rows])


def _annotated(folder: Path, source: str, field: str) -> list[Example]:
    table = read_table(data_file(__file__, "public_labels.tsv"))
    meanings = {label: row[1:4] for row in table if row[0] == source for label in row[4:]}
    rows = []
    for row in read_set(folder, PUBLIC_SETS[source]):
        columns = zip(*(meanings[label] for label in row[field] if label in meanings), strict=True)
        rows.append((row["text"], Labels(*([value for value in column if value != _UNKNOWN] for column in columns))))
    return analysed(source, [row for row in rows if any(row[1])])


def reviews(folder: Path, limit: int | None = None) -> list[Example]:
    rows = read_set(folder, PUBLIC_SETS["nsmc"])
    if limit:
        rows = random.Random(0).sample(rows, min(limit, len(rows)))
    signs = {"positive": Labels(sentiment=["+"]), "negative": Labels(sentiment=["-"])}
    return analysed("nsmc", [(row["text"], signs[row["label"]]) for row in rows])


def word_list_labels(found: Sequence[Feeling]) -> Labels:
    """What the word list alone makes of a message."""
    return Labels(
        [feeling.emotion for feeling in found if feeling.emotion] or ["neutral"],
        [mood for feeling in found if (mood := _QUADRANTS.get((feeling.polarity, feeling.arousal)))] or ["neutral"],
        [_SIGNS[feeling.polarity] for feeling in found if feeling.polarity] or ["0"],
    )


def _small_talk(folder: Path) -> Iterator[Example]:
    """Everyday lines, labelled by the word list: they show what ordinary chat looks like."""
    lines = [message.text for chat in read_corpus(ORDINARY_CHAT) for message in chat.messages]
    lines = random.Random(0).sample(lines, min(_SMALL_TALK_LINES, len(lines)))
    rows = read_set(folder, PUBLIC_SETS["chatbot-data"])
    lovelorn = {row["text"] for row in rows if row["label"] != "daily"}
    for example in analysed("small talk", [(text, Labels()) for text in lines + [row["text"] for row in rows]]):
        found = feelings(example.analysis)
        labels = word_list_labels(found)
        if example.analysis.text in lovelorn and "neutral" in labels.mood:
            continue  # the feeling is there, in words that the list lacks
        if example.analysis.text.endswith("?") and "stress" not in labels.mood:
            labels = word_list_labels(())  # it asks about a feeling
        yield example._replace(labels=labels)


def public_examples(folder: Path) -> list[Example]:
    """All but the film reviews, which `reviews` reads."""
    return [
        *_annotated(folder, "kote", "labels"),
        *_annotated(folder, "goemotions", "labels"),
        *_annotated(folder, "brighter-en", "emotions7"),
        *_small_talk(folder),
    ]


def in_language(examples: Sequence[Example], language: Language) -> list[Example]:
    """Wordless messages go with Korean, as they do in a chat."""
    return [example for example in examples if (example.analysis.language or "ko") == language]
