"""A reply in the making, put together from whole written lines."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

from maltu.bot.conversation import Conversation
from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.bot.replies.cards import Card, Line, checksum
from maltu.bot.replies.script import load_script
from maltu.bot.replies.state import keep
from maltu.bot.replies.understanding import understand
from maltu.bot.replies.voices import voice_of
from maltu.bot.replies.wording import fill, in_register

REMEMBERED_LINES = 200
MOST_QUESTIONS_IN_A_ROW = 2

_FULL_LENGTH = {"ko": 75, "en": 170}  # characters, past which nothing optional is added

Source = Card | str | None  # a card or its name
Keys = str | tuple[str, ...]


class Draft:
    def __init__(
        self, persona: Persona, conversation: Conversation, observation: Observation, *, romantic: bool
    ) -> None:
        state = conversation.talk
        self.persona, self.state, self.observation, self.romantic = persona, state, observation, romantic
        self.thread, self.memory = state.thread, state.memory
        self.script = load_script(observation.language)
        self.register = observation.reading.register
        self.today = observation.time.date()
        self.written_on = (observation.sent or observation.time).date()  # what 내일 counts from
        self.voice = voice_of(observation.reading.label)
        self.frame = understand(observation, self.script, state)
        self.told: list[str] = []  # the kinds of fact that this message added to the memory
        self.parts: list[str] = []
        self.tone = "plain"
        self.question: tuple[str, int] | None = None  # the card and the line that this reply asks
        self.spoken = self.frame.card.name  # the card that a "why?" or an "again" would be about
        self.may_ask = not (self.thread.no_questions or observation.offer_casual)
        self.slots = {"bot": persona.name[observation.language], "who": self.script.called(self.thread.who)}
        holding = {observation.reading.label: True, "romantic": romantic, "given": conversation.corrected_label}
        self.conditions = {condition for condition, holds in holding.items() if holds}
        self._seed = checksum(f"{state.turns}{observation.analysis.text}{observation.time}")

    @property
    def text(self) -> str:
        return " ".join(self.parts)

    @property
    def has_room(self) -> bool:
        return sum(map(len, self.parts)) < _FULL_LENGTH[self.script.language]

    @cached_property
    def random(self) -> Random:
        """The same state, message and time always give the same reply."""
        return Random(self._seed)

    def say(self, source: Source, keys: Keys = "say", *when: str, again: bool = False, **slots: str) -> bool:
        """Add the best line not said lately, from the first row that has one; with `again`, any rather than none."""
        card = self.script.cards[source] if isinstance(source, str) else source
        if card is None:
            return False
        rows = [card.lines(key) for key in ((keys,) if isinstance(keys, str) else keys)]
        for stale in (False, True)[: 1 + again]:
            for lines in rows:
                if self.add(self.choose(lines, *when, again=stale, in_order=False, **slots), card, **slots):
                    return True
        return False

    def remark(self, source: Source, keys: Keys = "say", **slots: str) -> bool:
        """Say something further, if the reply is still short."""
        return self.has_room and self.say(source, keys, again=False, **slots)

    def ask(self, *sources: Source, when: str = "", surely: bool = False, **slots: str) -> bool:
        """Perhaps end with a question, from the first card that has one left."""
        if self.question or not self.may_ask:
            return False
        welcome = self.state.questions_in_a_row < MOST_QUESTIONS_IN_A_ROW and self.has_room
        if not (surely or (welcome and self._seed // 7 % 100 < self.voice.question_rate)):
            return False
        return any(self.say(source, "ask", when, again=False, **slots) for source in sources)

    def choose(
        self, lines: Sequence[Line], *when: str, again: bool = False, in_order: bool = False, **slots: str
    ) -> Line | None:
        """Of the lines that can be said, those with the most conditions and slots are best."""
        holding, known, said = self.conditions.union(when), self.slots | slots, self.state.said
        usable = [line for line in lines if line.conditions <= holding and all(map(known.get, line.slots))]
        fresh = [line for line in usable if line.code not in said and not self._is_answered(line)]
        if not fresh:
            stale = [line for line in usable if line.code in said]
            return min(stale, key=lambda line: said.index(line.code), default=None) if again else None
        ranks = [(len(line.conditions.intersection(when)), len(line.conditions), bool(line.slots)) for line in fresh]
        highest = max(ranks)
        best = [line for line, rank in zip(fresh, ranks, strict=True) if rank == highest]
        return best[0 if in_order else self._seed % len(best)]

    def _is_answered(self, line: Line) -> bool:
        """Whether it asks what the message has just told."""
        return any(len(answer.words) > 1 and answer.word_in(self.frame.text) for answer in line.answers)

    def add(self, line: Line | None, card: Card | None = None, **slots: str) -> bool:
        if line is None:
            return False
        keep(self.state.said, line.code, REMEMBERED_LINES)
        text = fill(in_register(line.text, self.register, self.script.language), (self.slots | slots).get)
        self.parts.append(text[0].upper() + text[1:] if line.text[0] == "{" else text)
        if card and (line.answers or text.endswith("?")):
            self.question = card.name, line.code
        return True

    def addressed(self, name: str) -> str:
        """The user's name as this relationship says it."""
        titled = self.script.language == "ko" and self.register != "casual"
        return f"{name} {self.voice.title}" if titled else name
