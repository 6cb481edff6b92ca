"""The speech level of one message."""

from maltu.language.english import formality as english
from maltu.language.korean import levels as korean
from maltu.language.types import Analysis, SpeechLevel


def speech_level(analysis: Analysis) -> SpeechLevel:
    """How the message treats its reader, or `none` without evidence. Quoted speech does not count."""
    if analysis.language == "ko":
        return korean.level(analysis)
    return english.level(analysis) if analysis.language == "en" else "none"
