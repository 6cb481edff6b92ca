"""`maltu train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maltu.cli.terminal import print_tables
from maltu.errors import MaltuError

if TYPE_CHECKING:
    from maltu.training.relationship.retraining import Comparison

_CHATS_SHOWN = 50

Exports = Annotated[
    Path | None,
    typer.Argument(metavar="[DIR]", help="Exports and their labels.csv. Without it, the bundled corpus alone."),
]
OwnOnly = Annotated[bool, typer.Option("--own-only", help="Leave the bundled corpus and the default model out.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="The same data and seed give the same result.")]
MaxMessages = Annotated[
    int | None,
    typer.Option(min=100, show_default="100000", help="Past this many, an equal sample of each speaker is used."),
]


def _conclude(comparison: "Comparison", names: list[str], out: Path) -> None:
    from maltu.training.relationship.retraining import LEAST_GAIN

    table = comparison.chats.head(_CHATS_SHOWN).copy()
    table[["default", "new"]] = table[["default", "new"]].map("{:.0%}".format)
    table.insert(0, "chat", [names[number] for number in table.index])
    print_tables({"Sessions read right, partner held out": table})
    if (more := len(comparison.chats) - _CHATS_SHOWN) > 0:
        print(f"... and {more:,} more chats")
    scores = f"on partners it has not met ({comparison.new:.0%} against {comparison.default:.0%})"
    if comparison.new >= comparison.default + LEAST_GAIN:
        print(f"The new model is better than the default {scores}. Try it with: maltu chat --model {out}")
    else:
        verdict = "worse" if comparison.new <= comparison.default - LEAST_GAIN else "no better"
        print(f"The new model is {verdict} than the default {scores}. Keep the default, or label more partners.")


def train(
    out: Annotated[Path, typer.Option(help="The bundle to write.")],
    folder: Exports = None,
    own_only: OwnOnly = False,
    seed: Seed = 0,
    max_messages: MaxMessages = None,
) -> None:
    """Fit a relationship model from labelled exports."""
    from maltu.cli.datasets import corpus_dataset, errors, own_dataset
    from maltu.settings import Settings
    from maltu.training.relationship import retraining

    if out.is_dir() or not out.parent.is_dir():
        raise MaltuError(f"Cannot write {out}; give --out a file name in a folder that exists.")
    if own_only and folder is None:
        raise MaltuError("--own-only needs your exports; name their folder.")
    settings = Settings()
    own, names = own_dataset(folder, settings, max_messages, seed) if folder else (corpus_dataset(settings), [])
    corpus = corpus_dataset(settings) if folder and not own_only else None
    with errors.status("Fitting"):
        trained = retraining.train(own, corpus, seed)
    trained.bundle.save(out)
    print(f"Wrote {out} from {len(own.sessions):,} sessions.")
    if folder and (comparison := retraining.compare_with_default(trained, own)):
        _conclude(comparison, names, out)
