"""What `make models` runs."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from maltu.errors import MaltuError
from maltu.training.registry import make_models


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
