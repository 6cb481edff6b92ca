"""Which situations a message shows."""

from collections.abc import Iterator
from typing import NamedTuple

from maltu.bot.replies import english, korean
from maltu.bot.replies.script import Script, Situation
from maltu.bot.replies.sentence import Sentence
from maltu.language.lexicon import Hit, is_negated
from maltu.language.types import Analysis

_SHORT = 4  # words
_UNREAL_ENDINGS = frozenset(
    {"면", "으면", "어도", "더라도", "려면", "으려면", "다면", "ᆫ다면", "거나", "든", "게", "기"}
)
_UNREAL_WORDS = frozenset({"if", "when", "whenever", "unless", "wish", "used"})


class Match(NamedTuple):
    situation: Situation
    sentence: Sentence
    by_words: bool


def read_sentences(analysis: Analysis, script: Script) -> list[Sentence]:
    if not analysis.morphemes:
        return [Sentence(0, 0, "", {"hollow", "short"})]
    sentences = (korean if analysis.language == "ko" else english).sentences(analysis, script)
    for sentence in sentences:
        traits = sentence.traits
        if sentence.text.count(" ") < _SHORT:
            traits.add("short")
        if sentence.who:
            traits.add("other")
        if sentence.thing:
            traits.add("thing")
        if len(sentences) == 1:
            traits.add("alone")
    return sentences


def _is_asserted(analysis: Analysis, sentence: Sentence, start: int, end: int) -> bool:
    """Whether the words state a fact: 피곤해 does; 피곤하면, 피곤할 때 and "if I'm tired" do not."""
    if analysis.language != "ko":
        return _UNREAL_WORDS.isdisjoint(analysis.forms[sentence.start : start])
    for position in range(end - 1, min(end + 3, sentence.end)):
        form, tag, _, _ = analysis.morphemes[position]
        if tag == "ETM":
            following = analysis.forms[position + 1 : position + 3]
            return following[:1] in (["중"], ["길"], ["참"]) or following[1:] in (["같"], ["이"], ["하"])
        if tag[0] == "E" and tag != "EP":
            return position < end or form not in _UNREAL_ENDINGS
    return True


def _shows(situation: Situation, analysis: Analysis, sentence: Sentence, hit: Hit[tuple[int, str]]) -> bool:
    return situation.loose or (
        is_negated(analysis, hit.start, hit.end) == situation.negated
        and _is_asserted(analysis, sentence, hit.start, hit.end)
    )


def matches(analysis: Analysis, sentences: list[Sentence], script: Script) -> Iterator[Match]:
    """Best first: by the order of the situations, then from the last sentence back."""
    hits = script.patterns.find(analysis)
    latest_first = sentences[::-1]
    worded: dict[int, list[Sentence]] = {}
    for sentence in latest_first:
        own = [hit for hit in hits if sentence.start <= hit.start < sentence.end]
        roles = {hit.value for hit in own}
        for hit in own:
            rank, role = hit.value
            situation = script.situations[rank]
            if (
                role == "when"
                and situation.condition.holds(sentence.traits)
                and (rank, "unless") not in roles
                and (not situation.needs_company or (rank, "with") in roles)
                and _shows(situation, analysis, sentence, hit)
            ):
                worded.setdefault(rank, []).append(sentence)
    for rank in sorted([*worded, *script.frames]):
        situation = script.situations[rank]
        if rank in worded:
            yield Match(situation, worded[rank][0], by_words=True)
            continue
        required = situation.condition.required
        for sentence in latest_first:
            if required <= sentence.traits and situation.condition.holds(sentence.traits):
                yield Match(situation, sentence, by_words=False)
