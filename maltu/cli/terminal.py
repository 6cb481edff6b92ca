"""Printing for people."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from rich.progress import Progress


def printable(text: str) -> str:
    """Names come from other people, and must not carry terminal control codes."""
    return "".join(character for character in text if character >= " " and not "\x7f" <= character <= "\x9f")


def progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True))


def print_tables(tables: Mapping[str, "pd.DataFrame"]) -> None:
    from rich.console import Console
    from rich.table import Table

    console = Console(highlight=False, markup=False, emoji=False, width=120)
    for title, rows in tables.items():
        table = Table(*rows.columns, title=title, title_justify="left", box=None, pad_edge=False)
        for row in rows.itertuples(index=False):
            table.add_row(*(printable(str(cell)) for cell in row))
        console.print(table, "")
