"""Reads a Korean message as sentences: who each is about, what it is about, and in what mode it is said."""

import re
from functools import partial

from maltu.bot.replies.korean_clause import PREDICATES, Clause, read_clause, reword
from maltu.bot.replies.script import Script
from maltu.bot.replies.sentence import LONGEST_THING, MOST_SENTENCES, Sentence
from maltu.language.types import Analysis, Morpheme

_MARKS = frozenset({"SF", "SW", "SO", "SE", "W_EMOJI"})
_NOUNS = frozenset({"NNG", "NNP", "SL"})
_NOUN_PARTS = _NOUNS | {"XPN", "XSN", "SN"}
# Without a full stop, Kiwi often takes a final ending for a connective one.
_OFTEN_FINAL = frozenset({"어", "지", "네", "구나", "어요", "야", "거든", "잖아"})
_SENTENCE_OPENERS = frozenset({"NP", "IC", "MAJ"})
_CONTINUES = frozenset({"VX", "JKQ", "ETM", "JX", "Z_CODA", "SP", "JKO", "JKS", "VCP"})

_WORD_TRAITS = {
    **dict.fromkeys(("나", "저", "내", "제"), "me"),
    **dict.fromkeys(("너", "니", "네", "당신", "너네", "너희", "넌", "그쪽"), "you"),
    **dict.fromkeys(("뭐", "무엇", "머", "뭘", "모"), "what"),
    **dict.fromkeys(("어떤", "무슨", "어느", "뭔"), "which"),
    **dict.fromkeys(("얼마", "얼마나", "몇", "며칠"), "amount"),
    **dict.fromkeys(("어떻", "어떡하", "어떠", "어쩌"), "how"),
    "어디": "where",
    "누구": "who",
    "언제": "when",
    "왜": "why",
    "같이": "together",
    "함께": "together",
}
_TRAIT_TAGS = frozenset({"NP", "MM", "MAG", "VA-I", "VV", "XR", "NR", "IC"})
_WH = frozenset({"what", "which", "amount", "how", "where", "who", "when", "why"})
_INDEFINITE = frozenset({"든", "든지", "ᆫ가", "라도", "도", "ᆫ지"})  # 어디든, 뭔가
_ASKING_ENDINGS = frozenset(
    {"니", "냐", "나요", "ᆫ가요", "은가요", "는가", "ᆸ니까", "습니까", "ᆯ까", "을까", "ᆯ까요", "을까요", "으니", "느냐"}
)
_WH_ENDINGS = frozenset({"어", "야", "어요", "예요", "에요", "세요", "으세요", "지", "죠", "ᆯ래", "을래", "ᆫ데"})
_TEARS = re.compile("[ㅠㅜ😢😭]")
_LAUGH = re.compile(r"[ㅋㅎ😂🤣]|\^\^")


def _spans(morphemes: list[Morpheme]) -> list[tuple[int, int]]:
    spans, start, closed, has_words = [], 0, False, False
    for position, (form, tag, _, _) in enumerate(morphemes):
        if tag in _MARKS:
            closed = has_words and (tag != "SW" or closed or morphemes[position - 1].tag[0] in "EIJ")
            continue
        if position and has_words:
            before = morphemes[position - 1]
            if closed and before.tag == "EF" and (tag in _CONTINUES or form in ("하", "생각", "고민", "싶")):
                closed = False
            elif before.tag == "EC" and before.form in _OFTEN_FINAL and tag in _SENTENCE_OPENERS:
                closed = True
        if closed:
            spans.append((start, position))
            start = position
        closed, has_words = tag == "EF" or (tag == "JX" and form == "요"), True
    return [*spans, (start, len(morphemes))]


def _noun_phrases(analysis: Analysis, start: int, end: int) -> list[tuple[int, int]]:
    phrases: list[tuple[int, int]] = []
    for position in range(start, end):
        form, tag, _, _ = analysis.morphemes[position]
        if tag in _NOUN_PARTS and form not in ("들", "쯤", "끼리"):
            if phrases and phrases[-1][1] == position:
                phrases[-1] = (phrases[-1][0], position + 1)
            elif tag != "XSN":
                phrases.append((position, position + 1))
    return phrases


def _surface(analysis: Analysis, start: int, end: int) -> str:
    first, last = analysis.morphemes[start], analysis.morphemes[end - 1]
    return analysis.text[first.start : last.start] + last.form  # the last syllable may hold a particle too


