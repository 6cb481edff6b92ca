"""What `make models` runs: every generated file that ships, each after those that it is made from."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from maltu.bot.replies import prepared, preparing
from maltu.errors import MaltuError
from maltu.training import word_vectors
from maltu.training.affect import recipe as affect
from maltu.training.concern import recipe as concern
from maltu.training.frames import recipe as frames
from maltu.training.intent import recipe as intent
from maltu.training.recipe import Recipe, files
from maltu.training.relationship import recipe as relationship

RECIPES = {
    "word_vectors": word_vectors.RECIPE,
    "relationship": relationship.RECIPE,
    "affect": affect.RECIPE,
    "intent": intent.RECIPE,
    "concern": concern.RECIPE,
    "frames_ko": frames.KOREAN,
    "frames_en": frames.ENGLISH,
    "lines": Recipe(prepared.PATH, lambda _: preparing.prepare(), files("bot/replies/data/*/**/*.tsv")),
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


def main(
    names: Annotated[list[str] | None, typer.Argument(help="The models to make; all by default.")] = None,
    data: Annotated[Path, typer.Option(help="The folder of public sets.")] = Path("data"),
) -> None:
    """Fit the shipped weights again."""
    try:
        make_models(names or [], data, partial(typer.echo, err=True))
    except MaltuError as error:
        sys.exit(f"maltu: {error}")


if __name__ == "__main__":
    typer.run(main)
