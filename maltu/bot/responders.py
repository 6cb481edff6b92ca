"""Who writes a reply: the safety rules first, then the language model if there is one, else the built-in script."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from maltu.bot.adaptation import Adapter
from maltu.bot.conversation import Conversation
from maltu.bot.llm.writer import Writer
from maltu.bot.messages import Observation, Reply
from maltu.bot.persona import Persona
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.replies import Composer
from maltu.bot.replies.script import load_script
from maltu.bot.safety import Guard
from maltu.language.types import Language
from maltu.settings import Settings


class _Draft(NamedTuple):
    reply: Reply
    writer: Writer | None = None  # who may improve on it
    romantic: bool = False


@cache
def _scripted_situations(language: Language) -> frozenset[str]:
    """Where the written reply stands: emergencies, refusals, and those that use up something remembered."""
    serious = (situation.name for situation in load_script(language).situations if situation.tone == "serious")
    return frozenset({*serious, "event-recalled"})


def _needs_script(conversation: Conversation, observation: Observation) -> bool:
    return (
        observation.analysis.language is None
        or observation.wish is not None
        or observation.offer_casual
        or conversation.talk.situation in _scripted_situations(observation.language)
    )


class Responders:
    def __init__(self, settings: Settings, persona: Persona) -> None:
        self.persona = persona
        self.composer = Composer(persona, settings.answers)
        self.guard = Guard(persona, romance=settings.romance)
        self.adapter = Adapter(self.composer, settings.intent_limits) if settings.adaptation else None
        self.notices = True  # whether a reply may carry the AI reminder and the like
        self.server = ""  # the language model's host
        self._writer = None
        if settings.llm_url:
            from maltu.bot.llm.client import Client  # aiohttp would add a tenth of a second to every start

            client = Client(settings.llm_url, settings)
            self.server, self._writer = client.server, Writer(client, persona)

    def note(self, conversation: Conversation, observation: Observation) -> None:
        """Take in a message, whether or not it will be answered."""
        self.guard.note(conversation.safety, observation)
        if observation.new_session or not self._writer:
            conversation.model.turns.clear()

    def answer(self, conversation: Conversation, observation: Observation) -> Reply:
        if self._writer is None:
            return self._with_notices(conversation, observation, self._draft(conversation, observation).reply)
        # On a thread of its own, because the caller's may already be running an event loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, self.answer_async(conversation, observation)).result()

    async def answer_async(self, conversation: Conversation, observation: Observation) -> Reply:
        reply, writer, romantic = self._draft(conversation, observation)
        if writer:
            if text := await writer.write(conversation, observation, romantic=romantic):
                reply = Reply(text)
                # The built-in question was never sent, so the next message is no answer to it.
                conversation.talk.situation, conversation.talk.question = "", 0
            conversation.model.add_turn(observation.analysis.text, reply.text)
        return self._with_notices(conversation, observation, reply)

    def _draft(self, conversation: Conversation, observation: Observation) -> _Draft:
        if text := self.guard.answer(conversation.safety, observation):
            conversation.talk.situation, conversation.talk.question = "", 0
            return _Draft(Reply(text))
        if self.adapter and (adapted := self.adapter.reply(conversation, observation)):
            return _Draft(adapted)
        romantic = self.guard.allows_romance(conversation.safety, observation)
        reply = self.composer.compose(conversation.talk, observation, romantic=romantic)
        if observation.offer_casual:
            conversation.register.note_offer()
        if not self._writer or not conversation.model.covers(self.server) or _needs_script(conversation, observation):
            return _Draft(reply)
        return _Draft(reply, self._writer, romantic)

    def _with_notices(self, conversation: Conversation, observation: Observation, reply: Reply) -> Reply:
        conversation.intent.note_reply(reply.text)
        if not self.notices or conversation.safety.care_turns:
            return reply
        notice = self.guard.reminder(conversation.safety, observation)
        model = conversation.model
        if not notice and not model.covers(self.server) and model.announced_server != self.server:
            model.announced_server = self.server
            notice = Phrasebook(observation.language, observation.reading.register).say("consent.new_server")
        return replace(reply, text=f"{reply.text}\n\n{notice}") if notice else reply
