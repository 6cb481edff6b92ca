"""Which situations a message shows."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from maltu.bot.replies import english, korean
from maltu.bot.replies.patterns import NEGATORS, Cue, occurs
from maltu.bot.replies.script import ALWAYS, Script, Situation
from maltu.bot.replies.sentence import Sentence
from maltu.language.lexicon import Hit, is_negated
from maltu.language.types import Analysis

_SHORT = 4  # words
_GENERALISING = frozenset({"들", "은", "는", "ᆫ", "란", "are", "should", "can", "ca", "always", "never", "do"})
_NEAR = 5  # morphemes between a situation's words and the main predicate
_CAUSES = frozenset({"어서", "어", "니까", "으니까", "라서", "게"})
_PERSONAL = frozenset({"me", "want"})
_UNREAL_ENDINGS = frozenset(
    {"면", "으면", "어도", "더라도", "려면", "으려면", "다면", "ᆫ다면", "거나", "든", "게", "기"}
)
_UNREAL_WORDS = frozenset({"if", "when", "whenever", "unless", "wish", "used"})


class Match(NamedTuple):
    situation: Situation
    sentence: Sentence
    by_words: bool


def _last_word(sentences: list[Sentence]) -> Sentence:
    """The last sentence with something in it, or a real question that only an afterthought follows."""
    full = [sentence for sentence in sentences if "hollow" not in sentence.traits] or sentences
    if len(full) > 1 and full[-1].traits.isdisjoint(("question", "like", "want")):
        before = full[-2]
        if "question" in before.traits and before.text.count(" ") > 1 and "quoting" not in before.traits:
            return before
    return full[-1]


def _generalises(forms: list[str], groups: frozenset[str]) -> bool:
    return not groups.isdisjoint(forms) and any(a in groups and b in _GENERALISING for a, b in pairwise(forms))


def read_sentences(analysis: Analysis, script: Script) -> list[Sentence]:
    if not analysis.morphemes:
        return [Sentence(0, 0, "", {ALWAYS, "hollow", "short"})]
    read = korean.sentences if analysis.language == "ko" else english.sentences
    sentences = read(analysis, script)
    anywhere = set[str]().union(*[sentence.traits for sentence in sentences])
    has_tastes, has_pleasures = "like" in anywhere or "dislike" in anywhere, "pleasure" in anywhere
    _last_word(sentences).traits.add("last")
    for sentence in sentences:
        traits = sentence.traits
        traits.add(ALWAYS)
        if sentence.text.count(" ") < _SHORT:
            traits.add("short")
        forms = analysis.forms[sentence.start : sentence.end]
        # To say swearing or a sweeping claim back would be to adopt it.
        coarse = not script.words["unsaid"].isdisjoint(forms)
        sweeping = "me" not in traits and _generalises(forms, script.words["groups"])
        if coarse or sweeping:
            sentence.thing, sentence.subject, sentence.reword, sentence.focus = "", "", None, None
            traits.add("coarse" if coarse else "sweeping")
        if sentence.who:
            traits.add("other")
        if sentence.thing:
            traits.update(("thing", "exact") if sentence.thing == sentence.topic_word else ("thing",))
        if len(sentences) == 1:
            traits.add("alone")
        if has_pleasures:
            traits.add("pleasures")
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


def _in_passing(situation: Situation, analysis: Analysis, sentence: Sentence, end: int) -> bool:
    """Whether the sentence goes on to something else: 퇴근하고 게임할 거야 is about the game."""
    if situation.file not in ("life", "statements") or end > sentence.predicate:
        return False
    if situation.tone == "sad" and not sentence.traits.isdisjoint(("small", "other")):
        return False
    between = analysis.morphemes[end : sentence.predicate]
    links = {morpheme.form for morpheme in between if morpheme.tag == "EC"}
    if situation.tone == "sad" and links <= _CAUSES and "me" in sentence.traits:
        return False
    return end <= sentence.main_clause or len(between) > _NEAR or not links <= _CAUSES


def _shows(situation: Situation, analysis: Analysis, sentence: Sentence, hit: Hit[Cue]) -> bool:
    if situation.loose:
        return True
    within = not hit.value.has_negator and not NEGATORS.isdisjoint(analysis.forms[hit.start : hit.end])  # 배 안 고파
    after = analysis.morphemes[hit.end : hit.end + 1]
    within |= analysis.morphemes[hit.end - 1].tag == "NNG" and [m.form for m in after] == ["안"]  # 감기 안 걸렸어
    negated = within or is_negated(analysis, hit.start, hit.end)
    return negated == situation.negated and _is_asserted(analysis, sentence, hit.start, hit.end)


def _is_only_wished(situation: Situation, analysis: Analysis, sentence: Sentence, hit: Hit[Cue]) -> bool:
    """이사 가고 싶어 is no news of a move."""
    wished = not situation.loose and "want" in sentence.traits and "싶" in analysis.forms[hit.end : sentence.end]
    return wished and situation.file == "life" and situation.tone != "sad" and "싶" not in analysis.forms[: hit.end]


def _worded(analysis: Analysis, sentence: Sentence, hits: list[Hit[Cue]], script: Script) -> dict[int, bool]:
    """The situations whose words a sentence has, and for each whether they come only in passing."""
    start, end = sentence.start, sentence.end
    found = {}
    for hit in hits:
        rank = hit.value.rank
        situation = script.situations[rank]
        if (
            start <= hit.start < end
            and situation.condition.holds(sentence.traits)
            and not (situation.vetoes and occurs(situation.vetoes, analysis, start, end))
            and (not situation.company or occurs(situation.company, analysis, start, end))
            and _shows(situation, analysis, sentence, hit)
            and not _is_only_wished(situation, analysis, sentence, hit)
        ):
            found[rank] = _in_passing(situation, analysis, sentence, hit.end)
    return found


def _is_small_talk(situation: Situation) -> bool:
    return situation.file == "life" and situation.tone == "plain" and "lead" not in situation.lines


def _worth_answering(sentences: list[Sentence]) -> list[Sentence]:
    """Best first: what users say of themselves, then the latest. "I see" counts only when there is nothing else."""
    if len(sentences) == 1:
        return sentences
    full = [s for s in sentences if "hollow" not in s.traits or "you" in s.traits or {"wh", "question"} <= s.traits]
    return sorted(
        full or sentences,
        key=lambda s: (
            "tears" not in s.traits or "last" not in s.traits,
            "thing" not in s.traits,
            "like" not in s.traits and "dislike" not in s.traits,
            s.traits.isdisjoint(_PERSONAL),
            -s.start,
        ),
    )


@lru_cache(maxsize=4096)
def _frames(
    script: Script, file: str, traits: frozenset[str], place: int, asks: bool
) -> list[tuple[int, int, int, bool]]:
    """The situations without words that a sentence with these traits might show."""
    ranks = sorted({rank for trait in traits for rank in script.frames[file][trait]})
    conditions = ((rank, script.situations[rank].condition) for rank in ranks)
    return [
        (place if file == "statements" else 0, rank, place, False)
        for rank, condition in conditions
        if "question" not in (condition.excluded if asks else condition.required)
    ]


def matches(analysis: Analysis, sentences: list[Sentence], script: Script) -> Iterator[Match]:
    """Best first. Situations go by their order in the script, except that a plain statement goes by its sentence."""
    hits = script.patterns.find(analysis)
    if any("question" in sentence.traits for sentence in sentences):
        hits += script.question_patterns.find(analysis)
    if any(script.situations[hit.value.rank].file == "advice" for hit in hits) and script.seeking.search(analysis.text):
        for sentence in sentences:
            sentence.traits.add("seeking")
    sentences = _worth_answering(sentences)
    situations = script.situations
    worded: dict[str, list[tuple[int, int, int, bool]]] = {}
    for place, sentence in enumerate(sentences if hits else ()):
        small = "small" in sentence.traits
        for rank, in_passing in _worded(analysis, sentence, hits, script).items():
            aside = in_passing or (place and not small and _is_small_talk(situations[rank]))
            if small or not aside:
                file = "fallbacks" if aside else situations[rank].file
                worded.setdefault(file, []).append((place if file == "statements" else 0, rank, place, True))
    for file, frames in script.frames.items():
        if not frames and file not in worded:
            continue
        found = worded.get(file, [])
        for place, sentence in enumerate(sentences if frames else ()):
            if needed := script.frame_traits[file].intersection(sentence.traits):
                found += _frames(script, file, needed, place, "question" in sentence.traits)
        found.sort()
        for _, rank, place, by_words in found:
            if by_words or situations[rank].condition.holds(sentences[place].traits):
                yield Match(situations[rank], sentences[place], by_words)
