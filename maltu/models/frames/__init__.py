"""What a message does, and which of life's situations it is about."""

from maltu.models.frames.point import takes_back
from maltu.models.frames.reader import NO_SUBJECT, OPENING, TONES, TROUBLING, Guess, guess, inputs_of

__all__ = ["NO_SUBJECT", "OPENING", "TONES", "TROUBLING", "Guess", "guess", "inputs_of", "takes_back"]
