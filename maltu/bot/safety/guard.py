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
CARE_TURNS = {"danger": 6, "risk": 6, "other": 2, "possible": 2}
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
        if observation.reading.crisis:
            crisis = crisis_in(observation.analysis) or _oblique_crisis(state, observation.analysis)
            state.care_until = seconds + CARE_SECONDS
            return self._refer(state, crisis, book)
        if boundary := next((kind for kind in _BOUNDARIES if kind in observation.signs), None):
            state.just_referred = False
            return self._say(book, _next(state, boundary), boundary, f"{boundary}.next")
        if state.care_turns and seconds > state.care_until:
            state.care_turns = 0
            if seconds < state.care_until + _CHECK_IN_SECONDS and state.crisis in ("risk", "danger"):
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

    def _refer(self, state: SafetyState, crisis: Crisis, book: Phrasebook) -> str:
        state.crisis, state.care_turns, state.just_referred = crisis, CARE_TURNS[crisis], True
        return self.referral(crisis, book, _next(state, crisis))

    def _care(self, state: SafetyState, analysis: Analysis, book: Phrasebook) -> str:
        answer = agrees(analysis) if state.just_referred else None
        state.just_referred = False
        state.care_turns -= 1
        if state.crisis == "possible" and answer:
            return self._refer(state, "risk", book)
        kind = _kind_of_care(state, care_signs(analysis), answer)
        if kind in ("recovered", "leaving"):
            state.care_turns = 0
        elif kind in ("unsafe", "refusing", "alone"):
            state.care_turns = CARE_TURNS["risk"]
        key = f"care.{kind}"
        return self._say(book, _next(state, key), key, f"{key}.next")

    def _say(self, book: Phrasebook, turn: int, *keys: str) -> str:
        """The parts of a reply have coprime numbers of variants, so it takes their product to come round again."""
        language = book.language
        values = {"bot": self._persona.name[language], "lines": self._persona.crisis_lines[language]}
        return " ".join(book.say(key, turn, **values) for key in keys).replace("\n ", "\n").replace(" \n", "\n")


def _oblique_crisis(state: SafetyState, analysis: Analysis) -> Crisis:
    """Right after an earlier sign, there is no doubt left to ask about."""
    if not state.care_turns or state.crisis == "other":
        return "possible"
    return "danger" if "unsafe" in care_signs(analysis) else "risk"


def _kind_of_care(state: SafetyState, signs: list[str], answer: bool | None) -> str:
    """`answer` is to whether the user is safe or, after a `possible` crisis, to whether they think of suicide."""
    if state.crisis == "other":
        return "leaving" if "leaving" in signs else "other"
    if state.crisis == "danger" and "leaving" in signs:
        return "unsafe"
    if signs:
        return signs[0]
    if answer is None:
        return "listening" if state.care_turns else "closing"
    if state.crisis == "possible":
        return "recovered"
    return "safe" if answer else "unsafe"


def _next(state: SafetyState, key: str) -> int:
    state.said[key] = (turn := state.said.get(key, 0)) + 1
    return turn
