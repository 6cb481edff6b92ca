"""The edits that put Korean prose into a register."""

import re
from collections.abc import Iterator

from maltu.language.korean import honour, predicates, tables, words
from maltu.language.korean.sentences import STEM_TAGS, Sentence, last_word, read_predicate, sentences
from maltu.language.types import Edit, Register

_WORD = re.compile("[가-힣]{1,12}")
# Prose without these cannot be out of the register, which saves running the analyser.
_MAY_CHANGE: dict[Register, re.Pattern[str]] = {
    "casual": re.compile(r"[요용욤욥욧여염유죠죵쥬져쵸뇨네넵넹넴예옙]|니[다당닷까오]|시[다오]|쇼|[슴함임삼][다까]"),
    "polite": re.compile(r"[가-힣ㅇㄴ](?<![요죠])(?! *[가-힣])|니[다까]|(?<![가-힣])[응웅] |[았었했겠]어 "),
    "formal": re.compile(
        r"[가-힣ㅇㄴ](?<!니다)(?<!십시오)(?! *[가-힣])|[아다지머언]니다|[요죠] |(?<![가-힣])[응웅] |[았었했겠]어 "
    ),
}


def _lowered_clauses(sentence: Sentence) -> Iterator[Edit]:
    """Honour to the listener in the middle of a sentence: 있으시면, 좋아하시는, 알려 드릴."""
    morphemes, table = sentence.morphemes, tables.honorific_words()
    marked = False
    for position in range(sentence.predicate.first if sentence.predicate else len(morphemes)):
        form, tag, _, _ = morphemes[position]
        if tag == "EP":
            marked = marked or form[-1] == "시"
        elif tag[0] != "E":
            marked = (
                form in ("죄송하", "감사하")
                or form in table["honours"]
                or form in table["humbles"]
                or (
                    position > 0
                    and morphemes[position - 1][0] in ("죄송", "말씀", "감사")
                    and tag.startswith(STEM_TAGS)
                )
            )
        elif marked and (old := read_predicate(sentence.text, morphemes, position)):
            marked = False
            new = predicates.lower(sentence, old)
            if new != old:
                yield predicates.spell(sentence, old, new)


def _ending_edit(sentence: Sentence, level: Register) -> Edit | None:
    old = sentence.predicate
    if old is None:
        return words.fragment_edit(sentence, level)
    if sentence.level == level:
        return None
    if request := predicates.request_edit(sentence, old, level):
        return request
    new = predicates.lower(sentence, old) if level == "casual" else old
    new = predicates.finish(sentence, old, new, level)
    return predicates.spell(sentence, old, new) if new != old else None


def _is_heading(sentence: Sentence) -> bool:
    last = last_word(sentence.morphemes)
    return last is None or (last.tag[0] in "NXS" and not sentence.asks and "\n" in sentence.text)


def _word_edits(sentence: Sentence, ending: Edit | None, *, lowering: bool) -> list[Edit]:
    """Pronouns and honour. A noun that changes takes along the copula after it: 당신이에요 is 너야."""
    nouns = list(words.pronoun_edits(sentence, lowering=lowering))
    clauses = list(_lowered_clauses(sentence)) if lowering else []
    if lowering:
        nouns += words.noun_edits(sentence)
    copulas = {start for _, tag, start, _ in sentence.morphemes if tag == "VCP"} if nouns else set()
    for index, noun in enumerate(nouns):
        if noun.end in copulas and (written := _WORD.match(sentence.text, noun.end)):
            changed = (edit for edit in (ending, *clauses) if edit and edit.start == noun.end)
            copula = next(changed, Edit(*written.span(), written[0]))
            nouns[index] = Edit(noun.start, copula.end, noun.text + words.refit_copula(noun.text, copula.text))
    return nouns + clauses


def edits(text: str, level: Register) -> list[Edit]:
    """In order and not overlapping. An edit may repeat some of the text that it replaces."""
    if not _MAY_CHANGE[level].search(text):
        return []
    found, lowering = sentences(text), level == "casual"
    phrases = list(words.phrase_edits(text, found, level))
    # Pronouns and honour follow the ending across the line between 반말 and 존댓말, and otherwise stay.
    crossing = {"polite", "formal"} if lowering else {"casual"}
    text_crosses = any(each.level in crossing for each in found) or any(own in crossing for _, own in phrases)
    ranked = [(edit.start, 0, edit) for edit, _ in phrases]
    previous = None
    for sentence in found:
        if previous and previous.predicate and sentence.predicate:
            sentence.elder_is_topic = honour.leaves_elder_as_topic(previous, previous.predicate)
        levelless = sentence.level == "none"
        trailing = levelless and previous is not None and _runs_on(previous, sentence)
        ending = None if trailing else _ending_edit(sentence, level)
        if ending:
            ranked.append((ending.start, 1, ending))
        if sentence.level in crossing or (levelless and (ending or (text_crosses and not _is_heading(sentence)))):
            inner = _word_edits(sentence, ending, lowering=lowering)
            ranked += [(edit.start, 2, edit) for edit in inner]
        previous = sentence
    chosen: list[Edit] = []
    for _, _, edit in sorted(ranked):
        if not chosen or edit.start >= chosen[-1].end:
            chosen.append(edit)
    return chosen


def _runs_on(previous: Sentence, sentence: Sentence) -> bool:
    """Whether a fragment is the tail of an inverted sentence: 뭐 해, 지금?"""
    return not sentence.text[previous.morphemes[-1].end : sentence.morphemes[0].start].strip(
        " "
    ) and sentence.morphemes[0].tag not in ("SF", "SE", "SW", "SO", "W_EMOJI")
