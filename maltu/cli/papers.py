"""`maltu papers`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from maltu.cli.terminal import print_tables

papers = typer.Typer(help="Measure the papers' methods beside baselines.", no_args_is_help=True)

_DATA_HELP = "The folder of public data sets; docs/development.md shows its layout."
Data = Annotated[Path, typer.Argument(help=_DATA_HELP, exists=True, file_okay=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


def _show(tables: Mapping[str, Sequence[Mapping[str, str | float]]], as_json: bool) -> None:
    import pandas as pd

    if as_json:
        print(json.dumps(tables, ensure_ascii=False))
    else:
        print_tables(
            {name.replace("_", " ").capitalize(): pd.DataFrame(rows).round(3) for name, rows in tables.items()}
        )


@papers.command()
def mood(
    data: Annotated[Path | None, typer.Argument(help=_DATA_HELP, exists=True, file_okay=False)] = None,
    as_json: AsJson = False,
) -> None:
    """Maltu's mood beside LENNA 1 and 2. With DATA, also how often ordinary chat stays neutral."""
    from maltu.training.affect.evaluation import mood_results, ordinary_chat_results

    _show({"mood": mood_results()} | ({"ordinary_chat": ordinary_chat_results(data)} if data else {}), as_json)


@papers.command()
def emotions(data: Data, as_json: AsJson = False) -> None:
    """Expressed and experienced emotions beside the paper's word counting."""
    from maltu.training.affect.evaluation import emotion_results

    _show({"emotions": emotion_results(data)}, as_json)


@papers.command()
def sentiment(
    data: Data,
    rows: Annotated[int, typer.Option(min=1, help="How many reviews the classifiers are compared on.")] = 24_000,
    as_json: AsJson = False,
) -> None:
    """Peng's classifiers on the same five folds, and the shipped model on held-out text."""
    from maltu.training.affect.comparison import compare_classifiers
    from maltu.training.affect.evaluation import sentiment_results
    from maltu.training.affect.examples import reviews

    _show({"same_folds": compare_classifiers(reviews(data, rows)), "held_out": sentiment_results(data)}, as_json)


@papers.command()
def acts(data: Data, as_json: AsJson = False) -> None:
    """The dialogue-act recogniser's method on 3i4k, beside character n-grams."""
    from maltu.training.intent.evaluation import evaluate_acts

    _show({"acts": evaluate_acts(data)}, as_json)


@papers.command()
def next_act(data: Data, as_json: AsJson = False) -> None:
    """The next-act perceptron on DailyDialog, beside the majority."""
    from maltu.training.intent.evaluation import evaluate_next_act

    _show({"next_act": evaluate_next_act(data)}, as_json)
