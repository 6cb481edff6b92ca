"""One simulated user. It sees only what a person would: the text of a reply and its buttons.

Every number here is an assumption about people, and applies alike whether or not the bot adapts.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from maltu.bot.messages import Reply, Turn
from maltu.language.restyling import restyle
from maltu.models.reading import MentalState
from maltu.study.simulation.scenarios import SMALL_TALK, Scenario, Step, phrases

Purpose = Literal["goal", "grounding", "other"]
Outcome = Literal["success", "gave up", "too many turns"]

MOST_TURNS = 20

_EMOTION_TAKEN, _EMOTION_KEPT = 0.5, 0.7  # the paper's
_NOVICES = 0.5
_ROUNDABOUT = {True: 0.7, False: 0.3}  # by whether the user is a novice
_TYPOS = 0.15
_CORRECTS = 0.5
_PATIENCE = (3, 6)  # setbacks that a user puts up with
_SMALL_TALK_TURNS, _FRESH_TURNS = 6, 2

_restyled = cache(restyle)


class Exchange(NamedTuple):
    text: str
    purpose: Purpose
    felt: MentalState
    turn: Turn


@dataclass(slots=True)
class Dialogue:
    exchanges: list[Exchange] = field(default_factory=list)
    outcome: Outcome = "success"
    failed_steps: int = 0  # that went wrong at first
    corrected_steps: int = 0  # and right in the end


class _HungUpError(Exception):
    pass


class User:
    def __init__(self, scenario: Scenario, chance: random.Random, send: Callable[[str], Turn]) -> None:
        self._scenario, self._chance, self._send = scenario, chance, send
        self._phrases = phrases(scenario.language)
        self._novice = chance.random() < _NOVICES
        self._polite = scenario.language == "ko" and chance.choice((True, False))
        self._patience = chance.randint(*_PATIENCE)
        self._emotional = False
        self._guided = False
        self._dialogue = Dialogue()

    def talk(self) -> Dialogue:
        try:
            self._say(self._line("greeting"), "other")
            for objective in self._scenario.objectives:
                if objective == SMALL_TALK:
                    self._chat()
                for step in self._phrases.objectives.get(objective, ()):
                    self._pursue(step)
        except _HungUpError:
            return self._dialogue
        self._type(self._line("farewell"), "other", "neutral")
        return self._dialogue

    def _pursue(self, step: Step) -> None:
        failures = 0
        while not step.answer.search(self._say(self._wording(step), "grounding" if failures else "goal").text):
            failures += 1
            self._dialogue.failed_steps += failures == 1
            self._lose_patience()
            proposed: MentalState = "angry" if failures > 1 else "doubtful" if self._novice else "neutral"
            if not self._show(proposed) and self._chance.random() < _CORRECTS:
                self._say(self._line("correction"), "grounding")
        self._dialogue.corrected_steps += failures > 0

    def _chat(self) -> None:
        stale = 0
        for text in self._chance.sample(self._phrases.lines["chat"], _SMALL_TALK_TURNS):
            stale = 0 if "?" in self._say(text, "goal").text else stale + 1
            if self._show("bored" if stale >= _FRESH_TURNS else "neutral"):
                stale = 0

    def _show(self, proposed: MentalState) -> bool:
        """Perhaps voice the emotion. A reply that does not meet it is a setback, and an apology makes up for one."""
        likelihood = _EMOTION_KEPT if self._emotional else _EMOTION_TAKEN
        self._emotional = proposed != "neutral" and self._chance.random() < likelihood
        if self._emotional:
            reply = self._say(self._line(proposed), "other" if proposed == "bored" else "grounding", proposed)
            apologised = bool(self._phrases.apology.search(reply.text))
            if not {"angry": apologised, "doubtful": apologised or self._guided, "bored": "?" in reply.text}[proposed]:
                self._lose_patience()
            elif proposed == "angry":
                self._patience += 1
        return self._emotional

    def _wording(self, step: Step) -> str:
        roundabout = self._chance.random() < _ROUNDABOUT[self._novice and not self._guided]
        return self._chance.choice(step.roundabout) if roundabout else step.plain

    def _line(self, kind: str) -> str:
        return self._chance.choice(self._phrases.lines[kind])

    def _say(self, text: str, purpose: Purpose, felt: MentalState = "neutral") -> Reply:
        if len(self._dialogue.exchanges) >= MOST_TURNS:
            self._dialogue.outcome = "too many turns"
            raise _HungUpError
        return self._type(text, purpose, felt)

    def _type(self, text: str, purpose: Purpose, felt: MentalState) -> Reply:
        text = _restyled(text, "polite") if self._polite else text
        if self._chance.random() < _TYPOS:  # stands in for the paper's recognition errors
            slip = self._chance.randrange(len(text) - 1)
            text = text[:slip] + text[slip + 1] + text[slip] + text[slip + 2 :]
        turn = self._send(text)
        self._dialogue.exchanges.append(Exchange(text, purpose, felt, turn))
        self._guided |= bool(turn.reply.buttons) or "/help" in turn.reply.text
        return turn.reply

    def _lose_patience(self) -> None:
        self._patience -= 1
        if not self._patience:
            self._dialogue.outcome = "gave up"
            raise _HungUpError
