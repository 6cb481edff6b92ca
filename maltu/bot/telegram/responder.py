"""What the bot says to one turn: a command, or a message or a burst of them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from maltu.bot.bursts import merged
from maltu.bot.commands import PRIVATE, Commands
from maltu.bot.conversation import Conversation
from maltu.bot.messages import Observation, Reply
from maltu.bot.pipeline import Pipeline
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.notices import notice
from maltu.bot.telegram.sender import Sender

# Kiwi lets other threads run, and from about this length the hand-over costs less than the wait.
_LONG = 200


class Responder:
    def __init__(self, pipeline: Pipeline, sender: Sender) -> None:
        self._pipeline, self._sender = pipeline, sender
        self._commands = Commands(pipeline)

    async def read(self, conversation: Conversation, turn: Sequence[Arrival]) -> Reply | Observation:
        """The reply, or the observation if a language model is to write it."""
        if turn[0].kind == "command" or sum(len(arrival.text) for arrival in turn) > _LONG:
            return await asyncio.to_thread(self._read, conversation, turn)
        read = self._read(conversation, turn)
        await asyncio.sleep(0)  # the other waiting chats are read before any is sent, while the models are in cache
        return read

    async def write(self, conversation: Conversation, read: Reply | Observation, to: Arrival) -> Reply:
        if isinstance(read, Reply):
            return read
        with self._sender.typing(to):
            return await self._pipeline.answer_async(conversation, read)

    async def deliver(self, conversation: Conversation, reply: Reply, to: Arrival) -> int | None:
        """As `Sender.send`, but what has been inferred about a member is never posted to the group."""
        if to.in_group and to.command in PRIVATE and conversation.consented:
            in_private = structs.replace(to, chat=to.user, topic=None, message_id=None, in_group=False)
            sent = await self._sender.send(replace(reply, buttons=()), in_private)
            reply = Reply(notice("sent_privately" if sent else "open_private_chat", to, conversation))
        return await self._sender.send(reply, to)

    def _read(self, conversation: Conversation, turn: Sequence[Arrival]) -> Reply | Observation:
        pipeline, last = self._pipeline, turn[-1]
        if last.kind == "command":
            conversation.language = conversation.language or last.language
            return self._commands.run(conversation, last.text)
        if not conversation.consented:
            words = "\n".join(arrival.text for arrival in turn)
            return pipeline.answer_stranger(replace(last.incoming, text=words), last.language)
        observation = merged([pipeline.observe(conversation, arrival.incoming) for arrival in turn])
        return observation if pipeline.settings.llm_url else pipeline.answer(conversation, observation)
