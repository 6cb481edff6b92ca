"""Whether a short message says yes or no."""

import re

from maltu.language.types import Analysis

_LONGEST_ANSWER = 5  # words; a longer message that starts with 응 has moved on
_NO = re.compile(r"(?:아니(?![라면었])|아뇨|아냐|싫|안\s?[돼되]|별로|됐|ㄴㄴ|노노|그건\s?좀|(?:no|nope|nah|not)\b)")
_YES = re.compile(
    r"(?:(?:[응웅엉네넵넹예]+|어+|그래요?|그럼(?:요|\W*$)|그러자|그러세요|그러지|좋아요?|좋지|좋죠|콜|맞아요?|오케이|오키|ㅇ[ㅇㅋ]+)"
    r"(?![가-힣?])|당연|물론|편하게|(?:yes|yeah|yep|yup|sure|ok|okay|of course)\b)"
)


def agrees(analysis: Analysis) -> bool | None:
    """None when the message is neither."""
    text = analysis.text.lower()
    if len(text.split()) > _LONGEST_ANSWER:
        return None
    if _NO.match(text):
        return False
    return True if _YES.match(text) else None
