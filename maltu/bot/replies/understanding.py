"""Which situations a message shows."""

from collections.abc import Iterator
from typing import NamedTuple

from maltu.bot.replies import english, korean
from maltu.bot.replies.script import Script, Situation
from maltu.bot.replies.sentence import Sentence
from maltu.language.lexicon import Hit, is_negated
from maltu.language.types import Analysis

_SHORT = 4  # words
_PERSONAL = frozenset({"me", "like", "want"})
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
    has_tastes = any("like" in sentence.traits or "dislike" in sentence.traits for sentence in sentences)
    next((s for s in reversed(sentences) if "hollow" not in s.traits), sentences[-1]).traits.add("last")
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
        if has_tastes:
            traits.add("tastes")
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


def _worded(
    analysis: Analysis, sentence: Sentence, hits: list[Hit[tuple[int, str]]], script: Script
) -> dict[int, bool]:
    """The situations whose words a sentence has, and for each whether they come only in passing."""
    own = [hit for hit in hits if sentence.start <= hit.start < sentence.end]
    roles = {hit.value for hit in own}
    found = {}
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
            found[rank] = hit.end <= sentence.main_clause and situation.file == "life" and situation.tone != "sad"
    return found


def _worth_answering(sentences: list[Sentence]) -> list[Sentence]:
    """Best first: what users say of themselves, then the latest. "I see" counts only when there is nothing else."""
    full = [s for s in sentences if "hollow" not in s.traits or "you" in s.traits or {"wh", "question"} <= s.traits]
    return sorted(reversed(full or sentences), key=lambda s: ("thing" not in s.traits, s.traits.isdisjoint(_PERSONAL)))


def matches(analysis: Analysis, sentences: list[Sentence], script: Script) -> Iterator[Match]:
    """Best first. Situations go by their order in the script, except that a plain statement goes by its sentence."""
    hits = script.patterns.find(analysis)
    sentences = _worth_answering(sentences)
    situations = script.situations
    worded = [(s, _worded(analysis, s, hits, script)) for s in sentences]
    for file, frames in script.frames.items():
        found = []
        for place, (sentence, own) in enumerate(worded):
            traits = sentence.traits
            turn = place if file == "statements" else 0
            for rank in frames:
                if situations[rank].condition.required <= traits and situations[rank].condition.holds(traits):
                    found.append((turn, rank, place, False))
            for rank, in_passing in own.items():
                if file == ("fallbacks" if in_passing else situations[rank].file):
                    found.append((turn, rank, place, True))
        for _, rank, place, by_words in sorted(found):
            yield Match(situations[rank], sentences[place], by_words)
