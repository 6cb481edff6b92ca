"""Which of the written cards a message shows, and in what tone."""

from maltu.models.frames.reader import TONES, TROUBLING, Guess, guess

__all__ = ["TONES", "TROUBLING", "Guess", "guess"]
