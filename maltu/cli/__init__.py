"""The `maltu` command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

import gc
import io
import sys

import typer

from maltu.cli.analyze import analyze
from maltu.cli.chat import chat
from maltu.cli.evaluate import evaluate
from maltu.cli.label import label
from maltu.cli.logs import logs
from maltu.cli.papers import papers
from maltu.cli.read import read
from maltu.cli.restyle import restyle
from maltu.cli.serve import serve
from maltu.cli.simulate import simulate
from maltu.cli.train import train
from maltu.errors import MaltuError

app = typer.Typer(
    help="Maltu reads the relationship from how someone writes, and answers in the register that fits.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(restyle)
app.command()(chat)
app.command()(serve)
app.command()(logs)
app.command()(read)
app.command()(label)
app.command()(train)
app.command()(evaluate)
app.command()(simulate)
app.command()(analyze)
app.add_typer(papers, name="papers")


def main() -> None:
    gc.set_threshold(50_000)  # by default, loading the libraries and tables sets off hundreds of needless collections
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except (MaltuError, OSError) as error:
        sys.exit(f"maltu: {error}")
