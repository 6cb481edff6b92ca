"""Reads each message's act, the act to expect next, and the user's state."""

from dataclasses import dataclass, field
from functools import cache

from maltu.features.grams import Grams
from maltu.files import data_file
from maltu.language.types import Analysis
from maltu.models.archive import Archive
from maltu.models.intent.acts import ACTS, Recogniser
from maltu.models.intent.limits import Limits
from maltu.models.intent.mental_state import Course, Style, assess
from maltu.models.intent.prediction import SYSTEM_ACTS, Encoding, Predictor, SystemAct, UserRegister
from maltu.models.reading import Intent

WEIGHTS = data_file(__file__, "intent.zip")
ENCODING = Encoding(ACTS, SYSTEM_ACTS)

_COMPLAINT = ACTS.index("complaint")
_PLAUSIBLE = 0.2


@dataclass(slots=True)
class IntentState:
    register: UserRegister = field(default_factory=UserRegister)
    style: Style = field(default_factory=Style)
    course: Course = field(default_factory=Course)
    system_act: SystemAct = "unknown"  # of the reply to the last message

    def note_reply(self, text: str) -> None:
        self.system_act = "question" if text.endswith("?") else "statement"


@cache
def _models() -> tuple[Recogniser, Predictor]:
    arrays = Archive.load(WEIGHTS).arrays
    return Recogniser.from_arrays(ACTS, arrays), Predictor.from_arrays(ENCODING, arrays)


class IntentReader:
    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self.recogniser, self.predictor = _models()

    def read(self, state: IntentState, analysis: Analysis, grams: Grams, *, new_session: bool = False) -> Intent:
        if new_session:
            state.register.open_session()
            state.course, state.system_act = Course(), "unknown"
        system_act, state.system_act = state.system_act, "unknown"
        if not analysis.text:  # a photo or a forward
            return Intent("statement", self.predictor.next_act(state.register, "unknown"))

        probabilities = self.recogniser.probabilities(analysis, grams)
        highest = max(probabilities)
        act, confident = ACTS[probabilities.index(highest)], highest >= self.limits.confidence
        if not confident:
            expected = self.predictor.next_act(state.register, system_act)
            act = expected if probabilities[ACTS.index(expected)] >= _PLAUSIBLE else act
        state.register.add(act, confident=confident)
        mental_state = assess(
            state.course,
            state.style,
            analysis.text,
            act if confident else "",
            probabilities[_COMPLAINT],
            asked=system_act == "question",
            limits=self.limits,
        )
        return Intent(act, self.predictor.next_act(state.register, "unknown"), mental_state)
