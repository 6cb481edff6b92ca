"""Joining a verb, an adjective or the copula to an ending."""

import re
from functools import lru_cache

from maltu.language.korean.hangul import TYPED_CODAS, coda, vowel, with_coda, with_vowel

# Endings that take 으 after a consonant, with or without it.
_LINKED = re.compile(r"[으은을음]|[ㄴㄹㅁ]|[면며러려라래므시세셔셨신실심십]|니까")
_DROPS_RIEUL = re.compile(r"[ㄴㄹㅂ나냐네느는니시세셔셨신실심십오]")
_CONTRACTIONS = {"ㅏ": "ㅏ", "ㅓ": "ㅓ", "ㅐ": "ㅐ", "ㅔ": "ㅔ", "ㅕ": "ㅕ", "ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅣ": "ㅕ"}
_WHOLE_STEMS = {"푸": "퍼", "그러": "그래", "이러": "이래", "저러": "저래", "어쩌": "어째", "푸르": "푸르러"}
_LAST_SYLLABLES = {"하": "해", "되": "돼", "뵈": "봬"}
_REGULAR_REU = ("따르", "치르", "들르", "우러르", "다다르")
_UNCONTRACTED = frozenset({"기", "비", "시", "이", "쪼", "미", "피"})
_REGULAR = (
    "입",
    "잡",
    "씹",
    "좁",
    "뽑",
    "접",
    "집",
    "업",
    "꼽",
    "수줍",
    "좋",
    "놓",
    "낳",
    "넣",
    "닿",
    "쌓",
    "땋",
    "찧",
)
_IRREGULAR = ("듣", "걷", "싣", "깨닫", "낫", "짓", "붓", "잇", "젓", "긋")


def _is_irregular(stem: str, tag: str) -> bool:
    """Kiwi marks the stem with -I or -R; without a mark the usual reading is taken."""
    if tag.endswith(("-I", "-R")):
        return tag.endswith("-I")
    return not stem.endswith(_REGULAR) if coda(stem[-1]) in ("ㅂ", "ㅎ") else stem.endswith(_IRREGULAR)


def _harmony(syllable: str) -> str:
    return "아" if vowel(syllable) in ("ㅏ", "ㅗ", "ㅑ") else "어"


def _before_vowel(stem: str, tag: str) -> str:
    """An irregular stem as it stands before 어 or 으: 추우, 들, 나, 파라."""
    last = coda(stem[-1])
    if last not in ("ㅂ", "ㄷ", "ㅅ", "ㅎ") or not _is_irregular(stem, tag):
        return stem
    return with_coda(stem, "ㄹ" if last == "ㄷ" else "") + ("우" if last == "ㅂ" else "")


def _infinitive(stem: str, tag: str) -> str:
    """The 아/어 form."""
    if tag.startswith("VC") or coda(stem[-1]) == "ㅆ":
        return stem + "어"
    if stem == "이르" and tag == "VV":  # to reach; the adjective "early" is 일러
        return "이르러"
    if stem in _WHOLE_STEMS:
        return _WHOLE_STEMS[stem]
    last = stem[-1]
    if last in _LAST_SYLLABLES:
        return stem[:-1] + _LAST_SYLLABLES[last]
    if coda(last):
        changed = _before_vowel(stem, tag)
        if changed != stem and coda(last) == "ㅂ":
            return changed[:-1] + ("와" if last in "돕곱" else "워")
        if changed != stem and coda(last) == "ㅎ":
            return with_vowel(changed, {"ㅑ": "ㅒ", "ㅕ": "ㅖ"}.get(vowel(last), "ㅐ"))
        return changed + _harmony(last)
    if vowel(last) == "ㅡ":
        harmony = vowel(_harmony(stem[-2:-1]))
        if last == "르" and len(stem) > 1 and not stem.endswith(_REGULAR_REU):
            stem = with_coda(stem[:-1], "ㄹ") + last
        return with_vowel(stem, harmony)
    if vowel(last) in _CONTRACTIONS and stem not in _UNCONTRACTED:
        return with_vowel(stem, _CONTRACTIONS[vowel(last)])
    return stem + _harmony(last)


def _attach(stem: str, ending: str) -> str:
    if coda(stem[-1]) == "ㄹ" and _DROPS_RIEUL.match(ending):
        stem = with_coda(stem, "")
    if ending[0] == "ㅁ" and coda(stem[-1]) == "ㄹ":
        return with_coda(stem, "ㄻ") + ending[1:]
    return with_coda(stem, ending[0]) + ending[1:] if ending[0] in "ㄴㄹㅁㅂ" else stem + ending


@lru_cache(maxsize=4096)
def conjugate(stem: str, tag: str, ending: str) -> str:
    """Join a stem with its Kiwi tag to an ending: ("춥", "VA-I", "어요") is 추워요.

    Either shape of an ending will do: 아요 or 어요, ㅂ니다 or 습니다, 면 or 으면, ㄹ게 or 을게, ㄴ다 or 는다.
    The copula (이, VCP) comes back in its shape after a consonant; `with_particle` fits it to a noun.
    """
    ending = ending.translate(TYPED_CODAS)
    if not ending or not stem:
        return stem + ending
    if tag.startswith("VC") and ending in ("어", "어요"):
        return stem + ("야" if ending == "어" else "에요")
    if ending[0] in "어아었았":
        return with_coda(_infinitive(stem, tag), coda(ending[0])) + ending[1:]
    closed = coda(stem[-1]) not in ("", "ㄹ")
    if ending.startswith(("ㅂ니", "습니")):
        return _attach(stem, ("습" if closed else "ㅂ") + ending[1:])
    if ending.startswith(("ㄴ다", "는다", "ㄴ대", "는대")):
        return _attach(stem, ("는" if closed else "ㄴ") + ending[1:])
    if not (_LINKED.match(ending) or ending[0] in "ㅂ읍"):
        return _attach(stem, ending)
    ending = (coda(ending[0]) if ending[0] in "으은을음읍" else ending[0]) + ending[1:]
    changed = _before_vowel(stem, tag)
    if closed and (changed == stem or coda(stem[-1]) in ("ㄷ", "ㅅ")):
        changed += "으"
    return _attach(changed, ending)
