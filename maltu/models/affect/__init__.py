"""Mood, emotions and sentiment."""

from maltu.models.affect.reader import MOOD_METHODS, Affect, AffectReader, AffectState, MoodMethod

__all__ = ["MOOD_METHODS", "Affect", "AffectReader", "AffectState", "MoodMethod"]
