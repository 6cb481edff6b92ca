"""Cutting analysed prose into sentences, and reading their predicates."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from maltu.language.korean import tables
from maltu.language.korean.hangul import TYPED_CODAS, coda, is_syllable
from maltu.language.types import Morpheme, SpeechLevel

STEM_TAGS = ("V", "XSV", "XSA")
# What may close a sentence: punctuation, laughter, emoji, a line's end, or an aside or a link before one.
STOP = re.compile(r"[ \t]*(?:\([^()\n]{0,80}\)[ \t]*|[XLN][ \t]*(?=\n|\Z))?(?:\Z|[^\w \t,(\[/·&+=%→-]|[ㄱ-ㅣ])")
LIKE_BUTTON = re.compile("좋아요(?: ?(?:버튼|눌|누[르른를]|[0-9]+ ?개)|[를와가는])")  # a name, not a sentence
_QUESTION = re.compile(r"(?:\([^()\n]{0,80}\))?(?:[^\w\n]|[ㄱ-ㅣ]){0,6}?[?？]")
_LIST_ITEM = re.compile(r"\s*(?:[-*•·▪#]|\d+[.)])|[^:\n]*:")
_BREAK = re.compile(r"[.!?？。…](?=\s|[가-힣])|\n")
_BEFORE_A_VERB = re.compile(
    "[을를에가이는도고서로랑게히]$|^(?:몇|한|두|세|네|열|안|못|잘|좀|다|또|나|너|같이|빨리|그냥|내일|이따|낼|집)$"
)
_FINAL_TAGS = frozenset({"EF", "EC", "ETN", "JX", "JKV"})
_POLITE_TAILS = ("요", "죠")
# Casual endings that are safe to take as final with more words after them; the rest also join clauses.
_RUN_ON = frozenset({"어", "야", "네", "ㄹ게", "잖아", "구나", "는구나", "더라", "ㄹ래", "거든", "지", "자", "니"})
# These also quote a thought, so they are final only before a word that opens a sentence: 배고프다 밥 먹자.
_PLAIN_RUN_ON = frozenset({"다", "ㄴ다", "는다", "냐", "ㄹ까", "어라"})
_LONGEST_TAIL = 4  # morphemes
_QUOTING = frozenset({"하", "싶", "그러", "보", "말", "치", "라고", "이라고", "하고"})


@dataclass(slots=True)
class Predicate:
    """A stem and everything attached to it: 읽-으시-었-어요."""

    first: int  # morpheme positions of the stem and of the last ending
    last: int
    start: int  # the span in the text
    end: int
    stem: str
    tag: str
    honoured: bool  # carries -시-
    tense: tuple[str, ...]
    ending: str
    tense_end: int

    @property
    def is_honorific(self) -> bool:
        """By -시-, or by being a verb such as 계시다."""
        return self.honoured or self.stem in tables.honorific_words()["honours"]


@dataclass(slots=True)
class Sentence:
    text: str  # the whole prose, which the morphemes' spans refer to
    morphemes: list[Morpheme]
    predicate: Predicate | None  # None for a fragment such as 저도요 or a heading
    level: SpeechLevel
    asks: bool
    elder_is_topic: bool = False  # the last subject named before it was an honoured third party
    tells: bool = False  # a verb in -어요 is a statement unless something marks it as advice


@lru_cache(maxsize=1024)
def _plain_spelling(ending: str) -> str:
    """An ending as the tables write it: 은가요 is ㄴ가요, 아요 is 어요."""
    ending = ending.translate(TYPED_CODAS)
    if ending[0] in "으은을음":
        return coda(ending[0]) + ending[1:]
    return "어" + ending[1:] if ending[0] == "아" else ending


def _is_unwritten_ha(stem: Morpheme) -> bool:
    """The analyser spells 하래요 out as 하라고 해요, with a 하 that covers no text."""
    return stem[0] == "하" and stem[2] == stem[3]


def read_predicate(morphemes: list[Morpheme], position: int) -> Predicate | None:
    """The predicate whose ending is the morpheme at `position`, with a 요 or a playful consonant after it."""
    ending, last = _plain_spelling(morphemes[position][0]), position
    while last + 1 < len(morphemes) and morphemes[last + 1][2] <= morphemes[last][3]:
        form, tag, _, _ = morphemes[last + 1]
        if form == "요" and tag == "JX":
            ending += form
        elif tag != "Z_CODA":
            break
        last += 1
    if ending.endswith("고") and morphemes[position][3] - morphemes[position][2] < len(ending):
        ending = ending[:-1]  # the analyser spells out the 다니 of 아프시다니 as 다고 하니
    first, honoured, tense_end = position - 1, False, 0
    tense: tuple[str, ...] = ()
    while first >= 0 and morphemes[first][1] == "EP":
        form, _, _, end = morphemes[first]
        if form in ("시", "으시"):
            honoured = True
        else:
            tense, tense_end = ("었" if form in ("았", "였") else form, *tense), tense_end or end
        first -= 1
    if ending in ("세요", "세여", "셔요", "세용"):
        honoured, ending = True, "어요"
    elif ending == "십시오":
        honoured, ending = True, "ㅂ시오"
    end = morphemes[last][3]
    elided = ending == "ㅂ니다" and first > 1 and morphemes[first - 1][2] == morphemes[first][2]
    if elided and morphemes[first - 1][0] == "라고" and morphemes[first - 2][1][:2] == "VC":
        first, ending = first - 2, "랍니다"  # the analyser spells 이랍니다 out as 이라고 합니다
    if ending in ("어요", "나요") and not tense and first > 0 and _is_unwritten_ha(morphemes[first]):
        return Predicate(position, last, morphemes[position][2], end, "", "VA", False, (), "래요", 0)
    if first >= 0 and morphemes[first][1].startswith(STEM_TAGS):
        stem, tag, start, _ = morphemes[first]
        noun = morphemes[first - 1]
        if stem in ("하", "드리") and first and noun.form in ("감사", "죄송", "미안", "말씀") and start - noun.end < 2:
            stem, start, first = noun.form + stem, noun.start, first - 1
        return Predicate(first, last, start, end, stem, tag, honoured, tense, ending, tense_end)
    if tense and not honoured and morphemes[first + 1][2] < end:  # 해야겠어 is short for 해야 하겠어
        start = morphemes[first + 1][2]
        return Predicate(first + 1, last, start, end, "", "VA", False, tense, ending, tense_end)
    if first >= 0 and ending in ("예요", "에요", "야"):  # the copula leaves no trace after a vowel
        return Predicate(position, last, morphemes[position][2], end, "이", "VCP", honoured, tense, ending, tense_end)
    if ending.endswith(("네요", "군요", "죠", "나요", "데요")) and is_syllable(ending[0]) and not honoured:
        return Predicate(
            position, last, morphemes[position][2], end, "", "VA", False, (), ending, 0
        )  # after a misread stem
    return None


def _level(ending: str) -> SpeechLevel:
    if row := tables.endings().get(ending):
        return row.level
    return "polite" if ending.endswith(_POLITE_TAILS) else "none"


def _is_note(text: str, predicate: Predicate) -> bool:
    """Whether a predicate in -음 is a line of a list or a form, which has no level."""
    line = text[max(0, predicate.start - 200) : predicate.start].rpartition("\n")[2]
    return bool(_LIST_ITEM.match(line))


def _is_called(morphemes: list[Morpheme], predicate: Predicate) -> bool:
    """Whether 야 before a comma calls someone: 자기야, 민수야."""
    noun = morphemes[predicate.first - 1]
    opens = predicate.first < 2 or morphemes[predicate.first - 2].tag[0] in "SI"
    return opens and (noun.tag == "NNP" or noun.form in ("자기", "친구", "여보", "얘", "아가"))


def is_plain_noun(text: str, end: int) -> bool:
    """Whether the word that ends here closes a noun phrase, though it reads as a verb: 새 알림, 동네 가게."""
    *before, word = text[max(0, end - 12) : end].split() or [""]
    if word not in tables.word_classes()["plain_nouns"] or text.startswith("?", end):
        return False
    return not (before and _BEFORE_A_VERB.search(before[-1]))


def _opens_a_sentence(word: Morpheme) -> bool:
    return word.tag in ("NNG", "NNP", "NP", "MAG", "MAJ", "IC") and word.form not in tables.word_classes()["quoting"]


def _is_final(text: str, morphemes: list[Morpheme], predicate: Predicate, level: SpeechLevel, tag: str) -> bool:
    following = morphemes[predicate.last + 1] if predicate.last + 1 < len(morphemes) else None
    joined = is_syllable(text[predicate.end : predicate.end + 1])
    if level != "casual":
        if LIKE_BUTTON.match(text, predicate.start):
            return False
        quoted = following and (following.tag[0] == "J" or following.tag == "VCP" or following.form in ("라는", "오"))
        return not (quoted and joined) and not (following and following.tag == "JKQ")
    if is_plain_noun(text, predicate.end):
        return False
    if predicate.ending == "ㅁ":
        spoken = tag == "EF" or predicate.tense or _QUESTION.match(text, predicate.end)
        return bool(spoken and STOP.match(text, predicate.end)) and not _is_note(text, predicate)
    if STOP.match(text, predicate.end):
        trails_off = (
            tag == "EC" and predicate.ending not in _RUN_ON and text.startswith(("..", "…", ":"), predicate.end)
        )
        return not (trails_off and following and any(is_syllable(c) for c in text[predicate.end : predicate.end + 6]))
    if following is None or joined:
        return following is None and tag == "EF"
    if predicate.ending in ("어", "잖아") and predicate.tense:
        return following.form not in _QUOTING or following.tag[0] not in "VJ"
    if following.form == ",":
        if predicate.ending in ("는데", "ㄴ데") or (predicate.ending == "야" and _is_called(morphemes, predicate)):
            return False
        word = text[max(0, predicate.end - 4) : predicate.end].rpartition(" ")[2]
        links = word in tables.word_classes()["linking"] or predicate.ending in ("니", "자")
        return (tag == "EF" and word != "들어") or (predicate.ending in _RUN_ON and not links)
    if predicate.ending in _PLAIN_RUN_ON and _opens_a_sentence(following):
        if text.endswith(" 다", 0, predicate.end):  # "all", misread
            return False
        # After a verb, the analyser's connective 다 is mostly right: 자다 깼어.
        return tag == "EF" or (predicate.ending == "다" and (predicate.tag[:2] == "VA" or predicate.stem == "싶"))
    if tag != "EF":
        return (
            predicate.ending == "어"
            and predicate.tag[:2] == "VA"
            and following.tag[0] in "NMI"
            and text[predicate.end] == " "
        )
    if following.tag in ("MAG", "NP") and STOP.match(text, following.end):  # inverted: 먹고 싶다 정말
        return True
    return predicate.ending in _RUN_ON and following.tag[:2] != "VX" and following.form not in _QUOTING


def _names_someone(text: str, morphemes: list[Morpheme], position: int) -> bool:
    """Whether 야 after a name is the copula (내 이름은 사라야) and not a call (사라야, 뭐 해?)."""
    return (
        position > 1
        and morphemes[position - 2].form in ("은", "는", "ᆫ", "가", "이", "나")
        and bool(STOP.match(text, morphemes[position].end))
    )


def _read_against_the_next(sentence: Sentence, following: Sentence) -> None:
    """Settle what only the next clause can tell."""
    predicate, last = sentence.predicate, following.predicate
    if not predicate or not last or STOP.match(sentence.text, predicate.end):
        return
    if following.asks and predicate.ending == last.ending and predicate.stem == last.stem:
        sentence.asks = True  # alternatives share a question mark: 혼자 하세요, 같이 하세요?
    bare = predicate.ending == "어" and not predicate.tense and sentence.morphemes[-1].tag == "EC"
    # A writer who ends with a full stop would have marked an earlier sentence's end too.
    unbroken = sentence.text.startswith(" ", predicate.end) and sentence.text.startswith(".", last.end)
    if unbroken and predicate.first > 1 and sentence.morphemes[predicate.first - 1].tag in ("JKS", "JX"):
        bare = bare or predicate.ending == "지"  # 한 번이 어렵지 두 번은 쉬워
    if bare and predicate.first > 1 and (unbroken or following.level != "casual" or last.ending.endswith("다")):
        sentence.predicate, sentence.level = None, "none"  # in writing it joins clauses: 비가 와, 취소됐습니다


def _fragment(text: str, morphemes: list[Morpheme]) -> Sentence:
    last = last_word(morphemes)
    if last is None:
        return Sentence(text, morphemes, None, "none", False)
    counted = any(each.tag in ("MM", "NR", "SN") and each.end >= last.start - 2 for each in morphemes)  # 두 개요
    polite = (
        last.form in ("요", "이요")
        and text[last.start - 1 : last.start].isalnum()
        and (counted or not text.endswith(tables.nouns_in_yo(), 0, last.end))
    )
    return Sentence(text, morphemes, None, "polite" if polite else "none", bool(_QUESTION.match(text, last.end)))


def last_word(morphemes: list[Morpheme]) -> Morpheme | None:
    return next((each for each in reversed(morphemes) if each[1][0] not in "SWZ" or each[1] in ("SL", "SN")), None)


def sentences(text: str, morphemes: list[Morpheme]) -> list[Sentence]:
    breaks = (match.end() for match in _BREAK.finditer(text))
    found, begin, next_break = [], 0, next(breaks, len(text))
    for position, (form, tag, start, end) in enumerate(morphemes):
        if position < begin:
            continue
        if start >= next_break:
            if position > begin and (position > begin + 1 or morphemes[begin][1] != "SF"):
                found.append(_fragment(text, morphemes[begin:position]))
            begin = position
            while next_break <= start < len(text):
                next_break = next(breaks, len(text))
        if tag not in _FINAL_TAGS and form != "요":
            continue
        if tag[0] != "E" and not (form == "야" and _names_someone(text, morphemes, position)):
            predicate = None
        else:
            predicate = read_predicate(morphemes, position)
        if predicate is None and form in ("요", "이요") and not is_syllable(text[end : end + 1]):
            found.append(_fragment(text, morphemes[begin : position + 1]))
            begin = position + 1
        if predicate is None or predicate.first < begin or (level := _level(predicate.ending)) == "none":
            continue
        if _is_final(text, morphemes, predicate, level, tag):
            own, begin = morphemes[begin : predicate.last + 1], predicate.last + 1
            predicate.first, predicate.last = predicate.first - (begin - len(own)), len(own) - 1
            found.append(Sentence(text, own, predicate, level, bool(_QUESTION.match(text, predicate.end))))
    if begin < len(morphemes) and (begin + 1 < len(morphemes) or morphemes[begin][1] != "SF"):
        found.append(_fragment(text, morphemes[begin:]))
    for index in range(len(found) - 1, 0, -1):
        _read_against_the_next(found[index - 1], found[index])
    return found


def sentence_ends(text: str, morphemes: list[Morpheme]) -> list[int]:
    """Where a final ending closes a sentence, but not before an afterthought: 뭐 해, 지금?"""
    return [
        sentence.morphemes[-1].end
        for sentence, following in pairwise(sentences(text, morphemes))
        if sentence.level != "none" and (following.level != "none" or len(following.morphemes) > _LONGEST_TAIL)
    ]
