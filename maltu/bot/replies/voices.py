"""How each relationship sounds."""

from functools import cache
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.people import Relationship

_EMOTICON_COLUMNS = [(language, tone) for language in ("ko", "en") for tone in ("plain", "glad", "sad")]


class Voice(NamedTuple):
    """Rates are percentages of replies."""

    question_rate: int
    remark_rate: int
    warmth_rate: int
    emoticon_rate: int
    name_rate: int
    length: int  # in Korean characters; past it, nothing optional is added
    title: str
    emoticons: dict[tuple[str, str], list[str]]  # by language and tone


@cache
def voice_of(relationship: Relationship) -> Voice:
    row = next(row for row in read_table(data_file(__file__, "voices.tsv")) if row[0] == relationship)
    questions, remarks, warmth, emoticons, names, length = map(int, row[1:7])
    cells = {column: cell.split("|") for column, cell in zip(_EMOTICON_COLUMNS, row[8:], strict=False) if cell}
    return Voice(questions, remarks, warmth, emoticons, names, length, row[7], cells)
