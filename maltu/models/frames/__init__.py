"""Which of the written cards a message shows, and in what tone."""

from maltu.models.frames.reader import Guess, guess

__all__ = ["Guess", "guess"]
