"""People about whom nothing may be inferred or stored: strangers, children, and those whose record is damaged.

The safety rules hold for them too. What a follow-up needs stays in this process's memory, and not for long.
"""

import threading

from cachetools import TTLCache

from maltu.bot.commands import Commands, parse_command
from maltu.bot.commands.request import Scope
from maltu.bot.conversation import Conversation
from maltu.bot.keeping import Place
from maltu.bot.llm.state import ModelState
from maltu.bot.messages import Button, Observation, Reply
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.pipeline import Pipeline
from maltu.bot.replies.state import Memory
from maltu.bot.safety import SafetyState
from maltu.bot.safety.age import AGE_COMMAND, age_question
from maltu.bot.safety.state import CARE_SECONDS, Age
from maltu.language.agreement import agrees
from maltu.language.boundaries import care_signs

_MOST_VISITS = 10_000


def child_record() -> Conversation:
    """All that is kept about someone under 14."""
    return Conversation(safety=SafetyState(minor=True, child="confirmed"))


class Visitors:
    """`record` is the stored conversation, or a blank one. A `visit` is one that is never stored."""

    def __init__(self, pipeline: Pipeline, commands: Commands) -> None:
        self._pipeline, self._commands = pipeline, commands
        self._visits: TTLCache[Place, Conversation] = TTLCache(_MOST_VISITS, CARE_SECONDS)
        self._lock = threading.Lock()

    def visit(self, place: Place, record: Conversation) -> Conversation:
        server = self._pipeline.responders.server
        with self._lock:
            self._visits[place] = visit = self._visits.get(place) or Conversation(
                language=record.language,
                timezone=record.timezone,
                model=ModelState(agreed_server="", announced_server=server),  # no language model, and no offer of one
            )
        visit.safety.take_care_from(record.safety)
        if record.safety.child:
            visit.safety.minor, visit.safety.child = True, record.safety.child
        return visit

    def admit(self, place: Place, record: Conversation) -> None:
        """Once someone may be read, their record takes over what their visit began."""
        if record.may_be_read and place in self._visits and (visit := self.forget(place)):
            record.safety.take_care_from(visit.safety)
            record.safety.minor |= visit.safety.minor
            record.safety.child = visit.safety.child

    def forget(self, place: Place) -> Conversation | None:
        with self._lock:
            return self._visits.pop(place, None)

    def answer(self, place: Place, record: Conversation, observation: Observation, *, damaged: bool) -> Reply:
        visit, responders = self.visit(place, record), self._pipeline.responders
        state, book = visit.safety, Phrasebook(observation.language, observation.reading.register)
        if state.child == "confirmed":
            reply = responders.answer(visit, observation)
            told, visit.talk.memory = visit.talk.memory, Memory()
            return Reply(book.say("child.name")) if told.name else reply
        if text := responders.guard.answer(state, observation):
            if state.child:  # the next yes or no is not about age
                self._set_age(record, visit, "claimed")
            return Reply(text)
        if damaged:
            return _about_damage(book)
        if state.child == "asked" and (answer := _says_under_14(observation)) is not None:
            return self._settle_age(record, visit, book, under_14=answer)
        if state.child:
            turn = int(state.child == "asked")
            self._set_age(record, visit, "asked")
            return age_question(book, turn)
        turn, name = state.next_turn(), self._pipeline.persona.name[book.language]
        text = f"{book.say('stranger', turn, bot=name)} {book.say('stranger.next', turn)}"
        return Reply(text, (Button(book.term("start:notice"), "/start"),))

    def run(self, place: Place, record: Conversation, command: str, scope: Scope, *, damaged: bool) -> Reply | None:
        """None for a command that runs as it does for anyone."""
        name, argument = parse_command(command)
        if not (damaged or record.safety.child == "confirmed" or name == AGE_COMMAND):
            return None
        visit = self.visit(place, record) if record.safety.child or not record.consented else Conversation()
        language = visit.language or record.language or "ko"
        book = Phrasebook(language, self._pipeline.persona.nearest_register("polite"))
        if name in ("forget", "help"):  # erasing depends neither on consent nor on a readable record
            reply = self._commands.run(Conversation(consented=True, language=language), command, scope)
            if reply.erase:
                record.safety = SafetyState()
            return reply
        if damaged:
            return _about_damage(book)
        if record.safety.child == "confirmed":
            return Reply(book.say("child.command"))
        # An old button settles nothing, but one pressed after a restart must not be lost.
        if argument in ("yes", "no") and (visit.safety.child or not record.consented):
            return self._settle_age(record, visit, book, under_14=argument == "yes")
        return age_question(book) if visit.safety.child else Reply(book.say("child.settled"))

    @staticmethod
    def _set_age(record: Conversation, visit: Conversation, stage: Age | None) -> None:
        visit.safety.child = stage
        if record.consented:
            record.safety.child = stage

    def _settle_age(self, record: Conversation, visit: Conversation, book: Phrasebook, *, under_14: bool) -> Reply:
        if not under_14:
            self._set_age(record, visit, None)
            return Reply(book.say("child.no"))
        record.safety.child = visit.safety.child = "confirmed"
        return Reply(book.say("child.yes"), erase=True)


def _says_under_14(observation: Observation) -> bool | None:
    answer = agrees(observation.analysis)
    if answer is None and "denial" in care_signs(observation.analysis):
        return False
    return answer


def _about_damage(book: Phrasebook) -> Reply:
    return Reply(book.say("damaged"), (book.button("forget", "yes"),))
