"""Whole words that change with the register: set phrases, answers, pronouns and honorific nouns."""

import re
from collections.abc import Iterator
from functools import cache

from maltu.language.korean import honour, tables
from maltu.language.korean.hangul import is_syllable, particle_after, with_particle
from maltu.language.korean.sentences import STOP, Sentence, last_word
from maltu.language.types import Edit, Morpheme, Register

_OPENING = re.compile(r"(?:\A|[^\w\s)\]]|[\nㄱ-ㅣ]|(?<![가-힣])(?:아|오|음|어|앗|그럼|네|응))[ \t]*\Z")
_SHAPED_PARTICLES = frozenset(
    {"이", "가", "은", "는", "을", "를", "과", "와", "으로", "로", "이랑", "랑", "이나", "나"}
)
_HONORIFIC_PARTICLES = {"께서는": "은", "께서도": "도", "께서": "이", "께": "에게"}  # as they stand after 님
_MISTAKEN_PRONOUNS = frozenset({"저", "님", "제", "내", "네", "전"})
_OPENING_YOU = re.compile(
    "(?:너는|넌|너) (?!어때|때문|[가-힣]*(?:같|처럼|말고|없이))|(?:네|니) (?=이름|나이|취미|생일)"
)
_NOT_AN_ANSWER = re.compile(
    r" (?:근데|왜|이게|그게|무슨|뭐|어떻게|그러니까|내가|진짜)| [가-힣]+(?<=[개명번살시])(?![가-힣])"
)


@cache
def _phrases() -> re.Pattern[str]:
    written = sorted((phrase.strip("^$") for phrase in tables.phrases()), key=len, reverse=True)
    return re.compile(rf"(?<![가-힣A-Za-z0-9ㅇㄴ])(?:{'|'.join(written)})(?![가-힣ㅇㄴ])")


def _stands_alone(text: str, start: int, end: int, interjections: set[int]) -> bool:
    if not _OPENING.search(text[max(0, start - 6) : start].rjust(1 if start > 6 else 0)) or text.startswith(
        (": ", ":\n", ")"), end
    ):
        return False
    if STOP.match(text, end) or text.startswith(",", end):
        return True
    if not text.startswith(" ", end) or _NOT_AN_ANSWER.match(text, end):
        return False
    return (
        start in interjections
        or text[start:end] not in ("네", "예", "아니", "미안", "하이", "잠시만", "잠깐만", "그러게", "그래")
        and " " not in text[start:end]
    )


def phrase_edits(text: str, sentences: list[Sentence], level: Register) -> Iterator[tuple[Edit, Register]]:
    """An edit for each set phrase, which repeats the phrase if it is to stay, and the phrase's own level."""
    table, interjections = tables.phrases(), None
    for match in _phrases().finditer(text):
        row = table.get(match[0])
        if row is None and match[0] + "$" in table:
            if not STOP.match(text, match.end()) or text.startswith("?", match.end()):
                continue
            row = table[match[0] + "$"]
        elif row is None:
            if interjections is None:
                interjections = {m[2] for each in sentences for m in each.morphemes if m[1] == "IC"}
            if not _stands_alone(text, *match.span(), interjections):
                continue
            row = table["^" + match[0]]
        yield Edit(*match.span(), match[0] if row.becomes[level] == "=" else row.becomes[level]), row.level


def _with_next_particle(sentence: Sentence, position: int, word: str) -> Edit:
    """Replace a noun, and refit the particle after it."""
    _, _, start, end = sentence.morphemes[position]
    for form, tag, at, stop in sentence.morphemes[position + 1 : position + 2]:
        if at == end and tag[0] == "J" and form in _SHAPED_PARTICLES:
            return Edit(start, stop, with_particle(word, "이나" if form == "나" else form))
    return Edit(start, end, word)


def refit_copula(noun: str, copula: str) -> str:
    """A form of the copula that was written after another noun, respelled for this one."""
    if copula[0] in "인일입임":
        return copula
    full = {"예": "이에", "였": "이었", "여": "이어", "이": "이"}.get(copula[0], "이" + copula[0]) + copula[1:]
    return particle_after(noun, full)


