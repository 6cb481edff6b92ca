"""An evaluation as tables, JSON, CSV and an HTML report. None of them holds a name or a message."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix

from maltu.people import RELATIONSHIPS
from maltu.training.evaluation.methods import MALTU, description
from maltu.training.evaluation.page import BLUE, GREY, Section, new_plot, write_page
from maltu.training.evaluation.protocol import Evaluation

_KOREAN_NAMES = ("가족", "업무", "지인", "연인", "친구")
_SEEN_BINS = (0, 1, 2, 3, 5, 8, 12, 20, 50, np.inf)
_FEWEST_IN_A_BIN = 10
_EXPLANATIONS = {
    "grouped": "All chats with one partner stay in one fold, so the score is on people that the model has not met. "
    "An exporter who is in every chat is still on both sides.",
    "random": "The paper's protocol. One pair of people lands on both sides, so a model can score by recognising them.",
}


def _confidence(served: pd.DataFrame) -> pd.DataFrame:
    probabilities = served[list(RELATIONSHIPS)].to_numpy()
    right = probabilities.argmax(axis=1) == served["relationship"]
    return pd.DataFrame({"confidence": probabilities.max(axis=1), "accuracy": right, "seen": served["seen"]})


def _binned(served: pd.DataFrame, column: str, edges: Any) -> pd.DataFrame:
    table = _confidence(served)
    bins = table.groupby(pd.cut(table[column], edges), observed=True)
    return bins.mean().assign(messages=bins.size()).reset_index(drop=True)


def reliability(served: pd.DataFrame) -> pd.DataFrame:
    return _binned(served, "confidence", np.linspace(0, 1, 11))


def calibration_error(served: pd.DataFrame) -> float:
    bins = reliability(served)
    return float(np.average(abs(bins["confidence"] - bins["accuracy"]), weights=bins["messages"]))


def summary(evaluation: Evaluation) -> dict[str, Any]:
    tables = {"results": evaluation.results, "regressions": evaluation.regressions, "gains": evaluation.gains}
    figures: dict[str, Any] = {"sessions": len(evaluation.sessions), "majority": evaluation.majority}
    if evaluation.served is not None:
        tables["by_messages_seen"] = _binned(evaluation.served, "seen", _SEEN_BINS)
        figures["calibration_error"] = calibration_error(evaluation.served)
    rows = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items() if table is not None}
    return rows | figures | {"notes": evaluation.notes}


def overview(evaluation: Evaluation, split: str) -> pd.DataFrame:
    """Methods by classifiers; each cell is the accuracy and the macro-F1."""
    rows = evaluation.results[evaluation.results["folds"] == split]
    cells = rows["accuracy"].map("{:.3f}".format) + " / " + rows["macro_f1"].map("{:.3f}".format)
    table = rows.assign(cell=cells).pivot(index="method", columns="classifier", values="cell")
    return table.reindex(columns=rows["classifier"].unique()).fillna("").rename(index=description).reset_index()


def _with_interval(rows: pd.DataFrame) -> pd.DataFrame:
    ranges = [f"{low:.3f} to {high:.3f}" for low, high in rows[["accuracy_low", "accuracy_high"]].to_numpy()]
    scores = rows[["accuracy", "macro_f1"]].map("{:.3f}".format).rename(columns={"macro_f1": "macro-F1"})
    return scores.assign(**{"95% interval": ranges})[["accuracy", "95% interval", "macro-F1"]]


def _scores_section(evaluation: Evaluation, split: str) -> Section:
    rows = evaluation.results[evaluation.results["folds"] == split]
    table = rows[["method", "classifier"]].assign(method=rows["method"].map(description)).join(_with_interval(rows))
    table["paper's accuracy"] = ["" if pd.isna(value) else f"{value:.3f}" for value in rows["paper_accuracy"]]
    best = rows.loc[rows.groupby("method")["accuracy"].idxmax()].iloc[::-1]
    figure, axes = new_plot("accuracy of the best classifier, with its 95% interval", "")
    errors = (best[["accuracy_low", "accuracy_high"]].sub(best["accuracy"], axis=0)).abs().to_numpy().T
    colours = [BLUE if method == MALTU else GREY for method in best["method"]]
    axes.barh(best["method"].map(description), best["accuracy"], xerr=errors, color=colours)
    axes.axvline(evaluation.majority, color="black", linestyle=":", label="majority class")
    axes.set_xlim(0, 1)
    axes.legend(frameon=False, loc="upper right")
    text = f"{_EXPLANATIONS[split]} The paper's figures are on its own private corpus, with random folds."
    return Section(f"{split.capitalize()} folds", text, [table], [figure])


def _confusion_section(evaluation: Evaluation) -> Section:
    key = next(key for key in reversed(evaluation.guesses) if key[0] == evaluation.results["folds"].iloc[0])
    names = [f"{name} {korean}" for name, korean in zip(RELATIONSHIPS, _KOREAN_NAMES, strict=True)]
    counts = confusion_matrix(evaluation.sessions["relationship"], evaluation.guesses[key], labels=range(len(names)))
    figure, axes = new_plot("guessed", "labelled", (7.4, 4.2))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(names)), [name.replace(" ", "\n") for name in names])
    axes.set_yticks(range(len(names)), names)
    for (row, column), count in np.ndenumerate(counts):
        axes.text(
            column, row, str(count), ha="center", va="center", c="white" if shares[row, column] > 0.5 else "black"
        )
    return Section("Confusion", f"Sessions by class: {description(key[1])}, {key[2]}, {key[0]} folds.", plots=[figure])


def _line_plot(bins: pd.DataFrame, column: str, label: str) -> Figure:
    bins = bins[bins["messages"] >= min(_FEWEST_IN_A_BIN, bins["messages"].max())]
    figure, axes = new_plot(label, "accuracy", (4.8, 3.6))
    axes.plot(bins[column], bins["accuracy"], "o-", color=BLUE)
    axes.set_ylim(0, 1.02)
    return figure


def _model_sections(evaluation: Evaluation, served: pd.DataFrame) -> list[Section]:
    calibration = _line_plot(reliability(served), "confidence", "stated probability")
    calibration.axes[0].plot([0, 1], [0, 1], ":", color=GREY)
    growth = _line_plot(_binned(served, "seen", _SEEN_BINS), "seen", "messages seen")
    growth.axes[0].set_xscale("log")
    growth.axes[0].xaxis.set_major_formatter("{x:g}")
    importance, axes = new_plot("share of the forest's impurity decrease", "", (6.4, 5))
    strongest = pd.Series(evaluation.importances).nlargest(20).iloc[::-1]
    axes.barh(strongest.index, strongest, color=BLUE)
    text = (
        "Maltu's reading after every message of held-out people, accumulated over their sessions as in a chat. "
        f"The expected calibration error is {calibration_error(served):.3f}."
    )
    return [
        Section("Calibration, and accuracy against messages seen", text, plots=[calibration, growth]),
        Section(
            "Feature importance",
            "The 20 strongest. Those that start with sounds_ are lexical scores.",
            plots=[importance],
        ),
    ]


def write_report(evaluation: Evaluation, source: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    evaluation.results.to_csv(folder / "results.csv", index=False)
    (folder / "results.json").write_text(json.dumps(summary(evaluation), indent=1), "utf-8")

    sessions, splits = evaluation.sessions, evaluation.results["folds"].unique()
    text = (
        f"{len(sessions):,} one-sided sessions with {sessions['group'].nunique():,} partners, from {source}. "
        f"Always answering the commonest class scores {evaluation.majority:.3f}. "
        f"Each cell is accuracy / macro-F1 on {splits[0]} folds. {' '.join(evaluation.notes)}"
    )
    sections = [Section("Summary", text, [overview(evaluation, splits[0])]), _confusion_section(evaluation)]
    if evaluation.served is not None:
        sections += _model_sections(evaluation, evaluation.served)
    if (gains := evaluation.gains) is not None:
        table = gains[["added"]].join(_with_interval(gains))
        sections.append(Section("Feature groups", "The paper's features plus one group, on grouped folds.", [table]))
    sections += [_scores_section(evaluation, split) for split in splits]
    fits = evaluation.regressions.round(3).rename(columns={"adjusted_mcfadden_r2": "adjusted McFadden R²"})
    sections.append(Section("Multinomial regressions", "Fitted on all sessions, as in the paper.", [fits]))
    write_page(folder / "report.html", "Maltu (말투) evaluation", sections)
