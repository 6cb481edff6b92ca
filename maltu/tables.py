"""Text files and tables as people and spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from maltu.errors import MaltuError
from maltu.files import decoded, replacing

MAX_TABLE_BYTES = 32 << 20

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 20
# A spreadsheet would run such a cell as a formula, or rewrite it as a number or a date.
_NEEDS_GUARD = re.compile(r"[=+\-@'\t\r]|[\d\s.,:/%-]+\Z")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column name; empty for a column that the file lacks


def plain(cell: str) -> str:
    """For comparing typed words: without case, spaces or width differences."""
    return re.sub(r"[\s_*\u200b\ufeff-]+", "", unicodedata.normalize("NFKC", cell)).casefold()


def guarded(cell: str) -> str:
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell


def _unguarded(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell).strip()
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell, 1) else cell


def read_rows(path: Path, columns: Mapping[str, Collection[str]], optional: Collection[str] = ()) -> list[Row]:
    """The rows below the header. `columns` gives, for each column's name, the other titles that it may have.

    Columns that were not asked for come under their own titles.
    """
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise MaltuError(f"{path} is larger than {MAX_TABLE_BYTES >> 20} MB; split it.")
        content = path.read_bytes()
    except OSError as error:
        raise MaltuError(f"{path} cannot be read ({error.strerror}); check the path.") from error
    if content.startswith(b"PK\x03\x04"):
        raise MaltuError(f"{path} is a workbook; save it as CSV.")
    text = decoded(content, path) + "\n\n"  # so the last row is empty, unless a quotation runs on to the end
    names = {plain(title): name for name, titles in columns.items() for title in (name, *titles)}
    required = [name for name in columns if name not in optional]
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            for _, titles in zip(range(_TITLE_ROWS), reader, strict=False):
                header = [names.get(plain(title), title.strip()) for title in titles]
                if set(required) <= set(header):
                    lines = [(reader.line_num, []), *((reader.line_num, cells) for cells in reader)]
                    if lines[-1][1]:
                        raise MaltuError(f"Line {lines[-2][0] + 1} of {path} leaves a quote open; close it.")
                    return _rows(path, header, columns, lines)
        except csv.Error as error:
            raise MaltuError(f"Line {reader.line_num} of {path} cannot be read ({error}); check its quotes.") from error
    raise MaltuError(f"{path} has no header row with {', '.join(required)}; add one.")


def _rows(path: Path, header: list[str], columns: Iterable[str], lines: Iterable[tuple[int, list[str]]]) -> list[Row]:
    if twice := [name for name in columns if header.count(name) > 1]:
        raise MaltuError(f"{path} has two {twice[0]} columns; keep one.")
    rows = []
    for line, raw in lines:
        cells = list(map(_unguarded, raw))
        if any(cells[len(header) :]):
            raise MaltuError(f"Line {line} of {path} has more cells than the header; quote any cell with a separator.")
        if any(cells) and list(map(plain, cells)) != list(map(plain, header)):
            rows.append(Row(line, dict.fromkeys(columns, "") | dict(zip(header, cells, strict=False))))
    return rows


def write_rows(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Atomically, and with the byte-order mark that Excel needs to show Hangul. Guard untrusted cells first."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
