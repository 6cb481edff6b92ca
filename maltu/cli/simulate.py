"""`maltu simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maltu.errors import MaltuError

if TYPE_CHECKING:
    from maltu.study.simulation.experiment import Findings

_MOST_DIALOGUES = 5000


def _show(findings: "Findings") -> None:
    from rich.console import Console
    from rich.table import Table

    console = Console(highlight=False)
    table = Table("measure", "baseline", "adaptive", "test", "p", box=None, pad_edge=False)
    for row in findings.measures:
        means = ("-" if mean is None else f"{mean:.3f}" for mean in (row.baseline, row.adaptive))
        table.add_row(row.measure, *means, row.test or "-", "-" if row.p is None else f"{row.p:.2g}")
    console.print(f"{findings.dialogues:,} dialogues in each group, failed ones included.\n", table, "")
    for group, outcomes in findings.outcomes.items():
        console.print(f"{group}: " + ", ".join(f"{outcome} {count:,}" for outcome, count in sorted(outcomes.items())))
    for felt, read in findings.read_as.items():
        turns = sum(read.values())
        console.print(f"Of {turns:,} {felt} turns, {read.get(felt, 0) / turns:.0%} were read as {felt}.")
    console.print(f"\n{findings.caveat}")


def simulate(
    dialogues: Annotated[int, typer.Option(min=2, max=_MOST_DIALOGUES, help="In each group.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same users.")] = 0,
    out: Annotated[Path | None, typer.Option(help="A file for the conversations, for `maltu analyze`.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Run simulated users against the bot, with and without adaptation to their mental state."""
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise MaltuError(f"Cannot write {out}; give --out the name of a file in a folder that exists.")

    import msgspec

    from maltu.cli.json_lines import write_line
    from maltu.files import replacing
    from maltu.settings import Settings
    from maltu.study.simulation import experiment

    typer.echo(f"Simulating {2 * dialogues:,} dialogues...", err=True)
    groups = experiment.run(Settings(), dialogues, seed)
    if out:
        with replacing(out) as scratch, scratch.open("wb") as file:
            file.writelines(msgspec.json.encode(line) + b"\n" for line in experiment.transcript(groups))
    findings = experiment.compare(groups)
    if as_json:
        write_line(findings)
    else:
        _show(findings)
