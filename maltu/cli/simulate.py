"""`maltu simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maltu.cli.terminal import print_tables
from maltu.errors import MaltuError

if TYPE_CHECKING:
    from maltu.study.simulation.experiment import Findings

_MOST_DIALOGUES = 5000


def _show(findings: "Findings") -> None:
    import pandas as pd

    def shown(value: float | None, form: str) -> str:
        return "-" if value is None else format(value, form)

    rows = [
        (row.measure, shown(row.baseline, ".3f"), shown(row.adaptive, ".3f"), row.test or "-", shown(row.p, ".2g"))
        for row in findings.measures
    ]
    title = f"{findings.dialogues:,} dialogues in each group, failed ones included"
    print_tables({title: pd.DataFrame(rows, columns=["measure", "baseline", "adaptive", "test", "p"])})
    for group, outcomes in findings.outcomes.items():
        print(f"{group}: " + ", ".join(f"{outcome} {count:,}" for outcome, count in sorted(outcomes.items())))
    for felt, read in findings.read_as.items():
        turns = sum(read.values())
        print(f"Of {turns:,} {felt} turns, {read.get(felt, 0) / turns:.0%} were read as {felt}.")
    print(f"\n{findings.caveat}")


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

    from maltu.cli.json_lines import write_lines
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
        write_lines([findings])
    else:
        _show(findings)
