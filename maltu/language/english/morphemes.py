"""English words in the shape of Kiwi's morphemes: lower case, with clitics split off."""

import re

from maltu.language.types import Morpheme

_TOKEN = re.compile(
    r"(?P<W_URL>(?:https?://|www\.)\S+)"
    r"|(?P<SL>[^\W\d_]+?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|m|d|re|ve|ll)\b|[^\W\d_]+)"
    r"|(?P<SN>\d+)"
    r"|(?P<SF>[.!?]+)"
    r"|(?P<SP>[,;:])"
    r"|(?P<SW>\S)",
    re.IGNORECASE,
)


def split(text: str) -> list[Morpheme]:
    return [
        Morpheme(match[0].lower().replace("’", "'"), match.lastgroup or "SW", *match.span())
        for match in _TOKEN.finditer(text)
    ]
