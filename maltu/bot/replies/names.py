"""Finds the names of topics and people in a message."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from maltu.bot.replies.cards import Card
from maltu.bot.replies.script import load_script
from maltu.language.types import Analysis, Language

_NOUNS = ("NNG", "NNP", "SL", "XR")
_WORD_PARTS = (*_NOUNS, "SN", "XSN", "NNB", "ETN", "NR")


class Mention(NamedTuple):
    card: Card
    name: str  # as the table writes it
    start: int  # in the text


def _key(name: str) -> str:
    return name.lower().replace(" ", "").replace("-", "")


def _numbers(key: str) -> Iterable[str]:
    """An English name in the singular and the plural."""
    return (key.removesuffix("s"), f"{key}s", f"{key}es") if key.isascii() and len(key) > 2 else ()


class Names:
    def __init__(self, entries: Iterable[tuple[str, Card]]) -> None:
        """Of two cards with one name, the later has it."""
        exact = {_key(name): (card, name) for name, card in entries}
        self._cards = {other: entry for key, entry in exact.items() for other in _numbers(key)} | exact
        self._beginnings = {key[:end] for key in self._cards for end in range(1, len(key) + 1)}

    def card(self, name: str) -> Card | None:
        return entry[0] if (entry := self._cards.get(_key(name))) else None

    def find(self, analysis: Analysis) -> Iterator[Mention]:
        """The longest name that starts at each morpheme, however Kiwi has cut it and however it is spaced."""
        text, morphemes, covered = analysis.text.lower(), analysis.morphemes, 0
        for first, (_, tag, start, end) in enumerate(morphemes):
            if start < covered or tag[0] in "JE" or text[start:end] not in self._beginnings:
                continue
            found = None
            for last in range(first, len(morphemes)):
                end = morphemes[last].end
                if (key := _key(text[start:end])) not in self._beginnings:
                    break
                # A name ends as a noun does, unless it is as long as a title.
                ends_well = morphemes[last].tag.startswith(_WORD_PARTS if last > first else _NOUNS)
                if key in self._cards and (ends_well or len(key) > 3):
                    found, covered = Mention(*self._cards[key], start), end
            if found:
                yield found


@cache
def topic_names(language: Language) -> Names:
    script = load_script(language)
    general = [(name, kind) for kind in script.kinds.values() for name in kind.cells("names")]
    cards = script.topics.values()
    synonyms = [(name, card) for card in cards for name in card.names[1:]]
    return Names([*general, *synonyms, *((card.name, card) for card in cards)])


@cache
def people_names(language: Language) -> Names:
    return Names((name, card) for card in load_script(language).people.values() for name in card.names)
