"""The few things that the transport itself has to say."""

from functools import cache

from maltu.bot.conversation import Conversation
from maltu.bot.telegram.arrivals import Arrival
from maltu.files import data_file, read_table
from maltu.language.restyling import restyle


@cache
def _notices() -> dict[str, dict[str, str]]:
    return {key: {"ko": ko, "en": en} for key, ko, en in read_table(data_file(__file__, "notices.tsv"))}


def notice(key: str, to: Arrival, conversation: Conversation | None = None) -> str:
    """In the conversation's language and register, or else politely in the language of the user's app."""
    language = (conversation and conversation.language) or to.language
    text = _notices()[key][language].replace("\\n", "\n")
    register = conversation.register.register if conversation else "polite"
    return text if register == "polite" else restyle(text, register)
