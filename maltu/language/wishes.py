"""A wish, in ordinary words, about how the bot should speak."""

import re
from typing import cast

from maltu.language.analysis import sentences
from maltu.language.korean.shield import blank_out
from maltu.language.signs import signs
from maltu.language.types import Analysis, Register

# A quoted sentence with a request to reword it asks nothing of the bot's own speech.
_GIVEN_SENTENCE = re.compile(r"""["”’'].{0,20}(?:바꿔|바꾸|고쳐|하면)|(?:바꿔|고쳐).{0,6}(?:["“‘']|: ?\S)""")
_LONGEST_WISH = 300  # characters; a longer message is about something else


def register_wish(analysis: Analysis) -> Register | None:
    """The register that the message asks the bot to use. Talk about other people's speech asks for nothing."""
    if analysis.language is None or len(analysis.text) > _LONGEST_WISH:
        return None
    wishes = signs("wishes", analysis.language, spaced=True)
    if not wishes.may_be_in(analysis.text):
        return None
    if _GIVEN_SENTENCE.search(analysis.text):
        return None
    for sentence in reversed(sentences(analysis)):
        if (found := wishes.find(blank_out(sentence.text))) and found[0] != "none":
            return cast(Register, found[0])
    return None
