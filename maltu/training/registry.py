"""Every shipped file of weights, each after those that it is made from."""

from collections.abc import Callable, Sequence
from pathlib import Path

from maltu.errors import MaltuError
from maltu.training import word_vectors
from maltu.training.affect import recipe as affect
from maltu.training.concern import recipe as concern
from maltu.training.intent import recipe as intent
from maltu.training.relationship import recipe as relationship

RECIPES = {
    "word_vectors": word_vectors.RECIPE,
    "relationship": relationship.RECIPE,
    "affect": affect.RECIPE,
    "intent": intent.RECIPE,
    "concern": concern.RECIPE,
}


def make_models(names: Sequence[str], data: Path, report: Callable[[str], object]) -> None:
    """Those named, or all. What is missing is said before the first fit."""
    if unknown := [name for name in names if name not in RECIPES]:
        raise MaltuError(f"There is no model {unknown[0]}; choose from {', '.join(RECIPES)}.")
    chosen = {
        name: recipe
        for name, recipe in RECIPES.items()
        if name in names or (not names and (not recipe.downloads or recipe.outdated()))
    }
    for name, recipe in chosen.items():
        if missing := [each for each in recipe.public_sets if not (data / each).is_file()]:
            raise MaltuError(f"The {name} model needs {data / missing[0]}; set DATA to the folder of public sets.")
    for name, recipe in chosen.items():
        report(f"Making {name}")
        recipe.make(data)
        report(f"Wrote {recipe.weights}")
