"""Forms of address, told apart from mentions: calling someone 엄마 is evidence, talking about one's 엄마 is not."""

from functools import cache
from typing import Literal, NamedTuple

from maltu.files import data_file, read_table
from maltu.language.lexicon import Lexicon
from maltu.language.types import Analysis, Language

Use = Literal["calls", "names", "mentions"]

KINDS = ("family", "sibling", "work", "acquaintance", "lover", "friend")

_KOREAN_OWNERS = frozenset(
    {"우리", "울", "저희", "나", "저", "너", "니", "너희", "너네", "네", "느그", "그", "의", "걔"}
)
_WORD_TAGS = ("N", "IC", "SL")
_KOREAN_TAILS = frozenset({"님", "씨", "아", "야", "앙", "요", "아아"})
_KOREAN_PARTICLE_TAGS = ("J", "VCP", "XS")
# 우리 딸, 우리 자기: with these, "our" is an endearment to the listener.
_ENDEARED = frozenset({"딸", "아들", "딸램", "딸내미", "손주", "똥강아지", "자기", "애기", "공주", "여보", "이쁜이"})
# 엄마 생신, 엄마 아빠: before these, the word is part of a longer noun.
_KOREAN_POSSESSED = frozenset(
    {"생신", "생일", "선물", "기일", "댁", "생각", "때문", "잔소리", "눈치", "앞", "아빠", "수술", "병원비", "얘기"}
    | {"결혼식", "얼굴", "사진", "목소리", "건강", "검사", "간병", "장례", "장례식", "산소", "유품", "칠순", "환갑"}
)
# 엄마 오늘 학교가 쉬어: a time belongs to nobody.
_KOREAN_TIMES = frozenset({"오늘", "내일", "어제", "지금", "아까", "이번", "다음", "요즘", "주말", "아침", "저녁"})
_PLAINLY_CALLING = _KOREAN_TAILS | {"여보", "여봉", "자기", "자기야", "자갸", "허니", "달링"}
_ENGLISH_OWNERS = frozenset({"my", "your", "ur", "his", "her", "our", "their", "the", "a", "an", "that", "this", "'s"})
_ENGLISH_OPENERS = frozenset(
    {"hey", "hi", "hello", "thanks", "ok", "okay", "yes", "no", "yeah", "sorry", "night", "morning", "bye", "oh", "yo"}
)
_ENGLISH_THIRD_PERSON = frozenset({"'s", "is", "was", "said", "says", "has", "wants", "told", "and", "called"})
_ENGLISH_TITLES = frozenset({"mr", "mrs", "ms", "dr"})


class Address(NamedTuple):
    use: Use
    kind: str
    word: str  # from the word list, so it holds nothing private


@cache
def lexicon(table: str, language: Language) -> Lexicon[str]:
    rows = read_table(data_file(__file__, f"{table}.tsv"))
    return Lexicon((pattern, kind) for row_language, kind, pattern in rows if row_language == language)


def _owns_what_follows(analysis: Analysis, end: int) -> bool:
    """Whether the nouns from `end` on make one phrase with the word before: 엄마 상태가, 딸 결혼 날짜를."""
    first = analysis.morphemes[end]
    if first.form in _KOREAN_POSSESSED and first.tag.startswith("N"):
        return True
    if first.tag != "NNG" or first.form in _KOREAN_TIMES or analysis.forms[end - 1] in _PLAINLY_CALLING:
        return False
    return next((one.tag for one in analysis.morphemes[end:] if one.tag != "NNG"), "") in ("JKS", "JKO")


def _korean_use(analysis: Analysis, start: int, end: int) -> Use:
    morphemes = analysis.morphemes
    if start and morphemes[start - 1].tag == "NNP" and morphemes[start].form not in ("엄마", "아빠"):
        start -= 1  # the name in 김 과장
    elif start and morphemes[start].form in _ENDEARED and morphemes[start - 1].form in ("우리", "울"):
        start -= 1
    if start:
        before = morphemes[start - 1]
        if (before.form in _KOREAN_OWNERS and before.tag != "IC") or before.tag in ("ETM", "NNP"):
            return "mentions"
    while end < len(morphemes) and morphemes[end].form in _KOREAN_TAILS:
        end += 1
    opens = start == 0 or morphemes[start - 1].tag.startswith(("S", "IC", "W", "EF"))
    if end == len(morphemes) or morphemes[end].tag.startswith(("SF", "SP", "SO", "SE", "SW", "W")):
        return "names" if start and morphemes[start - 1].form in ("은", "는", "ᆫ") else "calls"  # 나는 엄마.
    if _owns_what_follows(analysis, end):
        return "names"
    # Kiwi finds a copula in 아빠 자? and in 여보야.
    apart = analysis.text[morphemes[end - 1].end :].startswith(" ") or morphemes[end - 1].form in _PLAINLY_CALLING
    if opens and apart and morphemes[end].tag == "VCP" and analysis.forms[end + 1 : end + 2] in (["자"], ["야"]):
        return "calls"
    return "calls" if opens and not morphemes[end].tag.startswith(_KOREAN_PARTICLE_TAGS) else "names"


def _english_use(analysis: Analysis, start: int, end: int) -> Use:
    morphemes = analysis.morphemes
    if not _ENGLISH_OWNERS.isdisjoint(analysis.forms[max(0, start - 2) : start]) and morphemes[start - 1].tag == "SL":
        return "mentions"
    if morphemes[start].form in _ENGLISH_TITLES:
        end += 1 + (analysis.forms[end : end + 1] == ["."])
    opens = start == 0 or morphemes[start - 1].tag != "SL" or morphemes[start - 1].form in _ENGLISH_OPENERS
    if end >= len(morphemes):
        return "calls" if opens or analysis.forms[start - 1] in ("you", "u", "it", "too") else "names"
    return "calls" if opens and morphemes[end].form not in _ENGLISH_THIRD_PERSON else "names"


def addresses(analysis: Analysis) -> list[Address]:
    if analysis.language is None:
        return []
    use_of = _korean_use if analysis.language == "ko" else _english_use
    return [
        Address(use_of(analysis, start, end), kind, analysis.forms[start])
        for kind, start, end in lexicon("address", analysis.language).find(analysis)
        if analysis.morphemes[start].tag.startswith(_WORD_TAGS)  # 전하 is also a verb
    ]
