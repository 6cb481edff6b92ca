"""An analysis as JSON, CSV and one HTML report. None of them holds a message."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from maltu.models.affect.trajectory import FEWEST_TO_SMOOTH, POINTS, smoothed
from maltu.study.analysis.measures import VALENCE
from maltu.study.analysis.nrc import CATEGORIES
from maltu.study.analysis.statistics import (
    Components,
    discriminate,
    group_tests,
    least_significant_differences,
    principal_components,
)
from maltu.tables import guarded
from maltu.training.evaluation.page import BLUE, GREY, Section, new_plot, write_page

ENTROPIES = ("entropy", "plain_entropy", "transition_entropy")

_GROUPS_PLOTTED = 10
_POINTS_PLOTTED = 300  # per group


def summary(table: pd.DataFrame) -> dict[str, Any]:
    """`mean`, `sd` and `p` are of the paper's entropy."""
    grouped = table.groupby("group", sort=False)
    groups = grouped["entropy"].agg(conversations="size", mean="mean", sd="std")
    others = grouped[[name for name in (*ENTROPIES[1:], *VALENCE, *CATEGORIES) if name in table]].mean()
    groups = groups.join(others.rename(columns={name: f"valence_{name}" for name in VALENCE}))
    components, discrimination = principal_components(table), discriminate(table)
    return {
        "groups": json.loads(groups.to_json(orient="index")),
        "p": group_tests(table, "entropy"),
        **{f"p_{name}": group_tests(table, name) for name in ENTROPIES[1:]},
        "lsd": least_significant_differences(table, "entropy").to_dict("records"),
        "pca_explained": components and components.explained,
        "discriminant": discrimination and asdict(discrimination),
    }


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    cells = table.map(lambda cell: "" if pd.isna(cell) else f"{cell:.3g}" if isinstance(cell, float) else cell)
    return cells.rename(columns=lambda name: name.replace("_", " "))


def tables(figures: dict[str, Any]) -> dict[str, pd.DataFrame]:
    """The entropy results of a summary, by title."""
    groups = pd.DataFrame.from_dict(figures["groups"], orient="index").reset_index(names="group")
    tests = [{"measure": name.replace("_", " "), **figures.get(f"p_{name}", figures["p"])} for name in ENTROPIES]
    pairs = pd.DataFrame([pair for pair in figures["lsd"] if pair["separated"]])
    found = {
        "Entropy by group": groups[["group", "conversations", "mean", "sd", *ENTROPIES[1:]]],
        "p-values": pd.DataFrame(tests),
        "Pairs that Fisher's LSD separates": pairs.drop(columns="separated", errors="ignore"),
    }
    return {title: _shown(table) for title, table in found.items() if len(table)}


def _largest(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By label for Matplotlib, which reads dollar signs as mathematics."""
    names = table["group"].value_counts().index[:_GROUPS_PLOTTED]
    groups = table[table["group"].isin(names)].groupby("group", sort=False)
    return {str(name).replace("$", r"\$"): rows for name, rows in groups}


def _box_plot(table: pd.DataFrame, column: str, label: str) -> Figure:
    groups = _largest(table)
    figure, axes = new_plot(label, "", (4.8, 1.2 + 0.4 * len(groups)))
    axes.boxplot([rows[column] for rows in groups.values()], tick_labels=list(groups), orientation="horizontal")
    axes.invert_yaxis()
    return figure


def _trajectories(table: pd.DataFrame) -> Section:
    overall, axes = new_plot("share of the conversation, %", "smoothed valence", (5.2, 3.6))
    for name, rows in _largest(table).items():
        if curves := [curve for curve in map(smoothed, rows["valences"]) if curve]:
            axes.plot(np.mean(curves, axis=0), label=name)
    text = f"No conversation has the {FEWEST_TO_SMOOTH} sentences that a trajectory needs."
    if not axes.lines:
        return Section("Trajectory", text)
    overall.legend(frameon=False, loc="outside right upper")
    valences = max(table["valences"], key=len)
    longest, axes = new_plot("sentence of the longest conversation", "valence", (4.4, 3.6))
    axes.bar(range(len(valences)), valences, color=GREY)
    axes.plot(np.arange(POINTS) * len(valences) / POINTS, smoothed(valences) or [], color=BLUE)
    text = "Valence through a Fourier low-pass filter, which draws peaks from any input: read little into them."
    return Section("Trajectory", text, plots=[overall, longest])


def _biplot(table: pd.DataFrame, components: Components) -> Section:
    first, second = (f"component {n + 1} ({share:.0%})" for n, share in enumerate(components.explained[:2]))
    figure, axes = new_plot(first, second, (8.5, 6))
    for name, rows in _largest(table).items():
        scores = components.scores.loc[rows.index[:_POINTS_PLOTTED]]
        axes.scatter(scores[0], scores[1], s=16, alpha=0.6, label=name)
    reach = components.scores[[0, 1]].abs().quantile(0.99).max()
    for name, (x, y) in zip(components.loadings.index, components.loadings[[0, 1]].to_numpy() * reach, strict=True):
        axes.plot([0, x], [0, y], color=GREY, linewidth=0.8)
        axes.annotate(name, (x, y), fontsize=8, ha="left" if x > 0 else "right")
    figure.legend(frameon=False, loc="outside right upper")
    shares = components.explained
    text = f"On the paper's columns, standardised. {len(shares)} components hold {sum(shares):.1%} of the variance."
    return Section("Principal components", text, plots=[figure])


def discriminant_sentence(figures: dict[str, Any]) -> str:
    if not (found := figures["discriminant"]):
        return "Discriminant analysis needs message text and two groups of three conversations."
    return (
        f"Discriminant analysis assigns {found['fitted_accuracy']:.1%} of the conversations to their group, "
        f"{found['cross_validated_accuracy']:.1%} when they are held out; the largest group is {found['majority']:.1%}."
    )


def write_report(table: pd.DataFrame, figures: dict[str, Any], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "analysis.json").write_text(json.dumps(figures, indent=1, ensure_ascii=False), "utf-8")
    rows = table.drop(columns="valences", errors="ignore")
    rows[["group", "states"]] = rows[["group", "states"]].map(guarded)
    rows.to_csv(folder / "conversations.csv", index=False, encoding="utf-8-sig")

    text = (
        "Of each conversation's string of moods. Mean and sd are of the paper's measure, bits divided by length, which "
        "falls as a conversation grows; plain and transition entropy are in bits. Below them: the p-values (empty "
        "where the data are too few), and any pairs that Fisher's LSD separates."
    )
    plots = [_box_plot(table, name, name.replace("_", " ")) for name in ENTROPIES]
    sections = [Section("Entropy", text, list(tables(figures).values()), plots)]
    if "valences" in table:
        means = table.groupby("group", sort=False)
        valence, words = (_shown(means[list(names)].mean().round(2).reset_index()) for names in (VALENCE, CATEGORIES))
        text = "Positive minus negative words per sentence: each conversation's six statistics, averaged by group."
        sections += [
            Section("Sentence valence", text, [valence], [_box_plot(table, "mean", "mean valence")]),
            Section("Emotions and sentiments", "Words per conversation.", [words]),
            _trajectories(table),
        ]
    if components := principal_components(table):
        sections.append(_biplot(table, components))
    sections.append(Section("Discriminant analysis", discriminant_sentence(figures)))
    write_page(folder / "report.html", f"Maltu (말투) analysis of {len(table):,} conversations", sections)
