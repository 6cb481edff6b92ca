"""How each relationship sounds, beyond the lines that are written for it."""

from functools import cache
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.people import Relationship

_EMOTICON_COLUMNS = [(language, tone) for language in ("ko", "en") for tone in ("good", "bad")]


class Voice(NamedTuple):
    question_rate: int  # in percent of replies
    emoticon_rate: int
    title: str  # after a Korean name, in 존댓말
    emoticons: dict[tuple[str, str], list[str]]  # by language and tone


@cache
def voice_of(relationship: Relationship) -> Voice:
    row = next(row for row in read_table(data_file(__file__, "voices.tsv")) if row[0] == relationship)
    cells = {column: cell.split("|") for column, cell in zip(_EMOTICON_COLUMNS, row[4:], strict=False) if cell}
    return Voice(int(row[1]), int(row[2]), row[3], cells)
