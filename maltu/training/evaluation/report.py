"""An evaluation as tables, JSON, CSV and an HTML report. None of them holds a name or a message."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import confusion_matrix

from maltu.files import data_file, read_table
from maltu.people import RELATIONSHIPS
from maltu.training.evaluation.methods import MALTU, description
from maltu.training.evaluation.page import BEST, BLUE, GREY, Section, new_plot, write_page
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
    figures: dict[str, Any] = {
        "sessions": len(evaluation.sessions),
        "majority": evaluation.majority,
        "default": evaluation.default,
    }
    if evaluation.served is not None:
        tables["by_messages_seen"] = _binned(evaluation.served, "seen", _SEEN_BINS)
        figures["calibration_error"] = calibration_error(evaluation.served)
    rows = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items() if table is not None}
    return rows | figures | {"notes": evaluation.notes}


def finding(evaluation: Evaluation) -> str:
    """The result in a few sentences, on grouped folds where they were run."""
    split = evaluation.results["folds"].iloc[0]
    rows = evaluation.results[evaluation.results["folds"] == split]
    best = rows.sort_values("accuracy", kind="stable").iloc[-1]
    own = rows[rows["method"] == MALTU]
    lead = own.iloc[0] if len(own) else best

    def named(row: "pd.Series[Any]") -> str:
        return (
            "Maltu's model" if row["method"] == MALTU else f"Method {description(row['method'])} ({row['classifier']})"
        )

    whom = "with people it has not met" if split == "grouped" else "on random folds"
    rivals = [f"{evaluation.default['accuracy']:.0%} for the default model"] if evaluation.default else []
    rivals.append(f"{evaluation.majority:.0%} for always answering the commonest class")
    text = f"{named(lead)} reads {lead['accuracy']:.0%} of sessions right {whom}, against {' and '.join(rivals)}."
    if best["accuracy"] > lead["accuracy"]:
        text += f" {named(best)} does better, at {best['accuracy']:.0%}."
    return text


def overview(evaluation: Evaluation, split: str) -> pd.DataFrame:
    """Methods by classifiers; each cell is the accuracy and the macro-F1."""
    rows = evaluation.results[evaluation.results["folds"] == split]
    cells = rows["accuracy"].map("{:.3f}".format) + " / " + rows["macro_f1"].map("{:.3f}".format)
    cells[rows["accuracy"] == rows["accuracy"].max()] += f" {BEST}"
    table = rows.assign(cell=cells).pivot(index="method", columns="classifier", values="cell")
    return table.reindex(columns=rows["classifier"].unique()).fillna("").rename(index=description).reset_index()


def _with_interval(rows: pd.DataFrame) -> pd.DataFrame:
    ranges = [f"{low:.3f} to {high:.3f}" for low, high in rows[["accuracy_low", "accuracy_high"]].to_numpy()]
    scores = rows[["accuracy", "macro_f1"]].map("{:.3f}".format).rename(columns={"macro_f1": "macro-F1"})
    return scores.assign(**{"95% interval": ranges})[["accuracy", "95% interval", "macro-F1"]]


def _scores_section(evaluation: Evaluation, split: str) -> Section:
    rows = evaluation.results[evaluation.results["folds"] == split]
    table = _with_interval(rows)
    table.insert(0, "method", rows["method"].map(description) + ", " + rows["classifier"])
    table["paper"] = ["" if pd.isna(value) else f"{value:.3f}" for value in rows["paper_accuracy"]]
    best = rows.loc[rows.groupby("method")["accuracy"].idxmax()].iloc[::-1]
    figure, axes = new_plot("best accuracy, with 95% interval", "")
    errors = (best[["accuracy_low", "accuracy_high"]].sub(best["accuracy"], axis=0)).abs().to_numpy().T
    colours = [BLUE if method == MALTU else GREY for method in best["method"]]
    axes.barh(best["method"].map(description), best["accuracy"], xerr=errors, color=colours)
    axes.axvline(evaluation.majority, color="black", linestyle=":", label="majority class")
    axes.set_xlim(0, 1)
    figure.legend(frameon=False, loc="outside upper right")
    text = f"{_EXPLANATIONS[split]} The paper's accuracies are on its own private corpus, with random folds."
    return Section(f"{split.capitalize()} folds", text, [table], [figure])


def _confusion_section(evaluation: Evaluation) -> Section:
    key = next(key for key in reversed(evaluation.guesses) if key[0] == evaluation.results["folds"].iloc[0])
    names = [f"{name} {korean}" for name, korean in zip(RELATIONSHIPS, _KOREAN_NAMES, strict=True)]
    counts = confusion_matrix(evaluation.sessions["relationship"], evaluation.guesses[key], labels=range(len(names)))
    figure, axes = new_plot("guessed", "labelled")
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shading = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    figure.colorbar(shading, location="top", label="share of the row's sessions", format=PercentFormatter(1))
    axes.set_xticks(range(len(names)), RELATIONSHIPS, rotation=30, ha="right")
    axes.set_yticks(range(len(names)), names)
    for (row, column), count in np.ndenumerate(counts):
        axes.text(
            column, row, str(count), ha="center", va="center", c="white" if shares[row, column] > 0.5 else "black"
        )
    return Section("Confusion", f"Sessions by class: {description(key[1])}, {key[2]}, {key[0]} folds.", plots=[figure])


def _line_plot(bins: pd.DataFrame, column: str, label: str) -> Figure:
    bins = bins[bins["messages"] >= min(_FEWEST_IN_A_BIN, bins["messages"].max())]
    figure, axes = new_plot(label, "accuracy", 3)
    axes.plot(bins[column], bins["accuracy"], "o-", color=BLUE)
    axes.set_ylim(0, 1.02)
    return figure


def _calibration_section(served: pd.DataFrame) -> Section:
    calibration = _line_plot(reliability(served), "confidence", "stated probability")
    calibration.axes[0].plot([0, 1], [0, 1], ":", color=GREY)
    growth = _line_plot(_binned(served, "seen", _SEEN_BINS), "seen", "messages seen")
    growth.axes[0].set_xscale("log")
    growth.axes[0].xaxis.set_major_formatter("{x:g}")
    text = (
        "Maltu's reading after every message of held-out people, accumulated over their sessions as in a chat. "
        f"The expected calibration error is {calibration_error(served):.3f}."
    )
    return Section("Calibration, and accuracy against messages seen", text, plots=[calibration, growth])


def plain_name(feature: str) -> str:
    """By the whole name, or else by its first word."""
    names = {row[0]: row[1] for row in read_table(data_file(__file__, "feature_names.tsv"))}
    kind, _, rest = feature.partition("_")
    return names.get(feature) or names.get(f"{kind}_", "").format(rest) or feature.replace("_", " ")


def _importance_section(importances: dict[str, float]) -> Section:
    figure, axes = new_plot("share of impurity decrease", "", 4.4)
    strongest = pd.Series(importances).nlargest(20).iloc[::-1]
    axes.barh(list(map(plain_name, strongest.index)), strongest, color=BLUE)
    return Section("What the forest relies on", "The 20 strongest features.", plots=[figure])


def write_report(evaluation: Evaluation, source: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    evaluation.results.to_csv(folder / "results.csv", index=False)
    (folder / "results.json").write_text(json.dumps(summary(evaluation), indent=1), "utf-8")

    sessions, splits = evaluation.sessions, evaluation.results["folds"].unique()
    text = (
        f"{len(sessions):,} one-sided sessions with {sessions['group'].nunique():,} partners, from {source}. "
        f"Each cell is accuracy / macro-F1 on {splits[0]} folds, and {BEST} marks the best accuracy. "
        f"{' '.join(evaluation.notes)}"
    )
    sections = [Section("Every method", text, [overview(evaluation, splits[0])]), _confusion_section(evaluation)]
    if evaluation.served is not None:
        sections.append(_calibration_section(evaluation.served))
    if evaluation.importances:
        sections.append(_importance_section(evaluation.importances))
    if (gains := evaluation.gains) is not None:
        table = gains[["added"]].join(_with_interval(gains))
        sections.append(
            Section(
                "Feature groups",
                "The paper's features plus one group, fitted on these chats alone, on grouped folds.",
                [table],
            )
        )
    sections += [_scores_section(evaluation, split) for split in splits]
    fits = evaluation.regressions.round(3).rename(columns={"adjusted_mcfadden_r2": "adjusted McFadden R²"})
    fits = fits.rename(columns=lambda name: name.replace("_", " "))
    sections.append(Section("Multinomial regressions", "Fitted on all sessions, as in the paper.", [fits]))
    write_page(folder / "report.html", "Maltu (말투) evaluation", finding(evaluation), sections)
