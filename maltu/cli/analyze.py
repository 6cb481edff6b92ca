"""`maltu analyze`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from maltu.cli.terminal import print_tables, printable
from maltu.errors import MaltuError


def analyze(
    source: Annotated[
        Path | None, typer.Argument(help="An export, a folder of them, or the output of `chat --json` or `simulate`.")
    ] = None,
    states: Annotated[Path | None, typer.Option(help="A table of group and sequence, instead of a source.")] = None,
    out: Annotated[Path | None, typer.Option(help="A folder for report.html and the figures.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    by: Annotated[
        Literal["relationship", "speaker", "chat"] | None,
        typer.Option(help="How exports are grouped: by relationship if there is a labels.csv, else by speaker."),
    ] = None,
    mood_method: Annotated[
        Literal["maltu", "lenna1", "lenna2"] | None, typer.Option(help="How moods are read.")
    ] = None,
    nrc: Annotated[Path | None, typer.Option(help="Your copy of the NRC lexicon, for Maltu's word lists.")] = None,
) -> None:
    """Analyse conversations by LENNA's protocol: entropy, valence, emotions and group tests."""
    from maltu.settings import Settings
    from maltu.study.analysis import report, sources
    from maltu.study.analysis.measures import measure, own_words
    from maltu.study.analysis.nrc import Nrc

    notes: list[str] = []
    if source and not states:
        transcripts = sources.from_source(source, by, Settings().session_minutes, notes)
    elif states and not source:
        transcripts = sources.from_states(states)
    else:
        raise MaltuError("There must be one thing to analyse; name either a SOURCE or --states FILE.")
    if not transcripts:
        raise MaltuError(f"{source or states} holds no conversation; add at least one.")
    for note in notes:
        print(printable(note), file=sys.stderr)

    table = measure(transcripts, mood_method, Nrc(nrc) if nrc else own_words)
    figures = report.summary(table)
    if out:
        report.write_report(table, figures, out)
        print(f"Wrote {out / 'report.html'}", file=sys.stderr)
    if as_json:
        print(json.dumps(figures, ensure_ascii=False))
    else:
        print(printable(report.finding(figures)), end="\n\n")
        print_tables(report.tables(figures))
        print(report.discriminant_sentence(figures))
