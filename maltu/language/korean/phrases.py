"""Greetings, answers and other set phrases, which change as wholes."""

import re
from collections.abc import Iterator
from functools import cache

from maltu.language.korean import tables
from maltu.language.korean.sentences import STOP, Sentence
from maltu.language.types import Edit, Register

_OPENING = re.compile(r"(?:\A|[^\w\s)\]]|[\nㄱ-ㅣ]|(?<![가-힣])(?:아|오|음|어|앗|그럼|네|응))[ \t]*\Z")
_LABEL_ENDS = (": ", ":\n", ")", "/", " / ", " 또는", " 혹은", " 아니면", " 이라", " 라고")  # 예: 사과, 예/아니요
_NOT_AN_ANSWER = re.compile(" (?:근데|왜|이게|그게|무슨|뭐|어떻게|그러니까|내가|진짜)")
_AGREES = re.compile(",? (?:맞아|알겠|알았|그래(?![가-힣])|좋아|괜찮아)")
_OPENING_REACH = 6


@cache
def _phrases() -> re.Pattern[str]:
    written = sorted((phrase.strip("^$") for phrase in tables.phrases()), key=len, reverse=True)
    initials = "".join({phrase[0] for phrase in written})  # rules out most positions before any phrase is tried
    return re.compile(rf"(?=[{initials}])(?<![가-힣A-Za-z0-9ㅇㄴ])(?:{'|'.join(written)})(?![가-힣ㅇㄴ])")


def _interjections(sentences: list[Sentence]) -> set[int]:
    """Where they start. In 반말, 네 before more words is "your", whatever the analyser says."""
    return {
        start
        for sentence in sentences
        for form, tag, start, _ in sentence.morphemes
        if tag == "IC" and (form != "네" or sentence.level != "casual")
    }


def _stands_alone(match: re.Match[str], interjections: set[int]) -> bool:
    text, (start, end) = match.string, match.span()
    if not _OPENING.search(text, max(0, start - _OPENING_REACH), start):
        return False
    if text.startswith(_LABEL_ENDS, end) or text.endswith(("/", "/ "), 0, start):
        return False
    if match[0] == "어":  # mostly a hesitation
        return bool(_AGREES.match(text, end))
    if STOP.match(text, end) or text.startswith(",", end):
        return True
    if not text.startswith(" ", end) or " " in match[0]:
        return False
    if match[0] not in tables.word_classes()["two_faced"]:
        return True
    return start in interjections and not (match[0] == "아니" and _NOT_AN_ANSWER.match(text, end))


def phrase_edits(text: str, sentences: list[Sentence], level: Register) -> Iterator[tuple[Edit, Register]]:
    """An edit for each set phrase, which repeats the phrase if it is to stay, and the phrase's own level."""
    table, interjections = tables.phrases(), None
    for match in _phrases().finditer(text):
        phrase = match[0]
        if phrase + "$" in table:
            if not STOP.match(text, match.end()) or text.startswith("?", match.end()):
                continue
            phrase += "$"
        elif phrase not in table:
            if interjections is None:
                interjections = _interjections(sentences)
            if not _stands_alone(match, interjections):
                continue
            phrase = "^" + phrase
        own_level, becomes = table[phrase]
        written = tables.choose(becomes[level], asks=text.startswith("?", match.end()))
        yield Edit(*match.span(), match[0] if written == "=" else written), own_level
