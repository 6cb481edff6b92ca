"""The one turn: load a conversation, hear the user, answer, save. The terminal, the plugin and the service call it."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self
from weakref import WeakValueDictionary

from maltu.bot.borrowed import borrowed_spans
from maltu.bot.commands import Commands, words_in
from maltu.bot.commands.request import Scope
from maltu.bot.conversation import Conversation
from maltu.bot.hosting import Policy
from maltu.bot.keeping import InMemory, Keeper, Place
from maltu.bot.messages import Incoming, Observation, Reply, Turn
from maltu.bot.pipeline import Pipeline
from maltu.bot.safety import URGENT
from maltu.bot.visitors import Visitors, child_record
from maltu.errors import MaltuError, UnreadableError
from maltu.language.analysis import MAX_CHARACTERS
from maltu.language.restyling import restyle_with_edits
from maltu.models.concern import ConcernState, Finding
from maltu.models.reading import Reading
from maltu.models.relationship.bundle import Bundle
from maltu.settings import Settings

if TYPE_CHECKING:
    from maltu.bot.store.records import Store

Chat = str | int | Place


class Heard(NamedTuple):
    """A turn between `Engine.hear` and `Engine.answer`."""

    place: Place
    keeper: Keeper
    conversation: Conversation
    is_new: bool
    outcome: Observation | Reply  # the reply to a command, or to someone who is not read, is known at once
    observation: Observation | None = None  # a command has none
    is_stranger: bool = False

    @property
    def reading(self) -> Reading | None:
        """Neutral for a child and for someone whose record is damaged, and None for a stranger."""
        return self.observation.reading if self.observation and not self.is_stranger else None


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
        policy: Policy | None = None,
    ) -> None:
        self.settings = settings or Settings()
        self.pipeline = Pipeline(self.settings, policy)
        self.policy = replace(policy or Policy(), registers=self.pipeline.persona.registers)
        self._commands = Commands(self.pipeline)
        self._visitors = Visitors(self.pipeline, self._commands)
        self._name, self._presume_consent = name, presume_consent
        self._keeper = self.store if persistent else InMemory()
        self._lock_of = _locks()

    @cached_property
    def store(self) -> "Store":
        from maltu.bot.store.records import Store  # SQLAlchemy would add a fifth of a second to every start

        return Store(self.settings)

    def read(self, chat: Chat, text: str, time: datetime | None = None) -> Reading:
        """Take in a user's message without answering it."""
        return _inferred(self.observe(chat, Incoming(text, time)).reading)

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
        with self._lock_of(place := self._place(chat)):
            register = self.policy.register_for(self.find(place), text)
        return restyle_with_edits(text, register, protected=borrowed_spans(text)).text if register else text

    def forget(self, chat: Chat, *, leaving: Conversation | None = None) -> None:
        """Erase all that is kept about a chat."""
        with self._lock_of(place := self._place(chat)):
            self._keeper.erase(place, leaving=leaving)
            self._visitors.forget(place)

    def load_model(self, path: Path | str) -> None:
        """Switch to another bundle and keep every conversation. A bad one raises, and leaves the old in place."""
        self.pipeline.relationship.bundle = Bundle.load(Path(path))

    @contextmanager
    def conversation(self, chat: Chat) -> Iterator[Conversation]:
        """A chat's state, held for this thread and saved when the block ends."""
        with self._lock_of(place := self._place(chat)):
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
        with self._lock_of(place := self._place(chat)):
            heard = self.hear(place, [incoming], self._keeper)
            return self.answer(heard), heard.reading

    def observe(self, chat: Chat, incoming: Incoming, *, counts: bool = True) -> Heard:
        """Read what someone else will answer. Unless it `counts`, nothing is saved."""
        with self._lock_of(place := self._place(chat)):
            conversation, is_new = self._load(place, self._keeper)
            if incoming.is_command:
                incoming = self._alarming_words(incoming) or replace(incoming, text="")
            observation = self._observe(place, conversation, [incoming])
            if counts:
                self._save(place, self._keeper, conversation, is_new=is_new)
            return Heard(
                place, self._keeper, conversation, is_new, observation, observation, _is_stranger(conversation)
            )

    def hear(self, place: Place, messages: Sequence[Incoming], keeper: Keeper) -> Heard:
        """Begin a turn: a command, a message or a burst. The caller lets no two turns of a place overlap."""
        try:
            conversation, is_new, damaged = *self._load(place, keeper), False
        except UnreadableError:  # the record stays as it is, until its user has it erased
            conversation, is_new, damaged = Conversation(), True, True
        last = messages[-1]
        if last.is_command:
            if not (words := self._alarming_words(last)):
                reply = self._run(place, keeper, conversation, last, damaged=damaged)
                return Heard(place, keeper, conversation, is_new, reply)
            messages = [words]
        observation = self._observe(place, conversation, messages)
        if conversation.may_be_read:
            return Heard(place, keeper, conversation, is_new, observation, observation)
        reply = self._visitors.answer(place, conversation, observation, damaged=damaged)
        return Heard(
            place, keeper, conversation, is_new, reply, observation, _is_stranger(conversation) and not damaged
        )

    def answer(self, heard: Heard) -> Reply:
        """End a turn. With a language model configured, this blocks until it answers or its deadline passes."""
        if isinstance(heard.outcome, Reply):
            return self._end(heard, heard.outcome)
        return self._end(heard, self.pipeline.responders.answer(heard.conversation, heard.outcome))

    async def answer_async(self, heard: Heard) -> Reply:
        if isinstance(heard.outcome, Reply):
            return self._end(heard, heard.outcome)
        return self._end(heard, await self.pipeline.responders.answer_async(heard.conversation, heard.outcome))

    def screen(self, messages: Sequence[Incoming]) -> Observation:
        """A command, a message or a burst as the safety rules see it. No record is read, and nothing is kept."""
        if (last := messages[-1]).is_command:
            messages = [self._alarming_words(last) or replace(last, text="")]
        return self.pipeline.screen(Conversation(), *messages)

    def alarm_in(self, messages: Sequence[Incoming]) -> Finding | None:
        """The finding, if it is one that must be answered however the words arrived."""
        finding = self.screen(messages).verdict.finding
        return finding if finding in URGENT else None

    def _alarming_words(self, command: Incoming) -> Incoming | None:
        """Those of a command, as an ordinary message."""
        texts = [command.text] if len(command.text) > MAX_CHARACTERS else words_in(command.text)
        spoken = (replace(command, text=text, is_command=False) for text in dict.fromkeys(texts) if text)
        return next((words for words in spoken if self.alarm_in([words])), None)

    def _observe(self, place: Place, conversation: Conversation, messages: Sequence[Incoming]) -> Observation:
        self._visitors.admit(place, conversation)
        if not conversation.may_be_read:
            return self.pipeline.screen(self._visitors.visit(place, conversation), *messages)
        return self.pipeline.observe(conversation, *messages)

    def _run(
        self, place: Place, keeper: Keeper, conversation: Conversation, command: Incoming, *, damaged: bool
    ) -> Reply:
        conversation.language = conversation.language or command.language
        scope = Scope(command.in_group, partial(keeper.keeps_elsewhere, place))
        reply = self._visitors.run(place, conversation, command.text, scope, damaged=damaged)
        return reply or self._commands.run(conversation, command.text, scope)

    def _load(self, place: Place, keeper: Keeper) -> tuple[Conversation, bool]:
        known = keeper.load(place)
        return known or Conversation(consented=self._presume_consent), known is None

    def _save(self, place: Place, keeper: Keeper, conversation: Conversation, *, is_new: bool) -> None:
        if conversation.consented or not is_new:  # a stranger gets no record
            keeper.save(place, conversation, is_new=is_new)

    def _end(self, heard: Heard, reply: Reply) -> Reply:
        conversation, found_now = heard.conversation, heard.observation and heard.observation.verdict.finding
        if conversation.concern.found and not (found_now or conversation.safety.finding):
            conversation.concern = ConcernState()  # the evidence goes with the follow-up
        if reply.erase and conversation.safety.child == "confirmed":
            for place in dict.fromkeys([heard.place._replace(chat=heard.place.user), heard.place]):
                heard.keeper.erase(place, leaving=child_record())  # by way of the private chat, in every chat
        elif reply.erase:
            heard.keeper.erase(heard.place)
            self._visitors.forget(heard.place)
        else:
            self._save(heard.place, heard.keeper, conversation, is_new=heard.is_new)
        return reply

    def _place(self, chat: Chat) -> Place:
        return chat if isinstance(chat, Place) else Place(self._name, chat, chat)


def _locks() -> Callable[[Place], threading.RLock]:
    """A lock for each place, which lasts while it is in use or among the latest."""
    living: WeakValueDictionary[Place, threading.RLock] = WeakValueDictionary()
    guard = threading.Lock()

    @lru_cache(maxsize=1024)
    def lock_of(place: Place) -> threading.RLock:
        with guard:
            return living.setdefault(place, threading.RLock())

    return lock_of


def _is_stranger(conversation: Conversation) -> bool:
    return not (conversation.consented or conversation.safety.child)


def _inferred(reading: Reading | None) -> Reading:
    if reading is None:
        raise MaltuError("This chat has not agreed to be read; run its /consent yes command first.")
    return reading
