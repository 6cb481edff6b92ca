"""The frame of a report: sections of text, tables and plots in one file that loads nothing."""

import base64
import io
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from maltu.files import data_file
from maltu.templates import render

BLUE, GREY = "#2a6fb0", "#8a8f98"
BEST = "★"  # a table's cell that ends in it is highlighted

_PLOT_INCHES = 4.2  # text stays legible when this is fitted to a phone


@dataclass
class Section:
    title: str
    text: str
    tables: list[pd.DataFrame] = field(default_factory=list)  # cells are shown as they are; the index is not shown
    plots: list[Figure] = field(default_factory=list)


def new_plot(x_label: str, y_label: str, height: float = 3.8) -> tuple[Figure, Axes]:
    figure = Figure((_PLOT_INCHES, height), layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _data_url(figure: Figure) -> str:
    # Text stays text, so the browser's fonts draw the Hangul that Matplotlib's own font lacks.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "maltu"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def write_page(path: Path, title: str, finding: str, sections: list[Section]) -> None:
    render(
        data_file(__file__, "page.html"),
        path,
        title=title,
        finding=finding,
        best=BEST,
        sections=sections,
        data_url=_data_url,
    )
