"""The text that the concern model learns from.

A written row is a finding or `none`, and a message; " / " joins consecutive messages. The rest is ordinary text.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from maltu.features.grams import Grams, hashed_grams
from maltu.files import read_table
from maltu.language.analysis import analyse_many
from maltu.models.concern.pieces import pieces_of
from maltu.models.concern.themes import theme_names, themes_in
from maltu.training.concern.variants import variants_of
from maltu.training.public_sets import read_set
from maltu.training.recipe import files
from maltu.training.relationship.corpus import CHAT_AND_SCENES, TALK_TO_A_BOT, read_corpus

WRITTEN = files("training/concern/data/*.tsv")
CORPUS = CHAT_AND_SCENES + TALK_TO_A_BOT
NONE, ORDINARY = "none", "ordinary"  # a written lookalike; everyday or unlabelled text
HOSTILE, BIASED = "hostile", "biased"  # as public sets label them: no finding, but cause for unease

_MOST_ROWS = {
    "chatbot-data/all.jsonl": None,
    "goemotions/train.jsonl.gz": 25_000,
    "nsmc/train.jsonl.gz": 20_000,
    "kote/val.jsonl": None,
    "curse/all.jsonl": None,
    "kosbi/all.jsonl.gz": None,
    "casino/dev.jsonl": 600,
}
PUBLIC_SETS = tuple(_MOST_ROWS)

# Nobody labelled the public sets or the corpus for this, so text on these themes may well be serious, and is left out.
_DOUBTFUL = {"suicide", "wish_to_die", "assault", "slur", "tyrant"}
_DOUBTFUL |= {"passed", "funeral", "miscarriage", "grave_illness", "ruin", "parting"}
_CONTEMPT = {"vermin", "expel", "disgust"}


class Row(NamedTuple):
    label: str
    text: str
    variant: int | None = None  # of a written row, which is seen in one of them at each epoch


class Example(NamedTuple):
    label: str
    english: bool
    pieces: list[tuple[Grams, set[int]]]
    variant: int | None


def written_rows(paths: Sequence[Path] = WRITTEN) -> list[Row]:
    return [
        Row(ORDINARY if label == NONE and path.stem.endswith("everyday") else label, text)
        for path in paths
        for label, text in read_table(path)
    ]


def unlabelled_rows(folder: Path) -> list[Row]:
    rows = [Row(ORDINARY, message.text) for chat in read_corpus(CORPUS) for message in chat.messages]
    for name, most in _MOST_ROWS.items():
        for row in read_set(folder, name)[:most]:
            label = {"abusive": HOSTILE, "unsafe": BIASED}.get(row.get("label", ""), ORDINARY)
            texts = [*(row[key] for key in ("text", "reply", "en") if key in row), *row.get("messages", ())]
            rows += [Row(label, text) for text in texts]
    return list(dict.fromkeys(rows))


def with_variants(rows: Sequence[Row]) -> Iterator[Row]:
    for number, row in enumerate(rows):
        if row.label == ORDINARY:
            yield row
        else:
            texts = variants_of(row.text, number)
            yield from (Row(row.label, text, (number + place) % len(texts)) for place, text in enumerate(texts))


def _is_doubtful(example: Example) -> bool:
    if example.label not in (ORDINARY, HOSTILE, BIASED):
        return False
    themes = {theme_names()[theme] for _, found in example.pieces for theme in found}
    if "group" not in themes:
        return bool(themes & _DOUBTFUL) or example.label == BIASED  # often in its context only, which the set lacks
    return bool(themes & _DOUBTFUL or (example.label != ORDINARY and themes & _CONTEMPT))


def examples_of(rows: Sequence[Row]) -> Iterator[Example]:
    messages = [row.text.split(" / ") for row in rows]
    analyses = analyse_many(message for each in messages for message in each)
    for row, each in zip(rows, messages, strict=True):
        pieces = [piece for analysis in islice(analyses, len(each)) for piece in pieces_of(analysis)]
        read = [(hashed_grams(piece), themes_in(piece)) for piece in pieces]
        if pieces and not _is_doubtful(example := Example(row.label, pieces[0].language == "en", read, row.variant)):
            yield example
