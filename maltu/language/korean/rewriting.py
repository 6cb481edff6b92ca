"""The edits that put Korean prose into a register."""

import re
from collections.abc import Iterator
from functools import cache
from operator import itemgetter

from maltu.language.korean import endings, honour, nouns, spelling, tables
from maltu.language.korean.clauses import speaker_is_topic
from maltu.language.korean.hangul import is_syllable, particle_after
from maltu.language.korean.phrases import phrase_edits
from maltu.language.korean.readings import read_morphemes
from maltu.language.korean.sentences import STEM_TAGS, STOP, Sentence, last_word, read_predicate, sentences
from maltu.language.types import Edit, Register

_FORM = itemgetter(0)
_WORD = re.compile("[가-힣]{1,12}")
_RUNS_ON = re.compile(r"[^\w.!?。~^]{1,20}[^\Wㄱ-ㅣ]")
_UNCONTRACTED = {"하여": "해", "하였": "했"}
# Prose without these cannot be out of the register, which saves running the analyser.
_MAY_CHANGE: dict[Register, re.Pattern[str]] = {
    "casual": re.compile(
        r"[요용욤욥욧여염유죠죵쥬져쵸뇨네넵넹넴예옙]|니[다당닷까오]|시[다오]|쇼|[슴함임삼][다까]|오[니나며]"
    ),
    "polite": re.compile(r"[가-힣ㅇㄴ](?<![요죠])(?! *[가-힣])|니[다까]|오[니나며]|(?<![가-힣])[응웅] |[았었했겠]어 "),
    "formal": re.compile(
        r"[가-힣ㅇㄴ](?<!니다)(?<!십시오)(?! *[가-힣])|[아다지머언]니다|[요죠] |(?<![가-힣])[응웅] |[았었했겠]어 "
    ),
}


@cache
def _honorific_morphemes() -> frozenset[str]:
    """The morphemes that honorific verbs begin with: 계시, and also the 말씀 of 말씀하다."""
    stems = [stem for kind in ("honours", "humbles", "thanks") for stem in tables.honorific_words()[kind]]
    return frozenset({"시", "으시", *stems, *(stem.removesuffix("하") for stem in stems)})


@cache
def _changing_words() -> frozenset[str]:
    """Most sentences have none of these, and only their ending changes."""
    pronouns = {*tables.pronouns(lowering=True), *tables.pronouns(lowering=False)}
    return _honorific_morphemes() | {*pronouns, *tables.honorific_words()["noun"], "께", "께서"}


def _lowered_clauses(sentence: Sentence) -> Iterator[Edit]:
    """Honour to the listener in the middle of a sentence: 있으시면, 좋아하시는, 알려 드릴."""
    morphemes, honorific, marked = sentence.morphemes, _honorific_morphemes(), False
    for position in range(sentence.predicate.first if sentence.predicate else len(morphemes)):
        form, tag, _, _ = morphemes[position]
        if form in honorific:
            marked = True
        elif marked and tag in ("EC", "EF", "ETM", "ETN"):
            marked, old = False, read_predicate(morphemes, position)
            if old and (new := honour.lowered(sentence, old)) != old:
                yield spelling.spell(sentence, old, new)


def _fragment_edit(sentence: Sentence, level: Register) -> Edit | None:
    """Take 요 off a sentence that has no predicate, or put it on one that is plainly spoken: 왜?, 나도."""
    text, last = sentence.text, last_word(sentence.morphemes)
    if last is None:
        return None
    if sentence.level == "polite":
        # The 이 of 느낌이요 only carries the 요, though the analyser may take it for a subject's.
        carried = any(each[:2] == ("이", "JKS") for each in sentence.morphemes[-2:-1])
        return Edit(last.start - carried, last.end, "") if level == "casual" else None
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


def _ending_edit(sentence: Sentence, level: Register) -> Edit | None:
    old = sentence.predicate
    if old is None:
        return _fragment_edit(sentence, level)
    if sentence.level == level:
        return None
    if request := endings.request_edit(sentence, old, level):
        return request
    new = endings.in_register(sentence, old, level)
    return spelling.spell(sentence, old, new) if new != old else None


def _leads_on(sentence: Sentence) -> bool:
    """Whether it is only a clause, which goes on after a line break or a symbol: 결제가 끝나면 👉 /help."""
    predicate = sentence.predicate
    joins = predicate and predicate.ending in tables.word_classes()["joining"]
    return bool(predicate and joins and _RUNS_ON.match(sentence.text, predicate.end))