def _find_topic(analysis: Analysis, sentence: Sentence, phrases: list[tuple[int, int]], script: Script) -> None:
    """The last thing that the table knows; failing that, a word for a whole kind or a verb that implies one."""
    forms, topics = analysis.forms, script.topics
    found = []
    for start, end in phrases:
        if forms[end : end + 1] in (["말"], ["말고"], ["보다"]):
            continue
        for first, last in ((a, b) for b in range(end, start, -1) for a in range(max(start, b - 4), b)):
            word = "".join(forms[first:last]).lower()
            # A compound is of the kind of its last part: 치즈버거.
            topic = topics.get(word) or (topics.get(word[-3:]) or topics.get(word[-2:]) if last == first + 1 else None)
            if topic:
                found.append((not topic.general, last, _surface(analysis, first, last), topic))
                break
    if found:
        *_, word, topic = max(found, key=lambda candidate: candidate[:2])
        sentence.set_topic(topic, word)
        return
    for form, tag, _, _ in analysis.morphemes[sentence.start : sentence.end]:
        if tag[:2] == "VV" and (topic := topics.get(f"{form}기")):
            sentence.set_topic(topic, f"{form}기")


def _find_thing(
    analysis: Analysis, sentence: Sentence, phrases: list[tuple[int, int]], clause: Clause | None, script: Script
) -> None:
    """The noun phrase nearest the predicate, and who the subject is."""
    morphemes, vague = analysis.morphemes, script.words["vague"]
    for start, end in phrases:
        after = morphemes[end] if end < sentence.end else None
        if after and after.form == "들" and end + 1 < sentence.end:
            after = morphemes[end + 1]
        if after and after.tag in ("JKS", "JX") and after.form in ("이", "가", "은", "는", "ᆫ", "께서", "도"):
            if morphemes[end - 1].form in script.words["people"]:
                sentence.who = morphemes[end - 1].form
            if morphemes[end - 1].form not in script.words["times"] and (not clause or start >= clause.start):
                sentence.traits.add("subject")
        while start < end and morphemes[start].form in vague:
            start += 1
        while start < end and morphemes[end - 1].form in vague:
            end -= 1
        if start == end or (after and after.tag in ("XSA", "XSA-I")) or morphemes[end - 1].tag == "SN":
            continue
        thing = _surface(analysis, max(start, end - 3), end)
        if after and after.tag == "XSV" and (sentence.thing or not script.topic_of(thing)):
            continue
        if len(thing) <= LONGEST_THING and (len(thing) > 1 or thing in script.topics):
            sentence.thing = thing
            sentence.traits.discard("direct")
            if clause and all(m.tag in ("JKO", "JKS", "JX", "MAG", "VCP") for m in morphemes[end : clause.core]):
                sentence.traits.add("direct")


def _word_traits(analysis: Analysis, start: int, end: int) -> set[str]:
    traits = set()
    forms = analysis.forms
    for position in range(start, end):
        if (trait := _WORD_TRAITS.get(forms[position])) and (tag := analysis.morphemes[position].tag) in _TRAIT_TAGS:
            following = forms[position + 1 : position + 3]
            if trait in _WH:
                if _INDEFINITE.isdisjoint(following) and (tag != "IC" or position + 2 >= end):
                    traits.update((trait, "wh"))
            elif trait == "together" or tag == "NP":
                if following[:1] in (["랑"], ["와"], ["하고"], ["한테"], ["에게"], ["보다"], ["처럼"]):
                    trait = f"with_{trait}"
                traits.add(trait)
    return traits


def _is_question(text: str, traits: set[str], ending: str) -> bool:
    if "?" in text or ending in _ASKING_ENDINGS:
        return True
    if "wh" in traits and ending in _WH_ENDINGS and traits.isdisjoint(("me", "unsure", "seems")):
        return True
    return "you" in traits and ending in ("어", "어요", "") and not traits.isdisjoint(("like", "ever", "try", "can"))


def _sentence(analysis: Analysis, start: int, end: int, script: Script) -> Sentence:
    morphemes = analysis.morphemes
    text = analysis.text[morphemes[start].start : morphemes[end - 1].end]
    traits = _word_traits(analysis, start, end)
    sentence = Sentence(start, end, text, traits, main_clause=start)
    clause = read_clause(analysis, start, end, traits)
    phrases = _noun_phrases(analysis, start, end)
    _find_topic(analysis, sentence, phrases, script)
    _find_thing(analysis, sentence, phrases, clause, script)
    if clause:
        sentence.main_clause = clause.start
        sentence.reword = partial(reword, analysis, clause, traits, script.words["fillers"])
    else:
        traits.add("fragment")
    if _is_question(text, traits, clause.ending if clause else ""):
        traits.add("question")
    else:
        traits -= _WH
        traits.discard("wh")
    hollow = script.words["hollow"]
    if not any((m.tag in _NOUNS or m.tag[:2] in PREDICATES) and m.form not in hollow for m in morphemes[start:end]):
        traits.add("hollow")
    if _TEARS.search(text):
        traits.add("tears")
    elif _LAUGH.search(text):
        traits.add("laugh")
    return sentence


def sentences(analysis: Analysis, script: Script) -> list[Sentence]:
    return [_sentence(analysis, start, end, script) for start, end in _spans(analysis.morphemes)[-MOST_SENTENCES:]]
