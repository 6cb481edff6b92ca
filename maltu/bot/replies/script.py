"""All that is written for one language."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain

from maltu.bot.replies.cards import Card, read_cards
from maltu.files import data_file
from maltu.language.signs import Signs
from maltu.language.types import Language


class Script:
    def __init__(self, language: Language) -> None:
        self.language: Language = language
        self._folder = folder = data_file(__file__, language)
        sources = ("common.tsv", "pastimes.tsv", "persona.tsv", "moves", "situations")
        self.cards = {card.name: card for source in sources for card in read_cards(folder / source)}
        self.kinds = {card.name: card for card in read_cards(folder / "kinds.tsv")}
        self.topics = {card.name: card for card in read_cards(folder / "topics")}
        self.people = {card.name: card for card in read_cards(folder / "people.tsv")}
        self.patterns = Signs(folder / "patterns.tsv", language, spaced=True)

    @cached_property
    def shelves(self) -> dict[str, tuple[Card, list[Card]]]:
        """Each shelf's own card, and the things on it."""
        files = (list(read_cards(path)) for path in sorted((self._folder / "shelves").glob("*.tsv")))
        return {shelf.name: (shelf, things) for shelf, *things in files}

    def subject(self, name: str) -> Card | None:
        """A topic or, failing that, a kind."""
        return self.topics.get(name) or self.kinds.get(name)

    def kind_of(self, subject: Card) -> Card:
        return self.kinds.get(subject.kind, subject)

    def called(self, who: str) -> str:
        """A person or a pet as the bot speaks of them: "your sister"."""
        card = self.people.get(who)
        return card.cells("noun")[0] if card and card.lines("noun") else who

    def words(self, name: str) -> list[str]:
        return self.cards["words"].cells(name)

    def all_cards(self) -> Iterator[Card]:
        things = (thing for _, things in self.shelves.values() for thing in things)
        return chain(self.cards.values(), self.kinds.values(), self.topics.values(), things)


load_script = cache(Script)
