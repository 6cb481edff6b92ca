"""`maltu train`."""

from pathlib import Path
from typing import Annotated

import typer

from maltu.errors import MaltuError

Exports = Annotated[
    Path | None,
    typer.Argument(metavar="[DIR]", help="Exports and their labels.csv. Without it, the bundled corpus alone."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="The same data and seed give the same result.")]
MaxMessages = Annotated[
    int | None,
    typer.Option(min=100, show_default="100000", help="Past this many, an equal sample of each speaker is used."),
]


def train(
    out: Annotated[Path, typer.Option(help="The bundle to write.")],
    folder: Exports = None,
    own_only: Annotated[bool, typer.Option("--own-only", help="Leave the bundled corpus out.")] = False,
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
    own = own_dataset(folder, settings, max_messages, seed) if folder else corpus_dataset(settings)
    corpus = corpus_dataset(settings) if folder and not own_only else None
    with errors.status("Fitting"):
        trained = retraining.train(own, corpus, seed)
    trained.bundle.save(out)
    print(f"Wrote {out} from {len(own.sessions):,} sessions. Try it with: maltu chat --model {out}")
    if not (folder and (comparison := retraining.compare_with_default(trained, own))):
        return
    print(f"On {comparison.sessions:,} sessions of {comparison.chats:,} chats, each partner held out in turn:")
    for name, score in ("new", comparison.new), ("default", comparison.default):
        print(f"  {name:8} accuracy {score.accuracy:.3f}  macro-F1 {score.macro_f1:.3f}")
