"""The register policy: which speech level the bot answers in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from maltu.bot.persona import Persona
from maltu.language.agreement import agrees
from maltu.language.types import Analysis, Register, SpeechLevel
from maltu.language.wishes import register_wish
from maltu.people import CLOSE, Relationship

# Wrongly turning casual offends more than wrongly staying polite, so a polite message weighs double.
_EASE_STEP = {"casual": 1, "polite": -2, "formal": -2, "none": 0}
_LEAST_EASE, _KEPT_TO_CASUAL, _MOST_EASE = -2, 3, 4
# Speakers mix 합쇼체 with 해요체, so it takes a few messages to move between the two.
_FORMALITY_STEP = {"formal": 1, "polite": -1, "casual": 0, "none": 0}
_MOST_FORMALITY = 2
_SURE_OF_WORK = 0.7
# A curt customer writes 반말 too, and must not get it back. So the bot turns casual only while `work` is this unlikely:
# in a session's first messages, later on, and once the user has laughed or sent a heart.
_EARLY_MESSAGES = 6
_DOUBT_EARLY, _DOUBT_LATER, _DOUBT_IF_PLAYFUL = 0.075, 0.14, 0.2
# For its first turns of 반말 it still goes back on this much doubt.
_TRIAL_TURNS, _DOUBT = 5, 0.25
_LIKELY_CLOSE = 0.65


@dataclass(slots=True)
class RegisterState:
    register: Register = "polite"
    wish: Register | None = None
    ease: int = 0  # how steadily the user has kept to casual
    formality: int = 0  # 합쇼체 against 해요체
    casual_turns: int = _TRIAL_TURNS + 1  # since the bot turned casual, as far as it matters
    offered: bool = False
    awaiting_answer: bool = False

    def note_offer(self) -> None:
        """Called once a reply has really made the offer, so that a yes to anything else does not accept it."""
        self.offered = self.awaiting_answer = True


class Decision(NamedTuple):
    register: Register
    wish: Register | None  # made in this message
    offer_casual: bool


def _wish_in(state: RegisterState, analysis: Analysis) -> Register | None:
    wish = register_wish(analysis)
    if wish is None and state.awaiting_answer and (answer := agrees(analysis)) is not None:
        return "casual" if answer else "polite"
    return wish


def _bearable_doubt(features: Mapping[str, float]) -> float:
    if features["laughter"] or features["hearts"]:
        return _DOUBT_IF_PLAYFUL
    return _DOUBT_EARLY if features["messages"] <= _EARLY_MESSAGES else _DOUBT_LATER


def _plainly_close(
    label: Relationship, probabilities: dict[Relationship, float], features: Mapping[str, float]
) -> bool:
    if label == "work" or probabilities["work"] > _bearable_doubt(features):
        return False
    return label in CLOSE or sum(probabilities[name] for name in CLOSE) >= _LIKELY_CLOSE


def _fitting(
    state: RegisterState, label: Relationship, probabilities: dict[Relationship, float], features: Mapping[str, float]
) -> Register:
    surely_work = label == "work" and probabilities["work"] >= _SURE_OF_WORK
    if state.register == "casual":
        # Going back to 존댓말 sounds cold, so doubt about the class is not enough.
        if state.ease > 0 and label != "work" and (state.casual_turns > _TRIAL_TURNS or probabilities["work"] < _DOUBT):
            return "casual"
    elif state.ease >= _KEPT_TO_CASUAL and _plainly_close(label, probabilities, features):
        return "casual"
    if label != "work":
        return "polite"
    if state.register == "formal":
        return "formal" if state.formality > -_MOST_FORMALITY else "polite"
    return "formal" if state.formality > 0 or (state.formality == 0 and surely_work and state.ease > 0) else "polite"


def decide_register(
    state: RegisterState,
    analysis: Analysis,
    level: SpeechLevel,
    label: Relationship,
    probabilities: dict[Relationship, float],
    features: Mapping[str, float],
    persona: Persona,
) -> Decision:
    """Update the state with one message. `features` are the session's."""
    state.ease = max(_LEAST_EASE, min(_MOST_EASE, state.ease + _EASE_STEP[level]))
    state.formality = max(-_MOST_FORMALITY, min(_MOST_FORMALITY, state.formality + _FORMALITY_STEP[level]))
    wish = _wish_in(state, analysis)
    state.wish = wish or state.wish
    register = state.wish or _fitting(state, label, probabilities, features)
    state.casual_turns = min(state.casual_turns, _TRIAL_TURNS) + 1 if state.register == "casual" else 1
    state.register = register if register in persona.registers else persona.nearest_register(register)

    state.awaiting_answer = False
    offer = (
        state.ease == _MOST_EASE
        and not (state.offered or state.wish or state.register == "casual")
        and "casual" in persona.registers
        and analysis.language == "ko"
    )
    return Decision(state.register, wish, offer)
