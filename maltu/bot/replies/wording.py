"""Turns a line of the script into words in one register.

A line is restyled with stand-ins in its slots, a sentence at a time, so the result can be shipped in a table: Kiwi does
not run for a reply, and the user's words are never restyled.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from maltu.files import data_file, read_table
from maltu.language.analysis import analyse
from maltu.language.korean.conjugation import conjugate
from maltu.language.korean.hangul import coda, particle_after
from maltu.language.restyling import restyle
from maltu.language.types import Language, Register

RESTYLED = data_file(__file__, "ko/restyled.tsv")

_SENTENCE_BREAK = re.compile(r"(?<=[.!?>]) +")
_SLOT = re.compile(r"\{(\w+)\}")
# After a slot, a particle is written as it would follow a consonant.
_SLOT_AND_PARTICLE = re.compile(r"\{(\w+)\}(이[가-힣]*|으로|[은을과])?")
_SOFT_ENDING = re.compile(r"(.*(?<![어아해와워]야)(?<!겠))(?:죠|잖아요|거든요)([.!])")
# A third of the lines are like this, and need no analysis to become 반말.
_ONLY_THE_ENDING_IS_POLITE = re.compile(
    r"(?!네|.*(?:[시세셔셨신실십저죄뵙뵈쭤분,]|제[가 ]|드[리려릴]|말씀))"
    r"(?P<words>.*(?:죠|[어아해워려라와네]요))(?P<mark>[.!?])"
)
_NOUN_STAND_INS = ("수박", "연필", "목련")
_VERB_STAND_INS = {
    "stem": "닦",
    "verb": "씻",
    "linked": "닦아",
    "will": "닦을",
    "doing": "닦는",
    "done": "닦은",
    "provided": "닦으면",
}
_WHOLE_CLAUSES = (
    "{echo}",
    "{agreed}",
    "{answer}",
    "{character}",
    "{crisis_lines}",
    "<",
)  # these arrive in the right register


def _without_soft_ending(sentence: str) -> str:
    """The restyler keeps -죠 and -잖아요 in formal text for their nuance, which our own lines can spare."""
    match = _SOFT_ENDING.fullmatch(sentence)
    if not match:
        return sentence
    stem, mark = match.groups()
    tag = next(
        morpheme.tag for morpheme in reversed(analyse(sentence).morphemes) if morpheme.tag[:2] not in ("EF", "SF")
    )
    if stem.endswith(" 거"):
        return f"{stem[:-1]}것입니다{mark}"
    if tag == "VCP":
        return f"{stem[:-1] if stem[-1] == '이' and coda(stem[-2]) else stem}입니다{mark}"
    return conjugate(stem, tag, "습니다") + mark


def restyled_sentence(sentence: str, register: Register) -> str:
    if any(clause in sentence for clause in _WHOLE_CLAUSES):
        return sentence
    if register == "casual" and (plain := _ONLY_THE_ENDING_IS_POLITE.fullmatch(sentence)):
        return plain["words"].replace("죠", "지").removesuffix("요") + plain["mark"]
    nouns = iter(_NOUN_STAND_INS)
    stand_ins = {slot: _VERB_STAND_INS.get(slot) or next(nouns) for slot in _SLOT.findall(sentence)}
    text = _SLOT.sub(lambda slot: stand_ins[slot[1]], sentence)
    restyled = restyle(_without_soft_ending(text) if register == "formal" else text, register, statements=True)
    for slot, stand_in in stand_ins.items():
        restyled = restyled.replace(stand_in, f"{{{slot}}}")
    return restyled


def sentences_to_restyle(line: str) -> list[str]:
    polite, *others = line.split(" | ")
    return [] if len(others) > 1 else [text for text in _SENTENCE_BREAK.split(polite) if text[0] != "<"]


@cache
def _restyled_table() -> dict[str, list[str]]:
    return {row[0]: row for row in read_table(RESTYLED)}


def _restyled(sentence: str, register: Register) -> str:
    row = _restyled_table().get(sentence)
    return row[1 if register == "casual" else 2] if row else restyled_sentence(sentence, register)


@cache
def _english_tone(register: Register) -> tuple[re.Pattern[str], dict[str, str]]:
    rows = read_table(data_file(__file__, "en/tone.tsv"))
    changes = {polite: other for target, polite, other in rows if target == register}
    words = "|".join(sorted(map(re.escape, changes), key=len, reverse=True))
    return re.compile(rf"(?:(?<!\w)|(?=\W))(?:{words})(?![\w'])"), changes


def _toned(sentence: str, register: Register) -> str:
    pattern, changes = _english_tone(register)
    return pattern.sub(lambda match: changes[match[0]], sentence)


@cache
def in_register(line: str, register: Register, language: Language) -> tuple[str, ...]:
    """The sentences of a line. `polite | casual | formal` spells out the wordings that restyling would not find."""
    polite, *others = line.split(" | ")
    own = dict(zip(("casual", "formal"), others, strict=False)).get(register)
    sentences = _SENTENCE_BREAK.split(own or polite)
    if own or register == "polite":
        return tuple(sentences)
    convert = _restyled if language == "ko" else _toned
    return tuple(convert(sentence, register) for sentence in sentences)


@lru_cache(maxsize=4096)
def operator_text(text: str, register: Register) -> str:
    """Text that the operator wrote, in any register and without slots."""
    return restyle(text, register)


@cache
def slots_of(line: str) -> tuple[str, ...]:
    return tuple(_SLOT.findall(line.partition(" | ")[0]))


def fill(sentence: str, value_of: Callable[[str], str | None]) -> str:
    def filled(match: re.Match[str]) -> str:
        word, particle = value_of(match[1]) or "", match[2]
        return word + (particle_after(word, particle) if particle else "")

    return _SLOT_AND_PARTICLE.sub(filled, sentence) if "{" in sentence else sentence
