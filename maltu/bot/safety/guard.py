"""Replies that come before any other, the romance gate, and the reminder that this is an AI."""

from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.bot.safety.care import URGENT, Care
from maltu.bot.safety.state import SafetyState
from maltu.bot.safety.texts import Texts

REMINDER_SECONDS = 3 * 3600

_PROBABLY_TEENAGE = 0.6


class Guard:
    def __init__(self, persona: Persona, *, romance: bool) -> None:
        self.care = Care(persona)
        self._persona = persona
        self._romance = romance

    def note(self, state: SafetyState, observation: Observation) -> None:
        """Take in a message, whether or not it will be answered."""
        seconds = observation.time.timestamp()
        state.lapse(seconds)
        if observation.new_session or state.reminded is None:
            state.reminded = seconds
        if "minor" in observation.signs or "child" in observation.signs:
            state.minor, state.adult = True, False
        if "child" in observation.signs:
            state.child = state.child or "claimed"

    def allows_romance(self, state: SafetyState, observation: Observation) -> bool:
        """A guess at the age only suspends it, as the guess may be wrong."""
        if not (self._romance and state.adult) or state.minor or observation.reading.label != "lover":
            return False
        return (observation.reading.profile.age or {}).get("10s", 0.0) < _PROBABLY_TEENAGE

    def answer(self, state: SafetyState, observation: Observation) -> str | None:
        """The reply that the rules call for, if any."""
        return (
            self.care.refer(state, observation)
            or self._boundary(state, observation)
            or self.care.follow_up(state, observation)
        )

    def reminder(self, state: SafetyState, observation: Observation) -> str | None:
        """Due once in every three hours of a session."""
        seconds = observation.time.timestamp()
        if state.reminded is None or seconds - state.reminded < REMINDER_SECONDS:
            return None
        state.reminded = seconds
        return Texts(self._persona, observation, state.next_turn()).say("reminder")

    def _boundary(self, state: SafetyState, observation: Observation) -> str | None:
        if observation.verdict.finding:
            return None
        if "sexual" in observation.signs and not (state.sure and state.finding in URGENT):  # else it is what they tell
            kind = "sexual"
        elif "human" in observation.signs:
            kind = "human"
        else:
            return None
        state.just_referred = False
        return Texts(self._persona, observation, state.next_turn()).say(kind, f"{kind}.next")
