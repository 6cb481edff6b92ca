"""A wish, in ordinary words, about how the bot should speak."""

from functools import cache
from typing import cast

from maltu.files import data_file
from maltu.language.analysis import sentences
from maltu.language.korean.shield import blank_out
from maltu.language.signs import Signs
from maltu.language.types import Analysis, Language, Register

_LONGEST_WISH = 300  # characters; a longer message is about something else


@cache
def _signs(language: Language) -> Signs:
    return Signs(data_file(__file__, f"wishes_{language}.tsv"), language, spaced=True)


def register_wish(analysis: Analysis) -> Register | None:
    """The register that the message asks the bot to use. Talk about other people's speech asks for nothing."""
    if analysis.language is None or len(analysis.text) > _LONGEST_WISH:
        return None
    signs = _signs(analysis.language)
    if not signs.may_be_in(analysis.text):
        return None
    for sentence in reversed(sentences(analysis)):
        if (found := signs.find(blank_out(sentence.text))) and found[0] != "none":
            return cast(Register, found[0])
    return None
