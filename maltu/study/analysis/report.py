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
_LOADINGS_PLOTTED = 6
_SIGNIFICANT = 0.05
_VALENCE_NAMES = {name: f"{name} valence" for name in VALENCE} | {"q1": "lower quartile", "q3": "upper quartile"}
_TEST_NAMES = {"anova": "ANOVA", "kruskal": "Kruskal-Wallis", "shapiro": "Shapiro-Wilk", "levene": "Levene"}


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
        "Entropy by group": groups[["group", "conversations", "mean", "sd", *ENTROPIES[1:]]].rename(
            columns={"conversations": "count"}
        ),
        "p-values": pd.DataFrame(tests).rename(columns=_TEST_NAMES),
        "Pairs that Fisher's LSD separates": pairs.drop(columns="separated", errors="ignore"),
    }
    return {title: _shown(table) for title, table in found.items() if len(table)}


def finding(figures: dict[str, Any]) -> str:
    """What the entropies show, in plain words."""
    means = {name: group["mean"] for name, group in figures["groups"].items()}
    low, high = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
    if low == high:
        return f"Mood entropy averages {means[low]:.3f}, and there is no difference between groups to test."
    text = f"Mood varies most in “{high}” (entropy {means[high]:.3f}) and least in “{low}” ({means[low]:.3f})."
    if (p := figures["p"]["anova"]) is None:
        return f"{text} The conversations are too few to tell that from chance."
    return f"{text} The groups differ by {'more' if p < _SIGNIFICANT else 'no more'} than chance would explain."


def _largest(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By label for Matplotlib, which reads dollar signs as mathematics."""
    names = table["group"].value_counts().index[:_GROUPS_PLOTTED]
    groups = table[table["group"].isin(names)].groupby("group", sort=False)
    return {str(name).replace("$", r"\$"): rows for name, rows in groups}


def _box_plot(table: pd.DataFrame, column: str, label: str) -> Figure:
    groups = _largest(table)
    figure, axes = new_plot(label, "", 1.2 + 0.4 * len(groups))
    axes.boxplot([rows[column] for rows in groups.values()], tick_labels=list(groups), orientation="horizontal")
    axes.invert_yaxis()
    return figure


def _trajectories(table: pd.DataFrame) -> Section:
    overall, axes = new_plot("share of the conversation, %", "smoothed valence", 4.2)
    for name, rows in _largest(table).items():
        if curves := [curve for curve in map(smoothed, rows["valences"]) if curve]:
            axes.plot(np.mean(curves, axis=0), label=name)
    text = f"No conversation has the {FEWEST_TO_SMOOTH} sentences that a trajectory needs."
    if not axes.lines:
        return Section("Trajectory", text)
    overall.legend(frameon=False, loc="outside upper center", ncols=2)
    valences = max(table["valences"], key=len)
    longest, axes = new_plot("sentence of the longest conversation", "valence")
    axes.bar(range(len(valences)), valences, color=GREY, label="each sentence")
    axes.plot(np.arange(POINTS) * len(valences) / POINTS, smoothed(valences) or [], color=BLUE, label="smoothed")
    longest.legend(frameon=False, loc="outside upper center", ncols=2)
    text = "Valence through a Fourier low-pass filter, which draws peaks from any input: read little into them."
    return Section("Trajectory", text, plots=[overall, longest])


def _biplot(table: pd.DataFrame, components: Components) -> Section:
    first, second = (f"component {n + 1} ({share:.0%})" for n, share in enumerate(components.explained[:2]))
    figure, axes = new_plot(first, second, 5)
    for name, rows in _largest(table).items():
        scores = components.scores.loc[rows.index[:_POINTS_PLOTTED]]
        axes.scatter(scores[0], scores[1], s=16, alpha=0.6, label=name)
    reach = components.scores[[0, 1]].abs().quantile(0.99).max()
    loadings = components.loadings[[0, 1]] * reach
    for name in (loadings**2).sum(axis=1).nlargest(_LOADINGS_PLOTTED).index:
        x, y = loadings.loc[name]
        axes.plot([0, x], [0, y], color=GREY, linewidth=0.8)
        axes.annotate(_VALENCE_NAMES.get(name, name), (x, y), fontsize=8, ha="left" if x > 0 else "right")
    figure.legend(frameon=False, loc="outside upper center", ncols=2)
    shares = components.explained
    text = f"On the paper's columns, standardised. {len(shares)} components hold {sum(shares):.1%} of the variance. "
    text += f"Grey lines are the {_LOADINGS_PLOTTED} measures that weigh most."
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
        valence = _shown(means[list(VALENCE)].mean().round(2).reset_index())
        valence.columns = pd.Index(["group", "min", "25%", "median", "mean", "75%", "max"])
        counts = means[list(CATEGORIES)].mean().round(2)
        # Whichever way round is narrower.
        words = _shown(counts.T.reset_index(names="words") if len(counts) < len(CATEGORIES) else counts.reset_index())
        text = "Positive minus negative words per sentence: each conversation's six statistics, averaged by group."
        sections += [
            Section("Sentence valence", text, [valence], [_box_plot(table, "mean", "mean valence")]),
            Section("Emotions and sentiments", "Words per conversation.", [words]),
            _trajectories(table),
        ]
    if components := principal_components(table):
        sections.append(_biplot(table, components))
    sections.append(Section("Discriminant analysis", discriminant_sentence(figures)))
    write_page(
        folder / "report.html", f"Maltu (말투) analysis of {len(table):,} conversations", finding(figures), sections
    )
