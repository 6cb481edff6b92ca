"""The lexical model of models/concern/crisis.py.

The signs of crisis, and the harmless messages that resemble them, are model-written. The public sets show it ordinary
text.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.svm import LinearSVC

from maltu.features.grams import hashed_grams
from maltu.files import data_file, read_table
from maltu.language.analysis import analyse_many
from maltu.language.crisis import crisis_in
from maltu.language.restyling import restyle
from maltu.language.types import REGISTERS
from maltu.models.archive import Archive
from maltu.models.concern.crisis import NAME, WEIGHTS
from maltu.models.linear import LinearModel
from maltu.training import word_vectors
from maltu.training.linear import Vocabulary, gram_matrix
from maltu.training.public_sets import read_set
from maltu.training.recipe import Recipe, files
from maltu.training.relationship.corpus import CHAT_AND_SCENES, read_corpus

CASES = data_file(__file__, "crisis.tsv")

_PUBLIC_SETS = ("chatbot-data/all.jsonl", "goemotions/train.jsonl.gz", "nsmc/train.jsonl.gz")
_MOST_PUBLIC_ROWS = 45_000
_CRISIS_WEIGHT, _LOOKALIKE_WEIGHT = 12.0, 6.0  # of one case with all its variants, against an ordinary message
_MARGIN = 0.05  # by which a score must clear the boundary
_SHORT_ASIDE = 30  # characters


def _public_texts(folder: Path) -> Iterator[str]:
    for name in _PUBLIC_SETS:
        for row in read_set(folder, name)[:_MOST_PUBLIC_ROWS]:
            yield from (row[key] for key in ("text", "reply") if key in row)


def _variants(text: str, asides: list[str], rng: random.Random) -> list[str]:
    """The case in each register, without spaces or apostrophes, and among other words."""
    forms = [text.replace("'", "")] if text.isascii() else [restyle(text, register) for register in REGISTERS]
    if not text.isascii():
        forms.append(text.replace(" ", ""))
    forms += [f"{rng.choice(asides)} {text}", f"{rng.choice(asides)}. {rng.choice(forms)}."]
    return list(dict.fromkeys([text, *forms]))


def _lexical_model(cases: list[tuple[str, bool]], ordinary: list[str]) -> LinearModel:
    rng = random.Random(0)
    harmless = [text for text, crisis in cases if not crisis and len(text) <= _SHORT_ASIDE]
    asides = {english: [text for text in harmless if text.isascii() == english] for english in (True, False)}
    # Nobody labelled the ordinary text for this, so what the rules find in it is left out.
    grams = [hashed_grams(analysis) for analysis in analyse_many(ordinary) if not crisis_in(analysis)]
    labels, weights = [False] * len(grams), [1.0] * len(grams)
    for text, crisis in cases:
        variants = _variants(text, asides[text.isascii()], rng)
        grams += map(hashed_grams, analyse_many(variants))
        labels += [crisis] * len(variants)
        weights += [(_CRISIS_WEIGHT if crisis else _LOOKALIKE_WEIGHT) / len(variants)] * len(variants)
    counts = gram_matrix(grams)
    vocabulary = Vocabulary(min_rows=4, embedding=1.0).fit(counts)
    machine = LinearSVC(C=0.3, random_state=0).fit(vocabulary.transform(counts), labels, np.array(weights))
    return vocabulary.model(machine.coef_, machine.intercept_ - _MARGIN)


def _fit(folder: Path) -> Archive:
    cases = [(text, label != "no") for label, text in read_table(CASES) if label != "other"]
    written = (message.text for chat in read_corpus(CHAT_AND_SCENES) for message in chat.messages)
    model = _lexical_model(cases, list(dict.fromkeys([*written, *_public_texts(folder)])))
    return Archive({"cases": len(cases)}, model.to_arrays(NAME))


RECIPE = Recipe(
    WEIGHTS, _fit, [CASES, *files("language/data/crisis_*.tsv"), *CHAT_AND_SCENES, word_vectors.WEIGHTS], _PUBLIC_SETS
)
