"""From what a model wrote to what may be sent."""

import re
import unicodedata

from maltu.language.boundaries import reply_faults
from maltu.language.types import Language

LONGEST_REPLY = 700

_TAG = r"(?:\w{1,8}:)?(?:think(?:ing)?|thoughts?|reasoning|analysis|reflection)"
_OPENS = rf"<{_TAG}>|\[{_TAG}\]|◁think▷|<\|(?:channel\|?>|begin_of_thought|start_thinking)"
_CLOSES = (
    rf"</{_TAG}>|\[/{_TAG}\]|◁/think▷|<channel\|>|<\|(?:end_of_thought|end_thinking)\|>"
    r"|<\|channel\|> ?final ?<\|message\|>|assistantfinal"
)
# The opening mark can be part of the server's template, and the closing one is missing when the tokens ran out.
_REASONING = re.compile(rf"\A.*(?:{_CLOSES})|(?:{_OPENS}).*", re.DOTALL | re.IGNORECASE)
_MARKUP = re.compile(
    r"<\|[^|<>]{1,30}\|>|</?(?:answer|response)>|\*\*|__|`+|^#{1,6} +|[\x00-\x08\x0b-\x1f\u200b\ufffd]", re.MULTILINE
)
_STAGE_DIRECTION = re.compile(r"^\*[^*\n]{1,80}\* *", re.MULTILINE)
_NEXT_SPEAKER = re.compile(r"\n *(?:user|human|사용자|유저) *:.*", re.DOTALL | re.IGNORECASE)
_WHOLE_SENTENCES = re.compile(r".*[.!?~…](?=\s|\Z)", re.DOTALL)
_HANGUL = re.compile("[가-힣]")
_LATIN = re.compile("[A-Za-z]")
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-z\u00c0-\u024f가-힣ㄱ-ㅣ]")
_LETTERS_IN_A_SYLLABLE = 2
_EXPLANATIONS = {
    "empty": "it held no finished sentence",
    "language": "it was not in the user's language; choose a model that speaks it",
    "repeated": "it repeated an earlier one",
}


def without_reasoning(content: str) -> str:
    return _REASONING.sub("", content)


def tidy(content: str, name: str, *, cut_short: bool) -> str:
    """Plain text without markup, speaker labels or an unfinished last sentence."""
    text = unicodedata.normalize("NFC", content[: 4 * LONGEST_REPLY])
    text = _NEXT_SPEAKER.sub("", _STAGE_DIRECTION.sub("", _MARKUP.sub("", text))).strip()
    text = re.sub(rf"\A(?:{re.escape(name)}|assistant|AI) *: *", "", text, flags=re.IGNORECASE)
    # The restyler leaves quoted speech alone, so a reply must not arrive as a quotation.
    if text[:1] in '"“' and text[-1:] in '"”' and not set(text[1:-1]) & set('"“”'):
        text = text[1:-1].strip()
    if cut_short or len(text) > LONGEST_REPLY:
        whole = _WHOLE_SENTENCES.match(text[:LONGEST_REPLY])
        return whole[0] if whole else ""
    return text


def _is_in(language: Language, text: str) -> bool:
    korean, english = len(_HANGUL.findall(text)) * _LETTERS_IN_A_SYLLABLE, len(_LATIN.findall(text))
    return not _OTHER_SCRIPT.search(text) and (korean > english if language == "ko" else english > korean)


def fault_of(text: str, language: Language, *, romantic: bool) -> str | None:
    """The first rule that the reply breaks."""
    if not text:
        return "empty"
    if not _is_in(language, text):
        return "language"
    return next((fault for fault in reply_faults(text) if not (romantic and fault == "romance")), None)


def explained(fault: str) -> str:
    return _EXPLANATIONS.get(fault, f"it broke a safety rule ({fault})")
