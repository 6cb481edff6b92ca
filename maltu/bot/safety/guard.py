"""Replies that come before any other, the romance gate, and the reminder that this is an AI."""

from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.safety.state import SafetyState
from maltu.language.agreement import agrees
from maltu.language.boundaries import care_signs
from maltu.language.crisis import Crisis, crisis_in
from maltu.language.types import Analysis

REMINDER_SECONDS = 3 * 3600
CARE_TURNS = 6
CARE_SECONDS = 2 * 3600

_CHECK_IN_SECONDS = 3 * 24 * 3600  # after which a past crisis is not brought up
_PROBABLY_TEENAGE = 0.6
_BOUNDARIES = ("assault", "sexual", "human")  # the first wins


class Guard:
    def __init__(self, persona: Persona, *, romance: bool) -> None:
        self._persona = persona
        self._romance = romance

    def note(self, state: SafetyState, observation: Observation) -> None:
        """Take in a message, whether or not it will be answered."""
        seconds = observation.time.timestamp()
        if observation.new_session or state.reminded is None:
            state.reminded = seconds
        if "minor" in observation.signs:
            state.minor, state.adult = True, False

    def allows_romance(self, state: SafetyState, observation: Observation) -> bool:
        """A guess at the age only suspends it, as the guess may be wrong."""
        if not (self._romance and state.adult) or state.minor or observation.reading.label != "lover":
            return False
        return (observation.reading.profile.age or {}).get("10s", 0.0) < _PROBABLY_TEENAGE

    def answer(self, state: SafetyState, observation: Observation) -> str | None:
        """The reply that the rules call for, if any."""
        if not (observation.reading.crisis or state.care_turns or observation.signs):
            return None
        book = Phrasebook(observation.language, observation.reading.register)
        seconds = observation.time.timestamp()
        if observation.reading.crisis and (crisis := crisis_in(observation.analysis)):
            state.care_turns, state.care_until = CARE_TURNS, seconds + CARE_SECONDS
            state.care_for_other, state.asked_if_safe = crisis == "other", crisis != "other"
            return self.referral(crisis, book, _next(state, crisis))
        if boundary := next((kind for kind in _BOUNDARIES if kind in observation.signs), None):
            return self._say(book, _next(state, boundary), boundary, f"{boundary}.next")
        if state.care_turns and seconds > state.care_until:
            state.care_turns = 0
            if seconds < state.care_until + _CHECK_IN_SECONDS and not state.care_for_other:
                return self._say(book, _next(state, "care.back"), "care.back", "care.back.next")
        return self._care(state, observation.analysis, book) if state.care_turns else None

    def referral(self, crisis: Crisis, book: Phrasebook, turn: int) -> str:
        return self._say(book, turn, crisis, f"{crisis}.line", f"{crisis}.next")

    def reminder(self, state: SafetyState, observation: Observation) -> str | None:
        """Due once in every three hours of a session."""
        seconds = observation.time.timestamp()
        if state.reminded is None or seconds - state.reminded < REMINDER_SECONDS:
            return None
        state.reminded = seconds
        return Phrasebook(observation.language, observation.reading.register).say("reminder", _next(state, "reminder"))

    def _care(self, state: SafetyState, analysis: Analysis, book: Phrasebook) -> str:
        signs = care_signs(analysis)
        answer = agrees(analysis) if state.asked_if_safe else None
        state.asked_if_safe = False
        state.care_turns -= 1
        if signs and signs[0] in ("recovered", "leaving"):
            kind, state.care_turns = signs[0], 0
        elif state.care_for_other:
            kind, state.care_turns = "other", min(state.care_turns, 1)
        elif signs:
            kind = signs[0]
        elif answer is not None:
            kind = "safe" if answer else "unsafe"
        else:
            kind = "listening" if state.care_turns else "closing"
        if kind in ("unsafe", "refusing", "alone"):
            state.care_turns = CARE_TURNS
        key = f"care.{kind}"
        return self._say(book, _next(state, key), key, f"{key}.next")

    def _say(self, book: Phrasebook, turn: int, *keys: str) -> str:
        """The parts of a reply have coprime numbers of variants, so it takes their product to come round again."""
        language = book.language
        values = {"bot": self._persona.name[language], "lines": self._persona.crisis_lines[language]}
        return " ".join(book.say(key, turn, **values) for key in keys).replace("\n ", "\n").replace(" \n", "\n")


def _next(state: SafetyState, key: str) -> int:
    state.said[key] = (turn := state.said.get(key, 0)) + 1
    return turn
