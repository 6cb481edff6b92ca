"""The plugin's side of one user's update: consent, the `/maltu` command and the reading. It sends nothing itself."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from maltu.bot.commands import PRIVATE, parse_command
from maltu.bot.conversation import Conversation
from maltu.bot.engine import Engine
from maltu.bot.keeping import Place
from maltu.bot.messages import Button, Observation, Reply
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.safety import URGENT
from maltu.bot.safety.age import AGE_COMMAND, age_question
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.notices import notice
from maltu.bot.visitors import child_record
from maltu.errors import UnreadableError
from maltu.language.types import Language, Register
from maltu.models.reading import Reading

COMMAND = "maltu"
CONSENT_ANSWERS = f"/{COMMAND} on", f"/{COMMAND} off"
_LENT = ("why", "register", "relationship", "timezone", "export")  # the bot's own commands, as `/maltu NAME`
_LENT_NAME = re.compile(rf"(?<![\w/])/(?=(?:{'|'.join(_LENT)}|forget)(?![a-z]))")


class Seen(NamedTuple):
    observation: Observation
    reading: Reading | None = None  # for the host
    age_question: Reply | None = None
    consent_question: Reply | None = None


def withdraws(command: Arrival) -> bool:
    return parse_command(parse_command(command.text)[1])[0] in ("off", "forget")


def _under_our_command(reply: Reply) -> Reply:
    buttons = tuple(Button(button.label, f"/{COMMAND} {button.command[1:]}") for button in reply.buttons)
    return replace(reply, text=_LENT_NAME.sub(f"/{COMMAND} ", reply.text), buttons=buttons)


class Guest:
    """A record without consent is empty, and only says that its user has been asked or has opted out."""

    def __init__(self, engine: Engine, wording: Mapping[Language, str]) -> None:
        self._engine, self._wording = engine, wording

    def read(self, place: Place, arrival: Arrival, *, counts: bool) -> Seen:
        self._carry_refusal(place)
        heard = self._engine.observe(place, arrival.incoming, counts=counts)
        observation, conversation = heard.observation, heard.conversation
        assert observation, "only a command that is run has none"
        seen = Seen(observation)
        if conversation.may_be_read:
            register = self._engine.policy.register_of(conversation)
            seen = Seen(observation, replace(observation.reading, register=register))
        if (
            "child" in observation.signs
            and counts
            and conversation.safety.child != "confirmed"
            and (conversation.consented or arrival.addressed)
        ):
            book = Phrasebook(observation.language, observation.reading.register)
            return seen._replace(age_question=_under_our_command(age_question(book)))
        # Someone in trouble is asked another time.
        if conversation.consented or not (heard.is_new and arrival.addressed) or observation.verdict.finding in URGENT:
            return seen
        language = observation.analysis.language or arrival.language
        return seen._replace(consent_question=self._question(structs.replace(arrival, language=language)))

    def note_asked(self, place: Place) -> bool:
        """Leave the empty record. False if there is a record already."""
        if self._engine.find(place):
            return False
        with self._engine.conversation(place):
            return True

    def choose(self, place: Place, register: Register | None) -> None:
        self._carry_refusal(place)
        with self._engine.conversation(place) as conversation:
            conversation.register.wish = register
            conversation.register.register = register or "polite"

    def _carry_refusal(self, place: Place) -> None:
        """Someone who has not agreed in their private chat is neither read nor asked in a chat that is new."""
        if place.is_private or self._engine.find(place):
            return
        if (own := self._engine.find(place._replace(chat=place.user))) and not own.consented:
            blank = child_record() if own.safety.child == "confirmed" else Conversation()
            self._engine.store.save(place, blank, is_new=True)

    def run(self, place: Place, arrival: Arrival) -> Reply:
        text = parse_command(arrival.text)[1]
        name, command = parse_command(text)[0], replace(arrival.incoming, text=f"/{text}")
        if withdraws(arrival):
            for each in dict.fromkeys([place._replace(chat=place.user), place]):  # the private chat reaches all
                self._engine.forget(each, leaving=Conversation())
            return Reply(notice("plugin.off", arrival))
        with suppress(UnreadableError):
            self._carry_refusal(place)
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
        buttons = tuple(map(Button, (notice("plugin.yes", to), notice("plugin.no", to)), CONSENT_ANSWERS))
        key = "plugin.ask" if self._engine.policy.profile else "plugin.ask_unprofiled"
        usual = notice(key, to).format(days=self._engine.settings.retention_days)
        return Reply(self._wording.get(to.language, usual), buttons)
