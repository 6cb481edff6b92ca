"""What the main clause of a sentence holds: its verb, its subject and who takes part."""

from itertools import pairwise, takewhile
from typing import Literal

from maltu.language.korean import tables
from maltu.language.korean.sentences import Predicate, Sentence
from maltu.language.types import Morpheme

LINKS = frozenset({"어", "고", "지", "게", "어야"})  # join a verb to its auxiliary, within one clause
_TOPIC = frozenset({"은", "는", "ᆫ"})
CLAUSE_REACH = 30
_SIGN_REACH = 200  # characters from the end


def shows(sentence: Sentence, sense: str) -> bool:
    """Whether the sentence has a sign of this kind in senses.tsv."""
    start, end = sentence.morphemes[0].start, sentence.morphemes[-1].end
    return bool(tables.senses().search(sense, sentence.text[max(start, end - _SIGN_REACH) : end]))


def is_conditional(sentence: Sentence) -> bool:
    return any(tag == "EC" and form.endswith("면") for form, tag, *_ in sentence.morphemes) or shows(
        sentence, "condition"
    )


def is_verb(sentence: Sentence, predicate: Predicate) -> bool:
    if predicate.stem in ("않", "못하") and predicate.first > 1:
        return sentence.morphemes[predicate.first - 2].tag.startswith(("VV", "XSV"))
    return predicate.tag.startswith(("VV", "VX", "XSV")) and predicate.stem not in ("힘들", "싶")


def is_state(lemma: str) -> bool:
    """Whether nobody is told to do it."""
    classes = tables.word_classes()
    return lemma in classes["states"] or (
        lemma.endswith(("되", "지", "드리")) and lemma not in classes["actions_in_ji"]
    )


def lemma_of(sentence: Sentence, predicate: Predicate) -> str:
    """The stem with the noun that 하 or 되 is attached to."""
    if predicate.tag.startswith("XS") and predicate.stem == "하" and predicate.first:
        is_suffix = predicate.first > 1 and sentence.morphemes[predicate.first - 1][:2] == ("화", "XSN")  # 초기화
        return "".join(each.form for each in sentence.morphemes[predicate.first - 1 - is_suffix : predicate.first + 1])
    return predicate.stem


def main_clause(sentence: Sentence, predicate: Predicate) -> list[Morpheme]:
    """The morphemes between the last subordinate clause and the stem."""
    morphemes, start = sentence.morphemes, predicate.first
    while start > max(0, predicate.first - CLAUSE_REACH):
        form, tag, _, _ = morphemes[start - 1]
        if tag == "EC" and (form not in LINKS or (form == "고" and morphemes[start].tag != "VX")):
            break
        start -= 1
    return morphemes[start : predicate.first]


def subject_of(clause: list[Morpheme]) -> Literal["speaker", "other", "topic", ""]:
    found: Literal["speaker", "other", "topic", ""] = ""
    for position, (form, tag, _, _) in enumerate(clause):
        noun = clause[position - 1] if position else None
        if tag == "ETM" or (tag == "EC" and form == "게" and noun and noun.tag[:2] in ("VV", "VX")):
            found = found if found == "topic" else ""  # the subject so far was the inner clause's
        elif noun and (tag == "JKS" or (tag == "JX" and form in (*_TOPIC, "도"))):
            if noun.tag == "NP" and noun.form in ("나", "저", "저희"):
                if tag == "JX":
                    return "speaker"
                found = "speaker"
            elif tag == "JKS":
                found = found or "other"
            elif form != "도" and noun.tag[0] in "NXS" and noun.form not in tables.word_classes()["times"]:
                found = found or "topic"
    return found


def speaker_is_topic(sentence: Sentence) -> bool:
    """나는 and 저는 reach past the end of their own clause."""
    pairs = pairwise(sentence.morphemes)
    return any(noun.tag == "NP" and noun.form in ("나", "저") and particle.form in _TOPIC for noun, particle in pairs)


def is_done_to_speaker(clause: list[Morpheme]) -> bool:
    """날 믿어, 나한테 말해."""
    return any(
        noun.tag == "NP" and noun.form in ("나", "저") and (particle.tag == "JKO" or particle.form in ("한테", "에게"))
        for noun, particle in pairwise(clause)
    )


def is_joint(clause: list[Morpheme]) -> bool:
    """Whether 같이 or 우리 goes with the main verb, and not with a modifier as in 함께 있는 시간."""
    own = takewhile(lambda morpheme: morpheme.tag != "ETM", reversed(clause))
    owns = any(noun.tag == "NNG" and mark.form == "도" for noun, mark in pairwise(clause))  # 우리 마음도
    owns = owns or (
        subject_of(clause) == "topic" and clause[0].form == "우리" and clause[1].tag == "NNG"
    )  # 우리 가게는
    together = tables.word_classes()["together"] - ({"우리"} if owns else set())
    if any(noun.tag == "NNG" and mark.form in ("랑", "이랑", "와", "과") for noun, mark in pairwise(clause)):
        together &= {"우리"}  # 물이랑 같이
    modifies = any(verb.tag in ("VV", "XSV") and mark.tag == "ETM" for verb, mark in pairwise(clause[1:4]))
    return any(morpheme.form in together for morpheme in (*own, *(() if modifies else clause[:1])))
