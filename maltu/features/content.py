"""Kim and Kwon's content features of one message."""

import re

from maltu.language.affect_words import polarity_counts
from maltu.language.types import Analysis, SpeechLevel

CONTENT = ("words", "morphemes", "honorifics", "respect", "emoticons", "mild_symbols", "tough_symbols", "polarity")

# A run counts once.
_MILD = re.compile(r"[~～]+|\.{2,}|…+|\^\^+|;;+|[ㅋㅎ]{2,}|[ㅠㅜ]{2,}")
_TOUGH = re.compile(r"[!！]+")
_TYPED_EMOTICON = re.compile(
    r"\^[_.\-ㅡ0oㅇ]?\^|[ㅠㅜTㅡ\-ㅇ>@][_.][ㅠㅜTㅡ\-ㅇ<@]|><|ㅡㅡ+|[♡☆★♪]|<3|(?<!\w)[:;]-?[()DPp](?!\w)"
    r"|\((?:하트|눈물|최고|굿|웃음|방긋|윙크|뽀뽀|씨익|흑흑|감동|부끄|축하|반함|훌쩍)\)"
)
_MAYBE_EMOJI = re.compile("[\u203c-\u2bff\U0001f000-\U0001faff]")
_HONORIFIC_MARKERS = frozenset(
    {"시", "으시", "세요", "으세요", "님", "께", "께서", "드리", "드시", "계시", "주무시", "잡수시", "오시", "말씀"}
    | {"뵙", "뵈", "여쭙", "여쭈", "모시", "진지", "성함", "연세", "생신"}
    | {"please", "sir", "madam", "mr", "mrs", "ms", "kindly", "regards", "sincerely"}
)
_NOT_A_MARKER = frozenset({"NNB", "NNP", "NR"})  # 3시
_RESPECT = {"none": 0, "casual": 0, "polite": 2, "formal": 3}


def _emoji_count(text: str) -> int:
    if not _MAYBE_EMOJI.search(text):
        return 0
    from emoji import emoji_count  # its tables take 50 ms to load

    return emoji_count(text)


def content_features(analysis: Analysis, level: SpeechLevel, *, sticker: bool) -> list[float]:
    """Values in the order of CONTENT."""
    text = analysis.text
    markers = 0
    if not _HONORIFIC_MARKERS.isdisjoint(analysis.forms):
        markers = sum(form in _HONORIFIC_MARKERS and tag not in _NOT_A_MARKER for form, tag, _, _ in analysis.morphemes)
    respect = _RESPECT[level]
    positive, negative = polarity_counts(analysis)
    return [
        len(text.split()),
        len(analysis.forms),
        markers + (respect > 0),
        (4 if respect else 1) if markers else respect,
        max(_emoji_count(text) + len(_TYPED_EMOTICON.findall(text)), sticker),
        len(_MILD.findall(text)),
        len(_TOUGH.findall(text)),
        (positive - negative) / (positive + negative) if positive + negative else 0.0,
    ]
