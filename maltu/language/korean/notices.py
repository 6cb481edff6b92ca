"""How 반말 states a present action. A bare -어 would order it: 삭제합니다 as 삭제해, 알려 드립니다 as 알려 줘."""

from itertools import pairwise, takewhile

from maltu.language.korean import tables
from maltu.language.korean.clauses import (
    is_conditional,
    is_state,
    is_verb,
    lemma_of,
    main_clause,
    shows,
    speaker_is_topic,
    subject_of,
)
from maltu.language.korean.honour import serves_other
from maltu.language.korean.moods import Mood, construction_mood, plain_mood
from maltu.language.korean.sentences import Predicate, Sentence
from maltu.language.types import Morpheme


def _closes_clause(ending: Morpheme, word: Morpheme) -> bool:
    return ending.tag == "ETN" or (ending.tag == "EC" and word.tag[0] in "NMS")


def _after_reason(clause: list[Morpheme]) -> list[Morpheme]:
    """Without a reason or a report, which has a subject of its own: 배송이 늦어져, 주문이 취소되었음을."""
    ends = (at for at, (link, word) in enumerate(pairwise(clause), 1) if _closes_clause(link, word))
    return clause[max(ends, default=0) :]


def _favour_mood(sentence: Sentence, predicate: Predicate, clause: list[Morpheme]) -> Mood:
    """Of 드리다, by which the speaker mostly does something for the listener: 안내해 드립니다."""
    felt = not predicate.first or sentence.morphemes[predicate.first - 1].form + "하" in tables.word_classes()["felt"]
    if felt:
        return "statement"
    to_anyone = any(noun.form in ("분", "들") and mark.form == "께" for noun, mark in pairwise(clause))  # 모든 분께
    if subject_of(_after_reason(clause)) == "other" or (serves_other(sentence, predicate) and not to_anyone):
        return "forecast" if shows(sentence, "notice") else "statement"
    return "forecast" if shows(sentence, "agent") else "promise"


def _announced_mood(sentence: Sentence, predicate: Predicate, clause: list[Morpheme]) -> Mood:
    """Of -ㅂ니다 on a verb that anyone may do. -ㄹ게 says that the speaker does it, and -ㄹ 거야 leaves that open."""
    classes, before = tables.word_classes(), sentence.morphemes[: predicate.first]
    lemma, notice, conditional = lemma_of(sentence, predicate), shows(sentence, "notice"), is_conditional(sentence)
    habitual = not classes["habits"].isdisjoint(each.form for each in before if each.form != "곧")
    if is_state(lemma) or lemma in classes["pursuits"] or (habitual and not notice):
        return "statement"
    if notice and before and before[-1].form == "만" and not (conditional or shows(sentence, "date")):
        return "ongoing"  # 국내산 재료만 씁니다
    is_act = (predicate.tag == "XSV" and predicate.stem == "하") or lemma in classes["announced"]
    has_object = any(each.tag == "JKO" for each in clause)
    has_topic = any(each.form in ("은", "는") and each.tag == "JX" for each in before)
    if is_act and not (has_topic or habitual or conditional):
        return "promise" if has_object or lemma in classes["announced"] else "forecast"
    is_set = notice or shows(sentence, "date") or shows(sentence, "condition") or (conditional and is_act)
    return "forecast" if lemma in classes["announced"] or (is_set and (has_object or has_topic)) else "statement"


def _action_mood(sentence: Sentence, predicate: Predicate, clause: list[Morpheme]) -> Mood:
    """By whose action the verb is. 해요 may also advise, so there the words must be those of a notice."""
    classes, lemma, formal = tables.word_classes(), lemma_of(sentence, predicate), sentence.level == "formal"
    if any(each.form in ("되", "지") or each.tag.startswith(("VA", "XSA")) for each in clause):
        clause = _after_reason(clause)  # whoever acts in the reason goes on acting: 적이 나타나 공격합니다
    subject, notice = subject_of(clause), shows(sentence, "notice")
    is_ours = lemma in classes["served"] or (notice and lemma in classes["announced"])
    if subject == "other" and is_ours and not subject_of(_after_reason(clause)):  # 가방이 차 우편으로 보냅니다
        return "forecast"
    # Before an object a topic is who acts, and otherwise it is what is acted on: 개인정보는 30일간 보관합니다.
    after_topic = takewhile(lambda each: each.tag != "JX", reversed(clause))
    if subject and (subject != "topic" or any(each.tag == "JKO" for each in after_topic)):
        return "statement"
    if lemma in classes["instructed"] or shows(sentence, "instruction") or shows(sentence, "agent"):
        return "statement"
    if lemma in classes["outcomes"] and notice and (is_conditional(sentence) or (formal and lemma != "받")):
        return "outcome"
    if lemma in classes["ongoing"] and notice and (formal or lemma in classes["served"]):
        return "ongoing"
    if lemma in classes["served"] or shows(sentence, "service"):
        return "forecast" if subject else "promise"
    if is_ours:
        return "forecast" if subject or is_conditional(sentence) else "promise"
    return _announced_mood(sentence, predicate, clause) if formal else "statement"


def stated_mood(sentence: Sentence, predicate: Predicate) -> Mood:
    if predicate.is_honorific or not is_verb(sentence, predicate):
        return "statement"
    clause = main_clause(sentence, predicate)
    if predicate.stem in ("드리", "말씀드리"):
        return _favour_mood(sentence, predicate, clause)
    if not predicate.ending.endswith(("니다", "어요")) or speaker_is_topic(sentence):
        return "statement"
    advises = sentence.level != "formal" and plain_mood(sentence, predicate) not in ("statement", "unsure")
    if advises or construction_mood(sentence, predicate) or shows(sentence, "hours"):
        return "statement"
    return _action_mood(sentence, predicate, clause)
