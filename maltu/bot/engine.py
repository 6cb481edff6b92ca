"""Maltu without a messenger."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from maltu.bot.conversation import Conversation
from maltu.bot.messages import Incoming, Reply
from maltu.bot.pipeline import Pipeline
from maltu.models.reading import Reading
from maltu.settings import Settings


@dataclass(frozen=True, slots=True)
class Turn:
    reply: Reply
    reading: Reading


class Engine:
    """Follows any number of chats. Asking users for consent is up to the caller."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.pipeline = Pipeline(settings or Settings())
        self._conversations: defaultdict[str | int, Conversation] = defaultdict(Conversation)

    def read(self, chat: str | int, text: str, time: datetime | None = None) -> Reading:
        """Take in a user's message without answering it."""
        return self.pipeline.observe(self._conversations[chat], Incoming(text, time)).reading

    def respond(self, chat: str | int, text: str, time: datetime | None = None) -> Turn:
        """Take in a user's message and answer it."""
        conversation = self._conversations[chat]
        observation = self.pipeline.observe(conversation, Incoming(text, time))
        return Turn(self.pipeline.answer(conversation, observation), observation.reading)
