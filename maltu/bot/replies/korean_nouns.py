"""What a Korean sentence is about: its noun phrases, and the topics among them."""

from typing import NamedTuple

from maltu.bot.replies.korean_clause import Clause
from maltu.bot.replies.script import Script, Topic
from maltu.bot.replies.sentence import LONGEST_THING, Sentence
from maltu.language.types import Analysis, Morpheme

_NOUN_PARTS = frozenset({"NNG", "NNP", "SL", "XPN", "XSN", "SN"})
_LONGEST_NAME = 4  # morphemes
_LONGEST_FOCUS = 12  # characters
_WORTH_NAMING = 2
_MOST_PHRASES = 8
_LOOK_BACK = 20  # morphemes before a sentence, in which its subject may have been named
_SHORT = 4  # words
_PERSONAL = frozenset({"me", "you", "like", "dislike", "want", "try", "ever", "plan", "habit", "experience", "wh"})
_NOTHING = Morpheme("", "SF", 0, 0)
_SUBJECT_MARKS = frozenset({"이", "가", "은", "는", "ᆫ", "께서"})
# A noun before one of these is background: 한국의 작가, 커피보다.
_BACKGROUND = frozenset({"의", "보다", "처럼", "같", "대신", "외", "마다", "부터", "에서", "적"})
_AVERSE = frozenset({"싫", "싫어하", "별로", "빼", "말고", "질색"})
_SET_ASIDE = frozenset({"말", "말고", "빼"})
_BETWEEN_OBJECT_AND_VERB = frozenset({"JKO", "JKS", "JX", "MAG", "VCP", "XSN"})


class _Phrase(NamedTuple):
    start: int
    end: int
    after: Morpheme


def _are_joined(morphemes: list[Morpheme], position: int) -> bool:
    return morphemes[position - 1].end == morphemes[position].start


def _phrases(analysis: Analysis, first: int, last: int, script: Script) -> list[_Phrase]:
    """Runs of nouns. The noun of a verb in 하다 stands alone: 영화 and 추천 in 영화 추천해 줘."""
    morphemes, phrases, start, times = analysis.morphemes, [], None, script.words["times"]
    for position, morpheme in enumerate([*morphemes[first:last], _NOTHING], first):
        if morpheme.tag in _NOUN_PARTS and morpheme.form not in times:
            start = position if start is None and morpheme.tag != "XSN" else start
        elif start is not None:
            end = position
            while end - 1 > start and morphemes[end - 1].form in ("들", "끼리"):
                end -= 1
            if morpheme.tag[:3] in ("XSV", "XSA") and end - start > 1 and not _are_joined(morphemes, end - 1):
                phrases.append(_Phrase(start, end - 1, _NOTHING))
                start = end - 1
            phrases.append(_Phrase(start, end, morpheme))
            start = None
    return phrases[-_MOST_PHRASES:]


def _surface(analysis: Analysis, start: int, end: int) -> str:
    first, last = analysis.morphemes[start], analysis.morphemes[end - 1]
    return analysis.text[first.start : last.start] + last.form  # the last syllable may hold a particle too


def _named(analysis: Analysis, start: int, end: int, script: Script) -> tuple[Topic, int] | None:
    """The topic that the nouns up to `end` name, and where its name starts. 치즈버거 is a kind of 버거."""
    forms, topics = analysis.forms, script.topics
    for first in range(max(start, end - _LONGEST_NAME), end):
        if topic := topics.get("".join(forms[first:end]).lower()):
            attached = first > start and _are_joined(analysis.morphemes, first)
            if not attached:
                return topic, first
            if topic.kind in script.words["compounding"] and (len(forms[first]) > 1 or forms[first] in "빵떡죽찜"):
                return topic, first - 1
    if forms[end - 1] in script.words["vague"]:
        return None
    topic = topics.get(forms[end - 1][-3:]) or topics.get(forms[end - 1][-2:])
    return (topic, end - 1) if topic and topic.kind in script.words["compounding"] else None


def _read_topic(analysis: Analysis, sentence: Sentence, phrases: list[_Phrase], script: Script) -> None:
    """Prefer what the sentence is about to what it mentions in passing, a thing to a kind, and the later."""
    candidates: list[tuple[bool, bool, int, int, Topic]] = []
    ends_with_a_thing = any(phrase.start >= sentence.main_clause for phrase in phrases) and bool(sentence.thing)
    for start, whole_end, after in phrases:
        end = whole_end
        for last in range(end, max(start, end - _LONGEST_NAME), -1):
            if named := _named(analysis, start, last, script):
                topic, first = named
                rest = analysis.forms[last:end]
                modifies = end < whole_end and topic.kind != candidates[-1][-1].kind  # 일본 소설
                heads = script.words["vague"].issuperset(rest) and not modifies
                central = heads and after.form not in _BACKGROUND
                central = central and (start >= sentence.main_clause or not ends_with_a_thing)
                candidates.append((central, not topic.general, last, first, topic))
                if not topic.general:
                    break
                end = first if heads and first > start else end  # 마블 영화 is about 마블
    if candidates:
        central, _, last, first, topic = max(candidates, key=lambda candidate: candidate[:3])
        word = _surface(analysis, first, last)
        # In a long, impersonal sentence a place or an object is usually just an example.
        personal = not sentence.traits.isdisjoint(_PERSONAL) or sentence.text.count(" ") < _SHORT
        sentence.set_topic(topic, word, central=central and (personal or topic.kind in script.words["pleasures"]))
        return
    for form, tag, _, _ in analysis.morphemes[sentence.main_clause : sentence.end]:
        if tag[:2] == "VV" and "subject" not in sentence.traits and (implied := script.topics.get(f"{form}기")):
            sentence.set_topic(implied, f"{form}기")


