"""Turns a written line into words in one register.

A line is restyled with stand-ins in its slots, so the result can be prepared beforehand: Kiwi does not run for a reply,
and a name is never restyled.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from maltu.bot.replies.cards import SLOT
from maltu.bot.replies.prepared import prepared
from maltu.files import data_file, read_table
from maltu.language.korean.hangul import particle_after
from maltu.language.restyling import restyle
from maltu.language.types import Language, Register

# After a slot, a particle is written as it would follow a consonant.
_SLOT_AND_PARTICLE = re.compile(r"\{(\w+)\}(’?)(이[가-힣]*|으로|[은을과])?")
_STAND_INS = ("수박", "연필", "목련", "단풍")


def restyled_line(polite: str, register: Register) -> str:
    stand_ins = dict(zip(dict.fromkeys(SLOT.findall(polite)), (n for n in _STAND_INS if n not in polite), strict=False))
    restyled = restyle(SLOT.sub(lambda slot: stand_ins[slot[1]], polite), register, statements=True)
    for slot, stand_in in stand_ins.items():
        restyled = restyled.replace(stand_in, f"{{{slot}}}")
    return restyled


@cache
def _english_tone(register: Register) -> tuple[re.Pattern[str], dict[str, str]]:
    rows = read_table(data_file(__file__, "en/tone.tsv"))
    changes = {polite: other for target, polite, other in rows if target == register}
    words = "|".join(sorted(map(re.escape, changes), key=len, reverse=True))
    return re.compile(rf"(?:(?<!\w)|(?=\W))(?:{words})(?![\w'])"), changes


@lru_cache(maxsize=4096)
def in_register(line: str, register: Register, language: Language) -> str:
    """`polite | casual | formal` spells out the wordings that restyling would not find."""
    polite, *others = line.split(" | ")
    own = dict(zip(("casual", "formal"), others, strict=False)).get(register)
    if own or register == "polite":
        return own or polite
    if language == "ko":
        return prepared().restyled(polite, register) or restyled_line(polite, register)
    pattern, changes = _english_tone(register)
    return pattern.sub(lambda match: changes[match[0]], polite)


def fill(line: str, value_of: Callable[[str], str | None]) -> str:
    def filled(match: re.Match[str]) -> str:
        word, particle = value_of(match[1]) or "", match[3]
        return word + match[2] + (particle_after(word, particle) if particle else "")

    return _SLOT_AND_PARTICLE.sub(filled, line) if "{" in line else line
