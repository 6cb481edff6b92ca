"""Telling 합쇼체, 해요체 and 반말 apart in messenger Korean.

존댓말 shows on the surface, in a few syllables that survive any spelling, so patterns find it and the morphemes only
rule out look-alikes such as 필요. 반말 has no mark of its own: it is any sentence ending that is left.
"""

import re
from bisect import bisect_left

from maltu.language.korean import tables
from maltu.language.korean.hangul import coda, is_syllable
from maltu.language.korean.readings import START
from maltu.language.korean.sentences import LIKE_BUTTON, is_plain_noun
from maltu.language.korean.shield import blank_out
from maltu.language.types import Analysis, Morpheme, SpeechLevel

_FORMAL = (
    "[니네미][다당닷닥닼닿담댜따까깡꺜꺄돠][요용]?"  # -ㅂ니다, -ㅂ니까
    "|[슴씀심함임음됨림옴감삼님봄줌냄탐][다당돠닷까]"  # their clipped forms: 알겠슴다, 죄송함다
    "|십시[오요옹]|십[쇼셔]|시[오다당]"  # -십시오, -ㅂ시다
)
_HONORIFIC = re.compile(rf"(?P<formal>{_FORMAL})|[요용욤욥욧욘욬욯여염엽영효유죠죵죱죰쥬져졍쵸]")
_DRAWN_OUT = re.compile("[^ 필중]요[오옹옷홍]+(?![가-힣])")  # 고마워요옹
_AFTER_ENDING = re.compile(" |[잉롱앙엉](?![가-힣])")  # 해줘잉, 했지롱
_WORD = re.compile("[가-힣]+|[ㄱ-ㅎ]+")
_LAUGHTER = "ㅋㅎㅠㅜㄷ"
_NOUN_TAGS = ("NN", "NR", "XR", "XSN", "SL", "SN")
_PAUSES = frozenset({"SF", "SE", "SO", "SW", "SP", "W_EMOJI", "Z_CODA"})
_BARE_ENDS = frozenset({"듯", "거", "꺼", "중", "뿐", "걸", "겨", "각", "셈", "데", "게", "예정"})
_INVERTED = frozenset(
    {"어", "야", "자", "니", "냐", "네", "지", "어라", "라", "ᆯ까", "을까", "ᆯ래", "을래", "ᆯ게", "을게", "나", "ᆫ가"}
)
_PLAIN_PRONOUNS = frozenset({"난 ", "내가", "나도", "넌 ", "네가", "니가", "너는", "너도", "너 "})


def _morpheme_at(morphemes: list[Morpheme], position: int) -> Morpheme:
    """The last morpheme that starts at or before a position, a stray final consonant aside."""
    index = bisect_left(morphemes, position + 1, key=START) - 1
    return morphemes[index - 1 if morphemes[index].tag == "Z_CODA" else index]


def _is_formal(text: str, match: re.Match[str], morphemes: list[Morpheme]) -> bool:
    mark, before = match[0], text[match.start() - 1 : match.start()]
    if mark[0] in "니네미":
        return coda(before) in ("ㅂ", "ㅁ")
    if mark[0] == "시":
        return coda(before) == "ㅂ"
    if mark[0] in "슴씀십":
        return text[match.start() - 1 : match.start() + 1] not in ("가슴", "사슴", "말씀")
    ends_word = not is_syllable(text[match.end() : match.end() + 1])
    return ends_word and bool(before.strip()) and _morpheme_at(morphemes, match.start()).tag[0] not in "N"


