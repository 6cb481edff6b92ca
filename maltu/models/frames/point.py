"""The part of a message that calls for the answer."""

import re

from maltu.language.analysis import part, sentences
from maltu.language.types import Analysis, once_per_analysis

_LONGEST = 400  # characters; a long message is answered by its end
_TAKEN_BACK = re.compile(
    r".{0,40}?(?:(?<![지기] )(?<![지기])말고|(?<!뿐만 )(?<!뿐 )아니라|아니고)요?,? (?=\w)"
    r"|(?i:(?:(?:no|nah|oh|sorry|wait),? )*(?:i meant? "
    r"|(?:not(?! much| really| bad| sure| great| yet| good| too| at all| gonna)|i do ?n['’]?o?t (?:want|need|mean))"
    r" [^,.]{1,30}(?:[,.] | but )(?:i meant? )?)(?=\w))"
)
# In a messenger, laughter, tears and "anyway" end a sentence as well as a full stop does.
_TURN = re.compile(
    r"(?:[ㅋㅎㅠㅜㅡ;]{2}|\.\.|~|\b(?:lol|haha|lmao),?) +(?=\w)| (?=근데 |그런데 |그나저나 |anyway|btw )"
)
_FEWEST_CHARACTERS = {"ko": 5, "en": 10}  # of a last part that is more than an afterthought


def takes_back(analysis: Analysis) -> bool:
    """As 영화 말고 노래 does."""
    return _start_of_meaning(analysis) > 0 and len(analysis.text) <= _LONGEST


@once_per_analysis
def _start_of_meaning(analysis: Analysis) -> int:
    if len(analysis.text) > _LONGEST:
        return len(analysis.text) - _LONGEST
    return match.end() if (match := _TAKEN_BACK.match(analysis.text)) else 0


def meant(analysis: Analysis) -> Analysis:
    """The message without what it takes back."""
    start = _start_of_meaning(analysis)
    return part(analysis, start, len(analysis.text)) if start else analysis


def point_of(analysis: Analysis) -> Analysis:
    """The last question, or else the last sentence that says something."""
    parts, least = sentences(analysis), _FEWEST_CHARACTERS[analysis.language or "ko"]
    point = parts[-1] if parts else analysis
    if len(parts) > 1:
        point = max(reversed(parts), key=lambda each: (len(each.text) >= least, "?" in each.text))
    starts = [turn.end() for turn in _TURN.finditer(point.text, 0, max(len(point.text) - least + 1, 0))]
    return part(point, starts[-1], len(point.text)) if starts else point
