"""`maltu evaluate`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maltu.cli.terminal import print_tables, progress_bar
from maltu.cli.train import Exports, MaxMessages, OwnOnly, Seed
from maltu.errors import MaltuError

if TYPE_CHECKING:
    from maltu.training.evaluation.protocol import Evaluation


def _chosen(option: str, given: list[str] | None, choices: Sequence[str]) -> list[str]:
    if unknown := [value for value in given or () if value not in choices]:
        raise MaltuError(f"{option} cannot be {unknown[0]}; choose from {', '.join(choices)}.")
    return [choice for choice in choices if not given or choice in given]


def _show(evaluation: "Evaluation", source: str) -> None:
    from maltu.training.evaluation.report import finding, overview

    tables = {
        f"{split.capitalize()} folds: accuracy / macro-F1": overview(evaluation, split)
        for split in evaluation.results["folds"].unique()
    }
    tables["Multinomial regressions"] = evaluation.regressions.round(3)
    if evaluation.gains is not None:
        tables["The paper's features plus one group"] = evaluation.gains[["added", "accuracy", "macro_f1"]].round(3)
    print_tables(tables)
    print(f"{len(evaluation.sessions):,} sessions from {source}. {finding(evaluation)}")
    print(*evaluation.notes, sep="\n")


def evaluate(
    folder: Exports = None,
    out: Annotated[Path | None, typer.Option(help="A folder for report.html, results.csv and results.json.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    method: Annotated[list[str] | None, typer.Option(help="1 to 8 or maltu; may be repeated.")] = None,
    classifier: Annotated[list[str] | None, typer.Option(help="forest, knn, bayes or logistic.")] = None,
    folds: Annotated[list[str] | None, typer.Option(help="grouped or random; both by default.")] = None,
    gains: Annotated[bool, typer.Option("--gains", help="Also measure what each feature group adds.")] = False,
    seed: Seed = 0,
    max_messages: MaxMessages = None,
    own_only: OwnOnly = False,
) -> None:
    """Run the 10-fold evaluation: the paper's methods 1 to 8, and Maltu's model."""
    from maltu.cli.datasets import corpus_dataset, errors, own_dataset
    from maltu.settings import Settings
    from maltu.training.evaluation import protocol, report
    from maltu.training.evaluation.methods import CLASSIFIERS, MALTU, METHODS

    methods = _chosen("--method", method, [*METHODS, MALTU])
    classifiers = _chosen("--classifier", classifier, CLASSIFIERS)
    splits = _chosen("--folds", folds, list(protocol.SPLITS))
    if out:
        out.mkdir(parents=True, exist_ok=True)  # so that a bad path fails before the work, not after
    settings = Settings()
    dataset = own_dataset(folder, settings, max_messages, seed)[0] if folder else corpus_dataset(settings)
    corpus = corpus_dataset(settings) if folder and not own_only and MALTU in methods else None
    with progress_bar() as bar:
        task = bar.add_task("Evaluating", total=None)
        evaluation = protocol.evaluate(
            dataset,
            methods,
            classifiers,
            corpus=corpus,
            with_default=folder is not None,
            splits=splits,
            gains=gains,
            seed=seed,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )

    source = "your exports" if folder else "the bundled, model-written corpus"
    if out:
        report.write_report(evaluation, source, out)
        errors.print(f"Wrote {out / 'report.html'}")
    if as_json:
        print(json.dumps(report.summary(evaluation)))
    else:
        _show(evaluation, source)
