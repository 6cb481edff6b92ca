"""The plugin's side of one user's update: consent, the `/maltu` command and the reading. It sends nothing itself."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from maltu.bot.commands import PRIVATE, parse_command
from maltu.bot.conversation import Conversation
from maltu.bot.engine import Engine
from maltu.bot.keeping import Place
from maltu.bot.messages import Button, Observation, Reply
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.safety import URGENT
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.faults import log_fault
from maltu.bot.telegram.notices import notice
from maltu.bot.visitors import AGE_COMMAND, age_question
from maltu.errors import UnreadableError
from maltu.models.reading import Reading

COMMAND = "maltu"
_LENT = ("why", "register", "relationship", "timezone", "export")  # the bot's own commands, as `/maltu NAME`
_LENT_NAME = re.compile(rf"(?<![\w/])/(?=(?:{'|'.join(_LENT)}|forget)(?![a-z]))")


class Seen(NamedTuple):
    observation: Observation
    reading: Reading | None = None  # for the host
    question: Reply | None = None  # about consent, or about age


def _under_our_command(reply: Reply) -> Reply:
    buttons = tuple(Button(button.label, f"/{COMMAND} {button.command[1:]}") for button in reply.buttons)
    return replace(reply, text=_LENT_NAME.sub(f"/{COMMAND} ", reply.text), buttons=buttons)


class Guest:
    """A record without consent is empty, and only says that its user has been asked or has opted out."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def read(self, place: Place, arrival: Arrival, *, counts: bool) -> Seen:
        try:
            heard = self._engine.observe(place, arrival.incoming, counts=counts)
        except Exception as error:  # a referral must not depend on the record, or on the database
            log_fault("An update was passed on without a reading", error)
            return Seen(self._engine.screen([arrival.incoming]))
        observation, conversation = heard.observation, heard.conversation
        assert observation, "only a command that is run has none"
        seen = Seen(observation, heard.reading if conversation.may_be_read else None)
        if (
            "child" in observation.signs
            and counts
            and conversation.safety.child != "confirmed"
            and (conversation.consented or arrival.addressed)
        ):
            book = Phrasebook(observation.language, observation.reading.register)
            return seen._replace(question=_under_our_command(age_question(book)))
        # Someone in trouble is asked another time.
        if conversation.consented or not (heard.is_new and arrival.addressed) or observation.verdict.finding in URGENT:
            return seen
        with self._engine.conversation(place):  # which leaves the empty record
            return seen._replace(question=self._question(arrival))

    def run(self, place: Place, arrival: Arrival) -> Reply:
        text = parse_command(arrival.text)[1]
        name, command = parse_command(text)[0], replace(arrival.incoming, text=f"/{text}")
        if name in ("off", "forget"):
            self._engine.forget(place, leaving=Conversation())
            return Reply(notice("plugin.off", arrival))
        if name != AGE_COMMAND and not self._engine.alarm_in([command]):
            with suppress(UnreadableError):  # the engine tells the user what to do about that
                if own := self._own_reply(place, name, arrival):
                    return own
        return _under_our_command(self._engine.turn(place, command)[0])

    def _own_reply(self, place: Place, name: str, arrival: Arrival) -> Reply | None:
        """None for a command that is the engine's to run."""
        with self._engine.conversation(place) as conversation:
            if conversation.safety.child == "confirmed":
                return Reply(notice("plugin.child", arrival))
            if conversation.safety.child:
                return _under_our_command(age_question(Phrasebook(conversation.language or arrival.language)))
            # Typed, "on" only shows the notice: consent is the press of the button under it.
            if name == "on" and arrival.press:
                conversation.consented = True
                return Reply(notice("plugin.on", arrival, conversation))
            if not conversation.consented:
                return self._question(arrival)
            if name not in _LENT:
                return Reply(notice("plugin.help", arrival, conversation))
            if name in PRIVATE and arrival.in_group:
                return Reply(notice("plugin.private_only", arrival, conversation))
            return None

    def _question(self, to: Arrival) -> Reply:
        buttons = Button(notice("plugin.yes", to), f"/{COMMAND} on"), Button(notice("plugin.no", to), f"/{COMMAND} off")
        return Reply(notice("plugin.ask", to).format(days=self._engine.settings.retention_days), buttons)
