"""The one turn: load a conversation, hear the user, answer, save. The terminal, the plugin and the service call it."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self
from weakref import WeakValueDictionary

from maltu.bot.commands import Commands, parse_command, words_in
from maltu.bot.conversation import Conversation
from maltu.bot.hosting import register_for
from maltu.bot.keeping import InMemory, Keeper, Place
from maltu.bot.messages import Incoming, Observation, Reply, Turn
from maltu.bot.pipeline import Pipeline
from maltu.errors import MaltuError
from maltu.language.analysis import analyse
from maltu.language.restyling import restyle
from maltu.models.reading import Reading
from maltu.models.relationship.bundle import Bundle
from maltu.settings import Settings

if TYPE_CHECKING:
    from maltu.bot.store.records import Store

Chat = str | int | Place


@dataclass(frozen=True, slots=True)
class Heard:
    """A turn between `Engine.hear` and `Engine.answer`."""

    place: Place
    keeper: Keeper
    conversation: Conversation
    is_new: bool
    outcome: Observation | Reply  # a command's or a stranger's reply is known at once


class Engine:
    """Follows any number of chats, from any number of threads.

    A chat is one person in one place: in a group, pass something like `f"{room}:{user}"`. Conversations live in
    memory, or with `persistent` in the encrypted store, where `name` keeps one bot's apart from another's. Asking
    for consent is up to the caller; without `presume_consent`, someone unknown is a stranger until they agree.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        persistent: bool = False,
        name: str = "engine",
        presume_consent: bool = True,
    ) -> None:
        self.settings = settings or Settings()
        self.pipeline = Pipeline(self.settings)
        self._commands = Commands(self.pipeline)
        self._name, self._presume_consent = name, presume_consent
        self._keeper = self.store if persistent else InMemory()
        self._locks: WeakValueDictionary[Place, threading.RLock] = WeakValueDictionary()
        self._locks_guard = threading.Lock()

    @cached_property
    def store(self) -> "Store":
        from maltu.bot.store.records import Store  # SQLAlchemy would add a fifth of a second to every start

        return Store(self.settings)

    def read(self, chat: Chat, text: str, time: datetime | None = None) -> Reading:
        """Take in a user's message without answering it."""
        return _inferred(self.observe(chat, Incoming(text, time)))

    def respond(self, chat: Chat, text: str, time: datetime | None = None) -> Turn:
        """Take in a user's message and answer it."""
        reply, reading = self.turn(chat, Incoming(text, time))
        return Turn(reply, _inferred(reading))

    def respond_many(self, messages: Iterable[tuple[Chat, str, datetime | None]]) -> Iterator[Turn]:
        """`respond` for each chat, text and time in turn."""
        return (self.respond(*message) for message in messages)

    def command(self, chat: Chat, text: str) -> Reply:
        """Run a command such as `/why`, or the `command` of a button that was pressed."""
        return self.turn(chat, Incoming(text, is_command=True))[0]

    def restyle(self, chat: Chat, text: str) -> str:
        """Your own text in this chat's register. For a chat that Maltu does not know it stays as it is."""
        with self._holding(chat) as place:
            register = register_for(self.find(place), text)
        return restyle(text, register) if register else text

    def forget(self, chat: Chat, *, leaving: Conversation | None = None) -> None:
        """Erase all that is kept about a chat."""
        with self._holding(chat) as place:
            self._keeper.erase(place, leaving=leaving)

    def load_model(self, path: Path | str) -> None:
        """Switch to another bundle and keep every conversation. A bad one raises, and leaves the old in place."""
        self.pipeline.relationship.bundle = Bundle.load(Path(path))

    @contextmanager
    def conversation(self, chat: Chat) -> Iterator[Conversation]:
        """A chat's state, held for this thread and saved when the block ends."""
        with self._holding(chat) as place:
            conversation, is_new = self._load(place, self._keeper)
            yield conversation
            self._keeper.save(place, conversation, is_new=is_new)

    def close(self) -> None:
        self._keeper.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # What a messenger's connector calls.

    def find(self, place: Place) -> Conversation | None:
        """A conversation to look at, and not to change."""
        return self._keeper.load(place)

    def turn(self, chat: Chat, incoming: Incoming) -> tuple[Reply, Reading | None]:
        """Hear and answer. There is no reading of a command or of a stranger."""
        with self._holding(chat) as place:
            heard = self.hear(place, [incoming], self._keeper)
            return self.answer(heard), heard.outcome.reading if isinstance(heard.outcome, Observation) else None

    def observe(self, chat: Chat, incoming: Incoming, *, counts: bool = True) -> Reading | None:
        """Read what someone else will answer; None for a stranger. Unless it `counts`, nothing is saved."""
        with self._holding(chat) as place:
            conversation, is_new = self._load(place, self._keeper)
            if incoming.is_command:
                incoming = self.alarm_in([incoming]) or replace(incoming, text="")
            reading = self.pipeline.observe(conversation, incoming).reading if conversation.consented else None
            if counts:
                self._save(place, self._keeper, conversation, is_new=is_new)
            return reading

    def hear(self, place: Place, messages: Sequence[Incoming], keeper: Keeper) -> Heard:
        """Begin a turn: a command, a message or a burst. The caller lets no two turns of a place overlap."""
        last = messages[-1]
        try:
            conversation, is_new = self._load(place, keeper)
        except MaltuError:
            if not (last.is_command and parse_command(last.text)[0] == "forget"):
                raise
            conversation, is_new = Conversation(consented=True), True  # erasing must not depend on a readable record
        return Heard(place, keeper, conversation, is_new, self._outcome(conversation, messages))

    def answer(self, heard: Heard) -> Reply:
        """End a turn. With a language model configured, this blocks until it answers or its deadline passes."""
        if isinstance(heard.outcome, Reply):
            return self._end(heard, heard.outcome)
        return self._end(heard, self.pipeline.responders.answer(heard.conversation, heard.outcome))

    async def answer_async(self, heard: Heard) -> Reply:
        if isinstance(heard.outcome, Reply):
            return self._end(heard, heard.outcome)
        return self._end(heard, await self.pipeline.responders.answer_async(heard.conversation, heard.outcome))

    def alarm_in(self, messages: Sequence[Incoming]) -> Incoming | None:
        """The words that alarm, as an ordinary message: those of a command, or of a burst or one of its parts."""
        last = messages[-1]
        texts = words_in(last.text) if last.is_command else [_joined(messages).text, *(each.text for each in messages)]
        text = next((text for text in dict.fromkeys(texts) if self.pipeline.alarms(analyse(text))), None)
        return replace(last, text=text, is_command=False) if text else None

    def _outcome(self, conversation: Conversation, messages: Sequence[Incoming]) -> Observation | Reply:
        last = messages[-1]
        if last.is_command:
            conversation.language = conversation.language or last.language
            if not (alarm := self.alarm_in(messages)):
                return self._commands.run(conversation, last.text)
            messages = [alarm]
        if conversation.consented:
            return self.pipeline.observe(conversation, *messages)
        words = self.alarm_in(messages) or _joined(messages)
        return self.pipeline.responders.answer_stranger(words, last.language or "ko")

    def _load(self, place: Place, keeper: Keeper) -> tuple[Conversation, bool]:
        known = keeper.load(place)
        return known or Conversation(consented=self._presume_consent), known is None

    def _save(self, place: Place, keeper: Keeper, conversation: Conversation, *, is_new: bool) -> None:
        if conversation.consented or not is_new:  # a stranger gets no record
            keeper.save(place, conversation, is_new=is_new)

    def _end(self, heard: Heard, reply: Reply) -> Reply:
        if reply.erase:
            heard.keeper.erase(heard.place)
        else:
            self._save(heard.place, heard.keeper, heard.conversation, is_new=heard.is_new)
        return reply

    @contextmanager
    def _holding(self, chat: Chat) -> Iterator[Place]:
        place = chat if isinstance(chat, Place) else Place(self._name, chat, chat)
        with self._locks_guard:
            lock = self._locks.setdefault(place, threading.RLock())
        with lock:
            yield place


def _joined(messages: Sequence[Incoming]) -> Incoming:
    return replace(messages[-1], text="\n".join(each.text for each in messages))


def _inferred(reading: Reading | None) -> Reading:
    if reading is None:
        raise MaltuError("This chat has not agreed to be read; run its /consent yes command first.")
    return reading
