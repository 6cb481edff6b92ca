"""The fixed texts of commands and safety replies, in the user's language and register.

A row is a key and its variants. `\\n` breaks a line, and each line is written as for `replies.wording`.
"""

from functools import cache
from typing import NamedTuple

from maltu.bot.messages import Button
from maltu.bot.replies.wording import fill, in_register
from maltu.files import data_file, read_table
from maltu.language.types import Language, Register


@cache
def _variants(language: Language) -> dict[str, list[str]]:
    variants: dict[str, list[str]] = {}
    for table in ("commands", "safety"):
        for key, *texts in read_table(data_file(__file__, f"{table}_{language}.tsv")):
            variants.setdefault(key, []).extend(texts)
    return variants


class Phrasebook(NamedTuple):
    language: Language
    register: Register = "polite"

    def say(self, key: str, turn: int = 0, /, **values: str) -> str:
        """Sentences in the register. Successive values of `turn` go through the variants."""
        variants = _variants(self.language)[key]
        lines = variants[turn % len(variants)].split("\\n")
        worded = (" ".join(in_register(line, self.register, self.language)) if line else "" for line in lines)
        return "\n".join(fill(line, values.get) for line in worded)

    def term(self, key: str, /, **values: str) -> str:
        """A name or a label, which has no register."""
        return fill(_variants(self.language)[key][0], values.get)

    def has(self, key: str) -> bool:
        return key in _variants(self.language)

    def button(self, command: str, argument: str) -> Button:
        return Button(self.term(f"{command}:{argument}"), f"/{command} {argument}")