def _is_pronoun(sentence: Sentence, position: int) -> bool:
    text, morphemes, classes = sentence.text, sentence.morphemes, tables.word_classes()
    form, tag, start, end = morphemes[position]
    before = morphemes[position - 1] if position else None
    if is_syllable(text[start - 1 : start]):
        return False
    if form == "님":  # after a name it is a title
        return tag[0] == "N" and not (before and before.tag.startswith(("N", "W", "X", "SL", "SN", "SSC")))
    if tag == "NP":
        return not (text[start:end] == "저" and text.startswith((",", "..", "…"), end))
    # 제, 내, 네 and 전 are often taken for a prefix, a number or a noun.
    if not text.startswith(" ", end) or position + 1 == len(morphemes):
        return False
    following = morphemes[position + 1]
    if form == "저":
        return following.tag == "MAG" or following.form in classes["times"] - {"날", "때", "앞", "밤"}
    if form == "전":
        opens = before is None or before.tag in ("SF", "SP", "MAJ", "IC")
        return opens and following.form not in classes["after_former"]
    if form == "네":
        return tag == "MM" and following.tag == "NNG" and following.form not in classes["counters"]
    return tag in ("MM", "XPN") and following.tag != "SN" and following.form not in classes["after_proper"]


def pronoun_edits(sentence: Sentence, *, lowering: bool) -> Iterator[Edit]:
    text, morphemes, table = sentence.text, sentence.morphemes, tables.pronouns(lowering)
    for position, (form, tag, start, end) in enumerate(morphemes):
        if (tag != "NP" and form not in _MISTAKEN_PRONOUNS) or not _is_pronoun(sentence, position):
            continue
        following = morphemes[position + 1] if position + 1 < len(morphemes) else None
        if not lowering and (omitted := _omitted_you(sentence, position)):
            yield omitted
        elif following and following.tag[0] == "J" and following.start <= end and text[start : following.end] in table:
            yield Edit(start, following.end, table[text[start : following.end]])
        elif word := table.get(text[start:end]):
            if word == "너" and following and following.start > end and _is_owned(following):
                word = "네"
            yield _with_next_particle(sentence, position, word)


def _omitted_you(sentence: Sentence, position: int) -> Edit | None:
    """당신 can sound cold, and a question needs no "you": 너 어디 가? is 어디 가요?"""
    if (
        not sentence.asks
        or not sentence.predicate
        or (position and sentence.morphemes[position - 1].tag[0] not in "SI")
    ):
        return None
    match = _OPENING_YOU.match(sentence.text, sentence.morphemes[position].start, sentence.predicate.end)
    return Edit(*match.span(), "") if match else None


def _is_owned(noun: Morpheme) -> bool:
    """Whether a bare "you" before this word means "your": 당신 생각, but 당신 정말."""
    return noun.tag in ("NNG", "NNB") and noun.form not in (
        "때문",
        "자신",
        "혼자",
        "지금",
        "오늘",
        "요즘",
        "어제",
        "뿐",
    )


def noun_edits(sentence: Sentence) -> Iterator[Edit]:
    """Plain nouns in place of those that honour the listener."""
    nouns = tables.honorific_words()["noun"]
    for position, (form, tag, start, end) in enumerate(sentence.morphemes):
        if (
            form in ("께서", "께")
            and sentence.text.startswith("님께", start - 1)
            and honour.is_listener(sentence.morphemes, position - 1)
        ):
            written = next(each for each in _HONORIFIC_PARTICLES if sentence.text.startswith(each, start))
            yield Edit(start, start + len(written), _HONORIFIC_PARTICLES[written])
        elif form in nouns and tag == "NNG" and not is_syllable(sentence.text[start - 1 : start]):
            suffixed = any(
                each.tag[:2] == "XS" or each.form in ("드리", "하")
                for each in sentence.morphemes[position + 1 : position + 2]
            )
            if not suffixed and not honour.owner_is_other(sentence, position):
                yield _with_next_particle(sentence, position, nouns[form][0].form)


def fragment_edit(sentence: Sentence, level: Register) -> Edit | None:
    """Take 요 off a sentence that has no predicate, or put it on one that is plainly spoken: 왜?, 나도."""
    text, last = sentence.text, last_word(sentence.morphemes)
    if last is None:
        return None
    if sentence.level == "polite":
        return Edit(last.start, last.end, "") if level == "casual" else None
    if level == "casual" or not is_syllable(text[last.end - 1]) or text[last.end - 1] in "요죠용":
        return None
    if last.form == "듯" and last.tag == "NNB" and STOP.match(text, last.end):
        return Edit(last.end, last.end, "해요" if level == "polite" else "합니다")
    if sentence.asks and (
        last.tag[0] in "JN" or last.tag in ("MAG", "XSN") or last.form in ("왜", "정말", "진짜", "뭐")
    ):
        return Edit(last.end, last.end, particle_after(last.form, "이요") if last.tag[0] in "NX" else "요")
    spoken = last.tag == "JX" and last.form == "도" and sentence.morphemes[-1].end - sentence.morphemes[0].start < 12
    return Edit(last.end, last.end, "요") if spoken and STOP.match(text, last.end) else None