def _contractions(sentence: Sentence) -> Iterator[Edit]:
    """하여 and 하였 belong to 합쇼체."""
    for form, tag, start, _ in sentence.morphemes:
        if form.endswith("하") and tag.startswith(STEM_TAGS):
            at = start + len(form) - 1
            if short := _UNCONTRACTED.get(sentence.text[at : at + 2]):
                yield Edit(at, at + 2, short)


def _is_heading(sentence: Sentence) -> bool:
    last = last_word(sentence.morphemes)
    return last is None or (last.tag[0] in "NXS" and not sentence.asks and "\n" in sentence.text)


def _word_edits(sentence: Sentence, ending: Edit | None, *, lowering: bool) -> list[Edit]:
    """Pronouns and honour. A noun that changes takes along the copula after it: 당신이에요 is 너야."""
    if _changing_words().isdisjoint(map(_FORM, sentence.morphemes)):
        return []
    words = list(nouns.pronoun_edits(sentence, lowering=lowering))
    clauses = list(_lowered_clauses(sentence)) if lowering else []
    if lowering:
        words += nouns.noun_edits(sentence)
    copulas = {start for _, tag, start, _ in sentence.morphemes if tag == "VCP"} if words else set()
    for index, noun in enumerate(words):
        if noun.end in copulas and (written := _WORD.match(sentence.text, noun.end)):
            changed = (edit for edit in (ending, *clauses) if edit and noun.end <= edit.start < written.end())
            copula = next(changed, Edit(*written.span(), written[0]))
            copula = copula._replace(text=sentence.text[noun.end : copula.start] + copula.text)
            words[index] = Edit(noun.start, copula.end, noun.text + spelling.refit_copula(noun.text, copula.text))
    return words + clauses


def _is_inverted_tail(previous: Sentence, fragment: Sentence) -> bool:
    """Whether a fragment belongs to the sentence before it: 뭐 해, 지금?"""
    first = fragment.morphemes[0]
    gap = fragment.text[previous.morphemes[-1].end : first.start]
    return previous.level != "none" and not gap.strip(" ") and first.tag not in ("SF", "SE", "SW", "SO", "W_EMOJI")


def _introduces_speaker(sentence: Sentence) -> bool:
    """After 저는 날씨 봇이에요, a sentence with no subject goes on about the speaker."""
    predicate = sentence.predicate
    return bool(predicate and predicate.tag == "VCP" and not sentence.asks and speaker_is_topic(sentence))


def edits(text: str, level: Register, *, statements: bool) -> list[Edit]:
    """In order and not overlapping. An edit may repeat some of the text that it replaces."""
    if not _MAY_CHANGE[level].search(text):
        return []
    morphemes = read_morphemes(text)
    found, lowering = sentences(text, morphemes), level == "casual"
    for sentence in filter(_leads_on, found):
        sentence.predicate, sentence.level = None, "none"
    phrases = list(phrase_edits(text, found, level))
    # Pronouns and honour follow the ending across the line between 반말 and 존댓말, and otherwise stay.
    crossing = {"polite", "formal"} if lowering else {"casual"}
    text_crosses = not crossing.isdisjoint([each.level for each in found] + [own for _, own in phrases])
    ranked = [(edit.start, 0, edit) for edit, _ in phrases]
    if text_crosses and not lowering:
        ranked += [(edit.start, 0, edit) for edit in nouns.call_edits(text, morphemes)]
    previous = None
    for sentence in found:
        if previous and previous.predicate and sentence.predicate:
            sentence.elder_is_topic = honour.leaves_elder_as_topic(previous, previous.predicate)
        sentence.tells = statements or (level == "formal" and previous is not None and _introduces_speaker(previous))
        levelless = sentence.level == "none"
        trailing = levelless and previous is not None and _is_inverted_tail(previous, sentence)
        ending = None if trailing else _ending_edit(sentence, level)
        if ending:
            ranked.append((ending.start, 1, ending))
        if sentence.level in crossing or (levelless and (ending or (text_crosses and not _is_heading(sentence)))):
            inner = _word_edits(sentence, ending, lowering=lowering)
            ranked += [(edit.start, 2, edit) for edit in inner]
        if sentence.level == "formal" != level or (lowering and sentence.level == "polite"):
            ranked += [(edit.start, 3, edit) for edit in _contractions(sentence)]
        previous = sentence
    chosen: list[Edit] = []  # where two overlap, a phrase goes before an ending and an ending before a word
    for _, _, edit in sorted(ranked):
        if not chosen or edit.start >= chosen[-1].end:
            chosen.append(edit)
    return chosen
