"""The thresholds that Callejas, Griol and López-Cózar (2011) name but give no values for."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    confidence: float = 0.6  # below it an act is unconfident, and shows no state
    anger: float = 0.65  # the evidence that the first stage asks for
    least_depth: int = 3  # before it, depth and width say nothing
    long_dialogue: int = 12  # in depth
    many_errors: int = 2  # corrections and repetitions
    listless_turns: int = 3  # in a row
    calm_turns: int = 4  # without trouble, after which depth and width start again
