"""labels.csv and relations.csv, kept as their owner wrote them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Any

from maltu.errors import MaltuError
from maltu.exports.chats import Export, Label
from maltu.exports.containers import LABELS_FILE, RELATIONS_FILE
from maltu.exports.label_words import age_of, gender_of, relationship_of
from maltu.people import Relationship
from maltu.tables import Row, guarded, plain, read_rows, write_rows

# For each label column: its reader, and what it accepts.
FIELDS: dict[str, tuple[Callable[[str], Any], str]] = {
    "relationship": (relationship_of, "family, work, acquaintance, lover or friend (가족, 직장, 지인, 연인, 친구)"),
    "gender": (gender_of, "female or male (여, 남)"),
    "age": (age_of, "an age or a decade (27, 20대)"),
}

_COLUMNS = {
    "file": ("파일", "파일명", "filename"),
    "speaker": ("화자", "이름", "name"),
    "relationship": ("관계",),
    "gender": ("성별", "sex"),
    "age": ("나이", "연령", "연령대"),
    "partner": ("상대", "상대방"),  # since format 2
}
_BLANKS = frozenset({"", "?", "n/a", "#n/a", "na", "null", "none", "unknown", "모름", "없음"})


def _value(path: Path, row: Row, column: str) -> Any:
    read, accepted = FIELDS[column]
    word = row.cells[column]
    if (value := read(word)) is None and plain(word) not in _BLANKS:
        raise MaltuError(f"Line {row.line} of {path} gives the {column} as {word!r}; write {accepted}.")
    return value


def _key(file: str, speaker: str) -> tuple[str, str]:
    file, speaker = (unicodedata.normalize("NFC", name).strip() for name in (file, speaker))
    return file.replace("\\", "/").removeprefix("./"), speaker


def _as_excel_saves(key: tuple[str, str]) -> tuple[str, str]:
    """A Korean Excel writes question marks for what CP949 lacks, such as the emoji in a name."""
    file, speaker = (re.sub(r"\?+", "?", name.encode("cp949", "replace").decode("cp949")) for name in key)
    return file, speaker


class LabelFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / LABELS_FILE
        self.rows = read_rows(self.path, _COLUMNS, optional=("gender", "age", "partner")) if self.path.exists() else []
        self._by_key: dict[tuple[str, str], list[Row]] = {}
        for row in self.rows:
            key = _key(row.cells["file"], row.cells["speaker"])
            self._by_key.setdefault(_as_excel_saves(key) if "?" in "".join(key) else key, []).append(row)

    def rows_of(self, chat: Export, speaker: str) -> list[Row]:
        """Including rows written for an export that has since been merged into this one."""
        names = [(chat.name, speaker)]
        names += [(file, old) for file, renaming in chat.copies.items() for old in renaming if renaming[old] == speaker]
        keys = [_key(file, name) for file, name in names]
        return [
            row for key in keys for row in self._by_key.get(key if key in self._by_key else _as_excel_saves(key), [])
        ]

    def label(self, chat: Export, speaker: str) -> Label:
        values = []
        for column in FIELDS:
            lines = {_value(self.path, row, column): row.line for row in self.rows_of(chat, speaker)}
            lines.pop(None, None)
            if len(lines) > 1:
                first, second, *_ = lines.values()
                raise MaltuError(
                    f"Lines {first} and {second} of {self.path} differ in one speaker's {column}; keep one."
                )
            values.append(next(iter(lines), None))
        return Label(*values)

    def partner(self, chat: Export) -> str:
        cells = (row.cells["partner"] for speaker in chat.speakers for row in self.rows_of(chat, speaker))
        return next((cell for cell in cells if plain(cell) not in _BLANKS), "")

    def row_for(self, chat: Export, speaker: str) -> Row:
        """The speaker's first row, which is added if there is none."""
        if not self.rows_of(chat, speaker):
            row = Row(len(self.rows) + 2, dict.fromkeys(_COLUMNS, "") | {"file": chat.name, "speaker": speaker})
            self.rows.append(row)
            self._by_key[_key(chat.name, speaker)] = [row]
        return self.rows_of(chat, speaker)[0]

    def save(self) -> None:
        """Rows of files that are gone stay, and so do columns that the owner added."""
        header = list(dict.fromkeys([*_COLUMNS, *(column for row in self.rows for column in row.cells)]))
        cells = ([row.cells.get(column, "") for column in header] for row in self.rows)
        guarded_rows = (
            [cell if cell.isdigit() and n > 1 else guarded(cell) for n, cell in enumerate(row)] for row in cells
        )
        write_rows(self.path, [header, *guarded_rows])


def is_blank(label: Label) -> bool:
    return not any(astuple(label))


def read_relations(folder: Path) -> dict[str, Relationship | None]:
    """A corpus's relation values, and the class that the owner gave each."""
    path = folder / RELATIONS_FILE
    rows = read_rows(path, {"relation": (), "relationship": ("관계",)}) if path.exists() else []
    return {row.cells["relation"]: _value(path, row, "relationship") for row in rows}


def class_of(relation: str, relations: dict[str, Relationship | None]) -> Relationship | None:
    """Values that are not listed yet are read as words, `group : detail` by its detail first."""
    if relation in relations:
        return relations[relation]
    return next(filter(None, map(relationship_of, reversed(relation.split(":")))), None)


def write_relations(folder: Path, counts: Counter[str]) -> None:
    relations = read_relations(folder)
    values = dict.fromkeys([*relations, *(value for value, _ in counts.most_common())])
    rows = ([guarded(value), str(counts[value]), class_of(value, relations) or ""] for value in values)
    write_rows(folder / RELATIONS_FILE, [["relation", "conversations", "relationship"], *rows])
