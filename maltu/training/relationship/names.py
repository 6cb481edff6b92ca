"""Leaving people's names out of a message before it is hashed."""

import re
from collections.abc import Iterable, Iterator

from maltu.exports.chats import Export
from maltu.exports.partners import OWNER_LABELS
from maltu.features.address import addresses
from maltu.language.analysis import analyse
from maltu.language.types import Analysis, Morpheme

_GAP = "\ufffc"
_WORD = re.compile(r"[가-힣]{2,}|[^\W\d_가-힣]{2,}")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")  # within a sentence


def _ways_to_call(speaker: str) -> Iterator[str]:
    """엄마 and 팀장님 are evidence, and name nobody."""
    for word in _WORD.findall(speaker):
        analysis = analyse(word)
        titles = [address.word for address in addresses(analysis)]
        if word.removesuffix("님").lower() not in (title.removesuffix("님") for title in titles):
            yield word
            if titles:
                yield from _WORD.findall(word.partition(titles[0])[0])  # 민수오빠
            elif analysis.language == "ko" and len(word) > 2:
                yield word[-2:]  # the given name


def speaker_names(chats: Iterable[Export]) -> frozenset[str]:
    """A research corpus has numbers for its speakers."""
    speakers: set[str] = set()
    for chat in chats:
        if chat.relation is None:
            speakers.update(chat.speakers, *chat.copies.values())
    return frozenset(name for speaker in speakers - OWNER_LABELS for name in _ways_to_call(speaker))


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """A Korean name takes particles, and any other stands alone."""
    ordered = sorted(names, key=lambda name: (-len(name), name))
    spelled = (name if "가" <= name[0] <= "힣" else f"(?<![a-z]){name}(?![a-z])" for name in ordered)
    return re.compile("|".join(spelled) or "(?!)", re.IGNORECASE)


def without_names(analysis: Analysis, names: re.Pattern[str]) -> Analysis:
    """The same object if it holds neither one of `names` nor any other proper noun."""
    text = analysis.text
    spans = [match.span() for pattern in (names, _CAPITALISED) for match in pattern.finditer(text)]
    spans += [(start, end) for _, tag, start, end in analysis.morphemes if tag == "NNP"]
    titles = {address.word for address in addresses(analysis)} if spans else set()
    hidden = {place for start, end in spans if text[start:end].lower() not in titles for place in range(start, end)}
    if not hidden:
        return analysis
    morphemes = [
        one if hidden.isdisjoint(range(one.start, one.end)) else Morpheme(_GAP, "NNP", one.start, one.end)
        for one in analysis.morphemes
    ]
    blanked = "".join(_GAP if place in hidden else character for place, character in enumerate(text))
    return Analysis(blanked, analysis.language, morphemes, [one.form for one in morphemes])