def _is_polite(text: str, position: int, morphemes: list[Morpheme]) -> bool:
    mark, before = text[position], text[position - 1 : position]
    form, tag, start, end = _morpheme_at(morphemes, position)
    if tag[0] in "EJ" and end > position and (form[-1] in "요죠쵸쥬" or form in ("용", "욤")):
        return True
    if len(form) > 1 and ((tag == "EF" and form[-1] in "여염") or (tag[0] == "E" and form[-1] == "유")):
        return True
    if mark == "요" and _DRAWN_OUT.match(text, position - 1):
        return True
    if is_syllable(text[position + 1 : position + 2]) or not before.isalnum() or before == mark:
        return False
    if mark in "죠죵죱죰쵸욤욥욧욬욯":
        return True
    if mark == "요":
        return not tag.startswith(_NOUN_TAGS) or not text.endswith(
            (*tables.nouns_in_yo(), "가요", "고요"), 0, position + 1
        )
    if mark in "져졍":  # 좋져, 그랬져; but 넘어져 and 꺼져 are plain
        return coda(before) in ("ㅆ", "ㅎ", "ㅄ") or before in "맞알이"
    if mark == "여" and (tag == "JX" or text.endswith(("수고", "감사", "죄송", "진짜", "정말"), 0, position)):
        return True
    if start == position and mark in "영염엽" and _morpheme_at(morphemes, position - 1).tag in ("EC", "EF"):
        return True
    if start == position:
        return before in "세에예해어아네게께데만왜도럼" and (tag[0] != "X" or before in "세해")
    return before in "세에예해어아네게께데" and (tag not in ("NNG", "VV") or mark == "효")


def _has_plain_ending(text: str, morphemes: list[Morpheme]) -> bool:
    spoken = [each for each in morphemes if text[each[2] : each[2] + 1] != " "] if "  " in text else morphemes
    for position, (form, tag, start, end) in enumerate(spoken):
        if form.endswith("요"):  # the name of a button: 좋아요
            continue
        if tag == "EF" or tag == "JKV" or (tag == "NP" and text[start : start + 2] in _PLAIN_PRONOUNS):
            return True
        following = spoken[position + 1][1] if position + 1 < len(spoken) else "SF"
        if following in _PAUSES:
            if _ends_plainly(text, spoken, position):
                return True
        elif tag == "EC" and form in _INVERTED and following[0] != "V" and _AFTER_ENDING.match(text, end):
            return True  # the ending of an inverted sentence is taken for a connective: 알려줘 아이패드 중에
        elif tag == "EC" and form == "다" and following in ("MAG", "NP", "IC"):
            return True
    return False


def _ends_plainly(text: str, morphemes: list[Morpheme], position: int) -> bool:
    """Whether a clause that stops at this morpheme would have needed 요 to be polite."""
    form, tag, start, end = morphemes[position]
    if tag in ("EC", "ETM") or tag[0] == "V" or (tag == "ETN" and form != "기") or form == "좀":
        return True
    before = morphemes[position - 1].tag if position else ""
    if before == "ETM" and (form in _BARE_ENDS or text[start:end] in _BARE_ENDS):
        return True
    if position > 1 and morphemes[position - 2].tag == "ETM" and text[end - 1] in "게걸겡만":
        return True
    if text[end : end + 1] != "?":
        return form in ("중", "임", "각") and tag == "NNB"
    # A noun in ㅁ after an adverb or a particle is 음슴체: 안 싸움?
    return (
        tag[0] in "JM"
        or tag == "NP"
        or before in ("MM", "ETM")
        or (coda(form[-1]) == "ㅁ" and before[:1] in ("M", "J"))
    )


def level(analysis: Analysis) -> SpeechLevel:
    text, morphemes = blank_out(analysis.text), analysis.morphemes
    found: SpeechLevel = "none"
    for match in _HONORIFIC.finditer(text):
        last = match.end() - 1
        if match.lastgroup and _is_formal(text, match, morphemes):
            found = "formal"
        elif match.lastgroup and text[last] not in "요용":  # 바쁘니까요 only looks formal, but is still polite
            continue
        elif _is_polite(text, last, morphemes) and not LIKE_BUTTON.match(text, last - 2):
            found = "polite"
    if found != "none":
        return found
    words, known = _WORD.findall(text), tables.level_words()
    if not words:
        return "none"
    first = known.get(words[0], "none")
    if first in ("formal", "polite") and (len(words) == 1 or morphemes[0].tag == "IC"):
        return first
    if is_plain_noun(text, len(text.rstrip())):
        morphemes = morphemes[: bisect_left(morphemes, text.rfind(words[-1]), key=START)]
        morphemes.append(Morpheme(words[-1], "NNG", len(text), len(text)))
    if _has_plain_ending(text, morphemes):
        return "casual"
    if first == "casual" or any(known.get(word.strip(_LAUGHTER)) == "casual" for word in words[-2:]):
        return "casual"
    return known.get(words[-1], "none")
