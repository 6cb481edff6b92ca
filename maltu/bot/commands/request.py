"""What a command is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from maltu.bot.conversation import Conversation
from maltu.bot.messages import Button
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.pipeline import Pipeline
from maltu.files import data_file, read_table


@cache
def _meanings() -> dict[tuple[str, str], str]:
    rows = read_table(data_file(__file__, "arguments.tsv"))
    return {(kind, word): meaning for kind, meaning, words in rows for word in (meaning.lower(), *words.split("|"))}


def _word(argument: str) -> str:
    return "".join(argument.lower().split()).strip(".!~")


def is_keyword(argument: str) -> bool:
    """Whether it is one of the words that commands take, such as "off"."""
    return _word(argument) in {word for _, word in _meanings()}


@dataclass(frozen=True, slots=True)
class Scope:
    """Where a command was given."""

    in_group: bool = False
    # From a private chat: whether anything of the user's is kept in another.
    kept_elsewhere: Callable[[], bool] = lambda: False


ONLY_CHAT = Scope()


@dataclass(frozen=True, slots=True)
class Request:
    pipeline: Pipeline
    conversation: Conversation
    name: str
    argument: str
    scope: Scope

    @property
    def book(self) -> Phrasebook:
        register = self.pipeline.persona.nearest_register(self.conversation.register.register)
        return Phrasebook(self.conversation.language or "ko", register)

    def meaning(self, *kinds: str) -> str | None:
        """The argument's meaning among these kinds of word, typed in either language."""
        word = _word(self.argument)
        return next(filter(None, (_meanings().get((kind, word)) for kind in kinds)), None)

    def buttons(self, *arguments: str) -> tuple[Button, ...]:
        return tuple(self.book.button(self.name, argument) for argument in arguments)
