"""What is worked out from the written content beforehand, so that a turn need not: `make models ONLY=lines`."""

from functools import cache
from typing import Any

from maltu.bot.replies.cards import checksum
from maltu.files import data_file
from maltu.language.types import Language, Register
from maltu.models.archive import Archive

PATH = data_file(__file__, "prepared.zip")


class Prepared:
    def __init__(self, tables: dict[str, Any]) -> None:
        self._restyled: dict[Register, dict[str, str]] = tables["restyled"]
        self.kinds: dict[str, str] = tables["kinds"]  # of Korean nouns that have no card
        self.chain_words: dict[Language, dict[str, list[str]]] = tables["chain_words"]  # by first letter

    def restyled(self, polite: str, register: Register) -> str | None:
        return self._restyled[register].get(str(checksum(polite)))


@cache
def prepared() -> Prepared:
    return Prepared(Archive.load(PATH).manifest)
