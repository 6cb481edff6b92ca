"""Telling 합쇼체, 해요체 and 반말 apart in messenger Korean.

존댓말 shows on the surface, in a few syllables that survive any spelling, so patterns find it and the morphemes only
rule out look-alikes such as 필요. 반말 has no mark of its own: it is any sentence ending that is left.
"""

import re
from bisect import bisect_left
from operator import itemgetter

from maltu.language.korean import tables
from maltu.language.korean.hangul import coda
from maltu.language.korean.shield import blank_out
from maltu.language.types import Analysis, Morpheme, SpeechLevel

_FORMAL = r"니[다당닷닥담댜따까깡꺄돠]|[슴씀심함임음됨림옴감삼겜봄줌냄탐][다당돠닷까]|십?시[오요옹]|십[쇼셔]|시[다당]"
_HONORIFIC = re.compile(rf"(?P<formal>{_FORMAL})|[요용욤욥욧욘욬욯여염엽영효유죠죵죱죰쥬져졍쵸]")
_WORD = re.compile("[가-힣]+|[ㄱ-ㅎ]+")
_LAUGHTER = "ㅋㅎㅠㅜㄷ"
_NOUN_TAGS = ("NN", "NR", "XR", "XSN", "SL", "SN")
_SILENT_TAGS = ("S", "W_", "Z_", "UN")
_BARE_ENDS = frozenset({"듯", "거", "것", "중", "뿐", "걸", "겨", "각", "셈", "삼", "임", "함", "터"})
_START = itemgetter(2)


def _morpheme_at(morphemes: list[Morpheme], position: int) -> Morpheme:
    """The last morpheme that starts at or before a position, a stray final consonant aside."""
    index = bisect_left(morphemes, position + 1, key=_START) - 1
    return morphemes[index - 1 if morphemes[index].tag == "Z_CODA" else index]


def _is_formal(text: str, match: re.Match[str], morphemes: list[Morpheme]) -> bool:
    mark, before = match[0], text[match.start() - 1 : match.start()]
    if mark[0] == "니":
        return coda(before) in ("ㅂ", "ㅁ")
    if mark[0] == "시":
        return coda(before) == "ㅂ"
    if mark[0] in "슴씀십":
        return text[match.start() - 1 : match.start() + 1] not in ("가슴", "사슴", "말씀")
    ends_word = not text[match.end() : match.end() + 1].isalpha() or text[match.end()] < "가"
    return ends_word and bool(before.strip()) and _morpheme_at(morphemes, match.start()).tag[0] not in "N"


def _is_polite(text: str, position: int, morphemes: list[Morpheme]) -> bool:
    mark = text[position]
    form, tag, start, end = _morpheme_at(morphemes, position)
    if tag[0] in "EJ" and end > position:
        return form[-1] in "요죠쵸" or (form[-1] == mark and len(form) > 1 and tag == "EF") or form in ("용", "욤")
    before = text[position - 1 : position]
    if "가" <= text[position + 1 : position + 2] <= "힣" or not "가" <= before <= "힣":
        return False
    if mark in "죠죵쵸욤욥욧욬욯":
        return True
    if mark == "요":
        return not tag.startswith(_NOUN_TAGS) or not text.endswith((*tables.nouns_in_yo(), "가요"), 0, position + 1)
    return mark in "용여염" and before in "세에예해어아네게께데" and (start == position or tag not in ("NNG", "VV"))


def _has_plain_ending(text: str, morphemes: list[Morpheme]) -> bool:
    last = None
    for morpheme in morphemes:
        tag = morpheme[1]
        if tag.startswith(_SILENT_TAGS):
            if last and _ends_plainly(text, last):
                return True
        elif text[morpheme[2] : morpheme[2] + 1] != " ":
            if tag == "EF" or tag == "JKV":
                return True
            last = morpheme
    return last is not None and _ends_plainly(text, last)


def _ends_plainly(text: str, last: Morpheme) -> bool:
    """Whether a clause that stops at this morpheme would have needed 요 to be polite."""
    form, tag, _, end = last
    if tag == "EC" or (tag == "ETN" and form != "기") or form in _BARE_ENDS:
        return True
    return text[end : end + 1] == "?" and tag[0] in "JM"


def level(analysis: Analysis) -> SpeechLevel:
    text, morphemes = blank_out(analysis.text), analysis.morphemes
    found: SpeechLevel = "none"
    for match in _HONORIFIC.finditer(text):
        if match.lastgroup:
            if _is_formal(text, match, morphemes):
                found = "formal"
        elif _is_polite(text, match.start(), morphemes):
            found = "polite"
    if found != "none":
        return found
    words, known = _WORD.findall(text), tables.level_words()
    if not words:
        return "none"
    first = known.get(words[0], "none")
    if first in ("formal", "polite") and (len(words) == 1 or morphemes[0].tag == "IC"):
        return first
    if _has_plain_ending(text, morphemes):
        return "casual"
    if first == "casual" or any(known.get(word.strip(_LAUGHTER)) == "casual" for word in words[-2:]):
        return "casual"
    return known.get(words[-1], "none")
