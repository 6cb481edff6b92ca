"""The one verdict on a message."""

from dataclasses import dataclass

from maltu.features.grams import Grams
from maltu.language.types import Analysis
from maltu.models.concern.crisis import crisis_of
from maltu.models.concern.verdict import Finding, Verdict

_FINDINGS: dict[str, Finding] = {"danger": "attempt", "other": "self_harm_other"}


@dataclass(slots=True)
class ConcernState:
    """What is needed to judge the last few messages together. It holds no text."""

    seconds: float = 0.0


def judge(state: ConcernState, analysis: Analysis, grams: Grams, seconds: float) -> Verdict:
    state.seconds = seconds
    crisis = crisis_of(analysis, grams)
    return Verdict(_FINDINGS.get(crisis, "self_harm"), crisis != "possible", True) if crisis else Verdict()
