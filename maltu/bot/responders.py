"""Who writes a reply, in one order: safety, wishes, the operator's answers, adaptation, the language model, talk."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from maltu.bot.adaptation import adapt
from maltu.bot.conversation import Conversation
from maltu.bot.llm.writer import Writer
from maltu.bot.messages import Observation, Reply
from maltu.bot.persona import Persona
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.replies.answers import Answers
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.talk import listen, note_reply, talk
from maltu.bot.safety import URGENT, Guard
from maltu.language.wishes import register_wish
from maltu.settings import Settings


def _grant_wish(draft: Draft) -> Reply | None:
    """A message that goes on to something else gets that answered too."""
    wish, frame = draft.observation.wish, draft.frame
    if not (wish and draft.say("wishing", wish, again=True)):
        return None
    says_more = frame.point is not draft.observation.analysis and not register_wish(frame.point)
    return None if says_more and (frame.topic or frame.situation or frame.asks) else Reply(draft.text)


class Responders:
    def __init__(self, settings: Settings, persona: Persona) -> None:
        self.persona = persona
        self.guard = Guard(persona, romance=settings.romance)
        self.notices = True  # whether a reply may carry the AI reminder and the like
        self.server = ""  # the language model's host
        self._settings = settings
        self._answers = Answers(settings.answers) if settings.answers else None
        self._writer = None
        if settings.llm_url:
            from maltu.bot.llm.client import Client  # its HTTP library would slow every start

            client = Client(settings.llm_url, settings)
            self.server, self._writer = client.server, Writer(client, persona)

    def note(self, conversation: Conversation, observation: Observation) -> None:
        """Take in a message, whether or not it will be answered."""
        self.guard.note(conversation.safety, observation)
        if observation.new_session or not self._writer:
            conversation.model.turns.clear()

    def answer(self, conversation: Conversation, observation: Observation) -> Reply:
        if self._writer is None:
            draft, reply = self._before_the_model(conversation, observation)
            return self._finish(conversation, observation, draft, reply)
        # On a thread of its own, because the caller's may already be running an event loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, self.answer_async(conversation, observation)).result()

    async def answer_async(self, conversation: Conversation, observation: Observation) -> Reply:
        draft, reply = self._before_the_model(conversation, observation)
        if draft and not reply and self._writer and conversation.model.covers(self.server) and _has_words(draft):
            text = await self._writer.write(conversation, observation, romantic=draft.romantic)
            reply = Reply(f"{draft.text} {text}".strip()) if text else None
        return self._finish(conversation, observation, draft, reply)

    def _before_the_model(
        self, conversation: Conversation, observation: Observation
    ) -> tuple[Draft | None, Reply | None]:
        """A message that the safety rules answer has no draft: it reaches neither the memory nor the language model."""
        in_crisis = conversation.safety.finding in URGENT or observation.verdict.finding in URGENT
        if text := self.guard.answer(conversation.safety, observation):
            if not in_crisis:
                self._show_model(conversation, "", text)
            return None, Reply(text)
        romantic = self.guard.allows_romance(conversation.safety, observation)
        draft = listen(self.persona, conversation, observation, romantic=romantic)
        return draft, _grant_wish(draft) or self._operators_answer(draft) or self._adapted(conversation, draft)

    def _operators_answer(self, draft: Draft) -> Reply | None:
        text = self._answers and self._answers.answer(draft)
        return Reply(f"{draft.text} {text}".strip()) if text else None

    def _adapted(self, conversation: Conversation, draft: Draft) -> Reply | None:
        return adapt(draft, conversation.intent, self._settings.intent_limits) if self._settings.adaptation else None

    def _finish(
        self, conversation: Conversation, observation: Observation, draft: Draft | None, reply: Reply | None
    ) -> Reply:
        """Built-in talk answers if nothing has, and the reply goes into the one history."""
        if reply is None:
            assert draft, "without a draft, the safety rules have answered"
            reply = Reply(talk(draft))
        if draft and observation.offer_casual:
            conversation.register.note_offer()
            draft.parts, draft.question = [reply.text], None
            draft.say("wishing", "offer", again=True)
            reply = replace(reply, text=draft.text)
        if draft:
            self._show_model(conversation, observation.analysis.text, reply.text)
        note_reply(conversation.talk, reply.text, draft)
        conversation.intent.note_reply(reply.text)
        return self._with_notices(conversation, observation, reply)

    def _show_model(self, conversation: Conversation, message: str, reply: str) -> None:
        if self._writer and conversation.model.covers(self.server):
            conversation.model.add_turn(message, reply)

    def _with_notices(self, conversation: Conversation, observation: Observation, reply: Reply) -> Reply:
        if not self.notices or conversation.safety.care_turns:
            return reply
        notice = self.guard.reminder(conversation.safety, observation)
        model = conversation.model
        if not notice and not model.covers(self.server) and model.announced_server != self.server:
            model.announced_server = self.server
            notice = Phrasebook(observation.language, observation.reading.register).say("consent.new_server")
        return replace(reply, text=f"{reply.text}\n\n{notice}") if notice else reply


def _has_words(draft: Draft) -> bool:
    """Whether a language model should answer. One that asked its own question would muddle the offer of 반말."""
    return draft.observation.analysis.language is not None and not draft.observation.offer_casual
