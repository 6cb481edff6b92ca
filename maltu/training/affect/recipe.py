"""The weights for mood, emotions and sentiment."""

from pathlib import Path

from maltu.files import data_file
from maltu.models.affect.scores import WEIGHTS
from maltu.models.archive import Archive
from maltu.training import word_vectors
from maltu.training.affect.examples import CHAT_LINES, PUBLIC_SETS, public_examples, reviews, written_examples
from maltu.training.affect.fitting import fit_affect
from maltu.training.recipe import Recipe, files
from maltu.training.relationship.corpus import ORDINARY_CHAT


def _fit(data: Path) -> Archive:
    return fit_affect(public_examples(data) + written_examples(), reviews(data))


RECIPE = Recipe(
    WEIGHTS,
    _fit,
    [
        *CHAT_LINES,
        *(data_file(__file__, f"{name}.tsv") for name in ("emotion_names", "public_labels", "source_weights")),
        *files("language/data/affect_*.tsv", "language/data/feelings.tsv"),
        *ORDINARY_CHAT,
        word_vectors.WEIGHTS,
    ],
    list(PUBLIC_SETS.values()),
)
