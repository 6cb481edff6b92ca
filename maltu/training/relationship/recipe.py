"""The default bundle, from the written corpus."""

from pathlib import Path

from maltu.models.archive import Archive
from maltu.models.relationship.bundle import DEFAULT_BUNDLE
from maltu.training.recipe import Recipe, files
from maltu.training.relationship.corpus import CORPUS, read_corpus
from maltu.training.relationship.dataset import build_dataset
from maltu.training.relationship.extraction import extract
from maltu.training.relationship.fitting import PRIORS
from maltu.training.relationship.retraining import train


def _fit(_: Path) -> Archive:
    dataset = build_dataset(read_corpus(), extract)
    bundle = train(dataset, None, seed=0).bundle
    # On real people, ages learned from the corpus do no better than the commonest band. Safety still asks about minors.
    bundle.calibration = bundle.calibration._replace(guessed_ages=["10s"])
    return bundle.to_archive()


RECIPE = Recipe(
    DEFAULT_BUNDLE,
    _fit,
    [
        *CORPUS,
        PRIORS,
        *files(
            "features/data/address.tsv",
            "features/data/cues.tsv",
            "language/data/affect_*.tsv",
            "language/data/feelings.tsv",
        ),
    ],
)
