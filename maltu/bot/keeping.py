"""Where a conversation is kept between turns."""

from typing import NamedTuple, Protocol

from maltu.bot.conversation import Conversation

TERMINAL = "terminal"  # the bot of `maltu chat`


class Place(NamedTuple):
    """One user in one chat of one bot. Each place has a record of its own."""

    bot: str | int
    chat: str | int
    user: str | int

    @property
    def is_private(self) -> bool:
        return self.chat == self.user


class Keeper(Protocol):
    def load(self, place: Place) -> Conversation | None: ...

    def save(self, place: Place, conversation: Conversation, *, is_new: bool) -> None:
        """A new conversation never replaces a stored record, and a known one never brings back an erased record."""

    def erase(self, place: Place, *, leaving: Conversation | None = None) -> None:
        """From a private chat, erase all of the user's records with the bot. `leaving` is put in their stead."""

    def keeps_elsewhere(self, place: Place) -> bool:
        """Whether erasing from this place would reach another chat."""


class InMemory:
    """For private chats. It holds the conversations themselves, and no copies."""

    def __init__(self) -> None:
        self._conversations: dict[Place, Conversation] = {}

    def load(self, place: Place) -> Conversation | None:
        return self._conversations.get(place)

    def save(self, place: Place, conversation: Conversation, *, is_new: bool) -> None:
        self._conversations[place] = conversation

    def erase(self, place: Place, *, leaving: Conversation | None = None) -> None:
        self._conversations.pop(place, None)
        if leaving:
            self._conversations[place] = leaving

    def keeps_elsewhere(self, place: Place) -> bool:
        return False

    def close(self) -> None:
        self._conversations.clear()