def _is_had_or_liked(traits: set[str]) -> bool:
    """In 동생이 있어 and 동생이 좋아, the sentence is still about the user."""
    return "exists" in traits or "lacks" in traits or {"like", "quality"} <= traits


def read_nouns(analysis: Analysis, sentence: Sentence, clause: Clause | None, script: Script) -> None:
    """Set the sentence's topic, its subject, and its thing: the noun phrase nearest the predicate."""
    morphemes, forms, vague = analysis.morphemes, analysis.forms, script.words["vague"]
    phrases = [
        phrase
        for phrase in _phrases(analysis, sentence.start, sentence.end, script)
        if phrase.after.form not in _SET_ASIDE
    ]
    direct = False
    for start, end, after in phrases:
        if after.tag[0] == "J" and after.form in _SUBJECT_MARKS:
            if forms[end - 1] in script.words["people"] and not _is_had_or_liked(sentence.traits):
                pair = "".join(forms[max(start, end - 2) : end])  # 남자 친구
                sentence.who = pair if pair in script.words["people"] else forms[end - 1]
            # 그 영화는 봤어: with such a verb, 은 and 는 mark the object.
            if start >= sentence.main_clause and (after.tag == "JKS" or "experience" not in sentence.traits):
                sentence.traits.add("subject")
        if after.form in ("에", "에서") and forms[end - 1] not in vague and "me" not in sentence.traits:
            sentence.traits.add("located")
        while start < end and forms[start] in vague:
            start += 1
        while start < end and forms[end - 1] in vague:
            end -= 1
        if start == end or after.tag[:3] == "XSA" or morphemes[end - 1].tag == "SN":
            continue
        thing = _surface(analysis, max(start, end - _LONGEST_NAME), end)
        if after.tag == "XSV" and (sentence.thing or thing not in script.topics):
            continue
        if len(thing) <= LONGEST_THING and (len(thing) > 1 or thing in script.topics):
            is_name = morphemes[end - 1].tag == "NNP" and after.form != "의"
            if not sentence.subject and (after.form in _SUBJECT_MARKS or is_name):
                sentence.subject = thing
                if is_name or ((known := script.topics.get(thing)) and not known.general and known.kind != "job"):
                    sentence.traits.add("definite")  # its subject can be named without the rest of the sentence
            gap = morphemes[end : clause.core] if clause and end <= clause.core else None
            adjoins = gap is not None and all(morpheme.tag in _BETWEEN_OBJECT_AND_VERB for morpheme in gap)
            if direct and {"wh", "copula"} <= sentence.traits:
                continue  # 젤다는 어떤 게임이야 asks about 젤다
            adjoins = adjoins or (after.form in _SUBJECT_MARKS and {"wh", "copula"} <= sentence.traits)
            if adjoins or not sentence.thing or after.tag in ("JKO", "JKS", "JX", "SF"):
                sentence.thing, direct = thing, adjoins
    if direct:
        sentence.traits.add("direct")
    _read_topic(analysis, sentence, phrases, script)
    if sentence.topic and sentence.topic.kind in script.words["pleasures"] and _AVERSE.isdisjoint(forms):
        sentence.traits.add("pleasure")


def _weight(analysis: Analysis, phrase: _Phrase, word: str, script: Script) -> int:
    """How well a noun phrase, alone, tells what was said."""
    start, end, after = phrase
    morphemes, topic = analysis.morphemes, script.topic_of(word)
    if after.tag[:3] == "XSA" or after.form in _SET_ASIDE or word[-1] == "적" or word[-1].isdigit():
        return 0
    if word[0].isdigit() or (len(word.split()[-1]) == 1 and not topic):
        return 0
    if not topic and word.find("해 ") > 1:
        return 0  # 심심해 주말: a verb misread as a name
    if topic:
        return (2 if topic.general or topic.kind in ("people", "daily") else 5) + (after.form not in _BACKGROUND)
    if len(word) > _LONGEST_FOCUS or word in script.words["abstract"] or after.tag == "XSV":
        return 0
    named = morphemes[end - 1].tag in ("NNP", "SL") or _named(analysis, start, end, script)
    marked = after.tag in ("JKS", "JKO", "JX", "VCP")
    return (4 if named else 1) + marked + (len(word) > 2) - (start > 0 and morphemes[start - 1].tag == "ETM")


def focus(analysis: Analysis, first: int, main_clause: int, last: int, script: Script) -> str:
    """The noun phrase that best names a sentence, or failing that the one before it."""
    forms, vague = analysis.forms, script.words["vague"]
    if not (script.words["unsaid"].isdisjoint(forms) and script.words["groups"].isdisjoint(forms)):
        return ""
    for span in ((first, last), (max(0, first - _LOOK_BACK), first)):
        best, heaviest = "", _WORTH_NAMING
        for start, end, after in _phrases(analysis, *span, script):
            while start < end and forms[start] in vague:
                start += 1
            while start < end and (forms[end - 1] in vague or forms[end - 1] in ("들", "쯤", "등")):
                end -= 1
            if start == end:
                continue
            word = _surface(analysis, start, end)
            weight = _weight(analysis, _Phrase(start, end, after), word, script)
            weight += 2 * (weight > 0 and start >= main_clause)
            if weight >= heaviest:
                best, heaviest = word, weight
        if best:
            return best
    return ""
