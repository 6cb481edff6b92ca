"""Writing a changed predicate back into the text."""

import re

from maltu.language.korean.conjugation import conjugate
from maltu.language.korean.hangul import coda, is_syllable, particle_after, with_coda
from maltu.language.korean.sentences import Predicate, Sentence
from maltu.language.types import Edit

_ABSENT = re.compile(r"(?<![가-힣])(?<!고 )안 \Z")  # 안 계시면 is 없으면


def conjugated(predicate: Predicate) -> str:
    word, tag, ending = predicate.stem, predicate.tag, predicate.ending
    if word.endswith(("뵈", "뵙", "여쭈", "여쭙")):  # two stems share one verb: 뵙겠습니다, but 봬요 and 뵐게요
        word = with_coda(word, "ㅂ" if (*predicate.tense, ending)[0][0] in "겠습" and not predicate.honoured else "")
    if predicate.honoured:
        word, tag = conjugate(word, tag, "시"), "EP"
    for tense in predicate.tense:
        word, tag = conjugate(word, tag, tense), "EP"
    if ending == "어요" and word[-1] == "시" and predicate.is_honorific:
        return word[:-1] + "세요"
    if word == "말" and ending == "어" and tag == "VX":
        return "마"
    return conjugate(word, tag, ending)


def _spell_copula(sentence: Sentence, old: Predicate, new: Predicate) -> Edit:
    text, start, word = sentence.text, old.start, conjugated(new)
    noun = sentence.morphemes[old.first - 1] if old.first else None
    host = ""
    if (
        noun
        and (noun.end > start or noun.form in ("것", "거", "이거", "그거", "저거", "뭐"))
        and is_syllable(text[noun.end - 1])
    ):
        # The copula may have melted into the noun's last syllable: 겁니다, 뭡니까, 건가요.
        host = text[noun.end - 1] if noun.end <= start else with_coda(text[noun.end - 1], "")
        start = noun.end - 1
        modified = old.first > 1 and sentence.morphemes[old.first - 2].tag == "ETM"
        if host == "것" and modified and word[0] == "이" and sentence.level == "formal":
            host = "거"
        if word[0] == "입" and host in ("거", "뭐"):
            return Edit(start, old.end, "겁" + word[1:] if host == "거" else "무엇" + word)
        if word[0] in "인일" and host in ("거", "뭐"):
            return Edit(start, old.end, with_coda(host, coda(word[0])) + word[1:])
    if (
        not host
        and text.startswith("이야", start)
        and is_syllable(text[start - 1 : start])
        and not coda(text[start - 1])
    ):
        host = "이"  # after a vowel the copula is 야, so the 이 of 오이야 is the noun's
    before = text[max(0, start - 80) : start] + host
    if not is_syllable(before[-1:]) and sentence.level != "formal" and not old.honoured and word[0] == "이":
        # After digits or Latin letters the writer has shown how they are read.
        before = "것" if text[start] == "이" else "거"
    return Edit(start, old.end, host + particle_after(before.rstrip(), word))


def spell(sentence: Sentence, old: Predicate, new: Predicate) -> Edit:
    """The edit from one predicate to the other. What need not change keeps the writer's spelling: 되었, 두어."""
    text = sentence.text
    if (old.stem, old.honoured, old.tense) == (new.stem, new.honoured, new.tense):
        written = text[old.start : old.end].replace("하였", "했")
        if coda(written[-1:]) and not coda(old.ending[-1]) and is_syllable(old.ending[-1]):  # 좋아용, 알았엉
            written = with_coda(written, "")
        # 요 does not simply come and go in 하셔/하세요, 마/말아요, 돼/되요 and 이야/이에요.
        regular = (
            old.tense
            or old.ending not in ("어", "어요")
            or not (old.is_honorific or old.stem in ("말", "되", "이", "아니"))
        )
        if regular and new.ending == old.ending + "요":
            return Edit(old.start, old.end, written + "요")
        if regular and new.ending == old.ending[:-1]:
            return Edit(old.start, old.end, written[:-1])
        if (old.ending[-1], new.ending[-1]) in (("죠", "지"), ("지", "죠")) and written[-1] == old.ending[-1]:
            return Edit(old.end - 1, old.end, new.ending[-1])
        if old.tense and (not old.stem or coda(text[old.tense_end - 1]) in ("ㅆ", "ㅅ")):
            head = text[old.start : old.tense_end].replace("하였", "했")
            return Edit(old.start, old.end, head + conjugate("었", "EP", new.ending)[1:])
    if new.tag == "VCP":
        return _spell_copula(sentence, old, new)
    word = conjugated(new)
    if (old.stem, new.stem) == ("계시", "있") and _ABSENT.search(text, max(0, old.start - 4), old.start):
        return Edit(old.start - 2, old.end, "없" + word[1:])
    if any(each.start < old.end for each in sentence.morphemes[old.last + 1 : old.last + 2]) and not coda(word[-1]):
        word = with_coda(word, coda(text[old.end - 1]))  # a particle shares the last syllable: 하시길, 하시진
    return Edit(old.start, old.end, word)


def refit_copula(noun: str, copula: str) -> str:
    """A form of the copula that was written after another noun, respelled for this one."""
    if copula[0] in "인일입임":
        return copula
    full = {"예": "이에", "였": "이었", "여": "이어", "이": "이"}.get(copula[0], "이" + copula[0]) + copula[1:]
    return particle_after(noun, full)
