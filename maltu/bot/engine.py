"""Maltu without a messenger."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self
from weakref import WeakValueDictionary

from maltu.bot.conversation import Conversation
from maltu.bot.hosting import register_for
from maltu.bot.messages import Incoming, Reply
from maltu.bot.pipeline import Pipeline, Prepared, prepare
from maltu.language.restyling import restyle
from maltu.models.reading import Reading
from maltu.models.relationship.bundle import Bundle
from maltu.settings import Settings

if TYPE_CHECKING:
    from maltu.bot.commands import Commands
    from maltu.bot.store.records import Key

Chat = str | int


@dataclass(frozen=True, slots=True)
class Turn:
    reply: Reply
    reading: Reading


class _Keeper(Protocol):
    def load(self, chat: Chat) -> Conversation | None: ...
    def save(self, chat: Chat, conversation: Conversation, *, is_new: bool) -> None: ...
    def erase(self, chat: Chat) -> None: ...
    def close(self) -> None: ...


class _InMemory:
    def __init__(self) -> None:
        self._conversations: dict[Chat, Conversation] = {}

    def load(self, chat: Chat) -> Conversation | None:
        return self._conversations.get(chat)

    def save(self, chat: Chat, conversation: Conversation, *, is_new: bool) -> None:
        self._conversations[chat] = conversation

    def erase(self, chat: Chat) -> None:
        self._conversations.pop(chat, None)

    def close(self) -> None:
        self._conversations.clear()


class _Stored:
    def __init__(self, settings: Settings, bot: str) -> None:
        from maltu.bot.store.records import Store  # SQLAlchemy would add a fifth of a second to every start

        self._store, self._bot = Store(settings), bot

    def _key(self, chat: Chat) -> "Key":
        return self._store.key(self._bot, chat, chat)

    def load(self, chat: Chat) -> Conversation | None:
        return self._store.load(self._key(chat))

    def save(self, chat: Chat, conversation: Conversation, *, is_new: bool) -> None:
        self._store.save(self._key(chat), conversation, is_new=is_new)

    def erase(self, chat: Chat) -> None:
        self._store.erase(self._key(chat), everywhere=False)

    def close(self) -> None:
        self._store.close()


class Engine:
    """Follows any number of chats, from any number of threads. Asking users for consent is up to the caller.

    A chat is one person in one place: in a group, pass something like `f"{room}:{user}"`. Conversations live in
    memory, or with `persistent` in the encrypted store, where `name` keeps one bot's apart from another's.
    """

    def __init__(self, settings: Settings | None = None, *, persistent: bool = False, name: str = "engine") -> None:
        settings = settings or Settings()
        self.pipeline = Pipeline(settings)
        self._keeper: _Keeper = _Stored(settings, name) if persistent else _InMemory()
        self._locks: WeakValueDictionary[Chat, threading.RLock] = WeakValueDictionary()
        self._locks_guard = threading.Lock()

    def read(self, chat: Chat, text: str, time: datetime | None = None) -> Reading:
        """Take in a user's message without answering it."""
        with self.conversation(chat) as conversation:
            return self.pipeline.observe(conversation, Incoming(text, time)).reading

    def respond(self, chat: Chat, text: str, time: datetime | None = None) -> Turn:
        """Take in a user's message and answer it."""
        return self._respond(chat, Incoming(text, time), None)

    def respond_many(self, messages: Sequence[tuple[Chat, str, datetime | None]]) -> Iterator[Turn]:
        """`respond` for each chat, text and time in turn. It is faster for messages that are already waiting."""
        batch = [Incoming(text, time) for _, text, time in messages]
        return map(self._respond, [chat for chat, _, _ in messages], batch, prepare(batch))

    def restyle(self, chat: Chat, text: str) -> str:
        """Your own text in this chat's register. For a chat that Maltu does not know it stays as it is."""
        with self._lock(chat):
            register = register_for(self._keeper.load(chat), text)
        return restyle(text, register) if register else text

    def command(self, chat: Chat, text: str) -> Reply:
        """Run a command such as `/why`, or the `command` of a button that was pressed."""
        with self._lock(chat):
            with self.conversation(chat) as conversation:
                reply = self._commands.run(conversation, text)
            if reply.erase:
                self.forget(chat)
        return reply

    def forget(self, chat: Chat) -> None:
        """Erase all that is kept about a chat."""
        with self._lock(chat):
            self._keeper.erase(chat)

    def load_model(self, path: Path | str) -> None:
        """Switch to another bundle and keep every conversation. A bad one raises, and leaves the old in place."""
        self.pipeline.relationship.bundle = Bundle.load(Path(path))

    @contextmanager
    def conversation(self, chat: Chat) -> Iterator[Conversation]:
        """A chat's state, held for this thread and saved when the block ends."""
        with self._lock(chat):
            known = self._keeper.load(chat)
            conversation = known or Conversation(consented=True)
            yield conversation
            self._keeper.save(chat, conversation, is_new=known is None)

    def close(self) -> None:
        self._keeper.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _respond(self, chat: Chat, incoming: Incoming, prepared: Prepared | None) -> Turn:
        with self.conversation(chat) as conversation:
            observation = self.pipeline.observe(conversation, incoming, prepared)
            return Turn(self.pipeline.answer(conversation, observation), observation.reading)

    @cached_property
    def _commands(self) -> "Commands":
        from maltu.bot.commands import Commands

        return Commands(self.pipeline)

    def _lock(self, chat: Chat) -> "threading.RLock":
        with self._locks_guard:
            return self._locks.setdefault(chat, threading.RLock())
