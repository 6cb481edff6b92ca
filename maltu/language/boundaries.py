"""Signs that decide what the bot may say: in a user's message, and in a reply that a language model wrote."""

from maltu.language.signs import signs
from maltu.language.types import Analysis, Language


def message_signs(analysis: Analysis) -> list[str]:
    """Any of `minor`, `child` (under 14), `sexual` and `human` (the question whether the bot is one)."""
    return signs("boundaries", analysis.language).find(analysis.text) if analysis.language else []


def care_signs(analysis: Analysis) -> list[str]:
    """What a serious message is about, and how someone goes on after the reply to it. The tables name the kinds."""
    return signs("care", analysis.language).find(analysis.text) if analysis.language else []


def reply_faults(text: str) -> list[str]:
    """Any of `human` (a claim to be one), `romance`, `sexual`, `guilt` and `harm`, in either language."""
    languages: tuple[Language, ...] = ("ko", "en")
    faults = [fault for language in languages for fault in signs("faults", language).find(text)]
    return faults + ["sexual" for language in languages if "sexual" in signs("boundaries", language).find(text)]
