"""Labels as people write them. Each function gives None for a word that it does not know."""

import re
from functools import cache
from typing import cast

from maltu.files import data_file, read_table
from maltu.people import AGES, Relationship
from maltu.tables import plain

_AGE = re.compile(r"(?:만)?(\d{1,3})(?:[.,]0+)?(?:대|살|세|'?s|years?|yo)?(미만|이하|이상|초반|중반|후반|\+)?")


@cache
def _words(column: str) -> dict[str, str]:
    rows = read_table(data_file(__file__, "label_words.tsv"))
    return {plain(word): value for name, value, words in rows if name == column for word in (value, *words.split("|"))}


def relationship_of(word: str) -> Relationship | None:
    return cast(Relationship | None, _words("relationship").get(plain(word)))


def gender_of(word: str) -> str | None:
    return _words("gender").get(plain(word))


def age_of(word: str) -> str | None:
    match = _AGE.fullmatch(plain(word))
    if not match or word.startswith("-") or not 0 < int(match[1]) <= 120:
        return None
    decade = int(match[1]) // 10 - (match[2] == "미만")
    return AGES[min(max(decade, 1), len(AGES)) - 1]
