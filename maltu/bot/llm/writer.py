"""Asks the model for a reply, and holds it to the same rules as a built-in one."""

import logging
from typing import TYPE_CHECKING

from maltu.bot.conversation import Conversation
from maltu.bot.llm.prompt import prompt
from maltu.bot.llm.screening import explained, fault_of, tidy
from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.bot.replies.cards import checksum
from maltu.language.restyling import restyle

if TYPE_CHECKING:
    from maltu.bot.llm.client import Client

_log = logging.getLogger(__name__)


class Writer:
    def __init__(self, client: "Client", persona: Persona) -> None:
        self._client = client
        self._persona = persona

    async def write(self, conversation: Conversation, observation: Observation, *, romantic: bool) -> str | None:
        """The reply in the user's register, or None if there is none fit to send."""
        completion = await self._client.complete(prompt(self._persona, conversation, observation, romantic=romantic))
        if completion is None:
            return None
        name = self._persona.name[observation.language]
        text = tidy(completion.text, name, cut_short=completion.cut_short)
        fault = fault_of(text, observation.language, romantic=romantic)
        if fault is None:
            text = restyle(text, observation.reading.register)
            if checksum(text) not in conversation.talk.replies:
                return text
        _log.warning("The language model's reply was set aside: %s.", explained(fault or "repeated"))
        return None
