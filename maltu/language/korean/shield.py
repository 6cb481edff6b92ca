"""Keeping links, code, quoted speech and markup away from the analyser and from edits."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from maltu.language.korean.hangul import last_sound
from maltu.language.types import Edit

_PAIRS = zip("“‘「『《〈«", "”’」』》〉»", strict=True)
# Every repetition is bounded or stops at the next opener, so an unclosed mark cannot cost quadratic time.
_VERBATIM = "|".join(
    (
        r"```(?:[^`]|`(?!``))*+(?:```|\Z)",
        r"`[^`\n]+`",
        r"<(?P<element>code|pre|blockquote)\b[^<>]*>(?s:.){0,4096}?</(?P=element)>",
        r"(?:https?://|www\.)[^\s<>]+?(?=(?<=[A-Za-z0-9/])(?:입니다|이에요|예요|이야|야)(?![^\s.!?])|[\s<>]|\Z)",
        r"(?<![\w.+-])[A-Za-z0-9_.+-]++@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
        r"(?<![\w&])[@#](?:[A-Za-z0-9_]++(?![가-힣]*_)|\w+)",
        r"(?<![^\s(])/[A-Za-z][A-Za-z0-9_@]*",
        r"<[@#][^<>\s]+>",
        r"(?<![\w-])[\w-]{1,80}+\.(?:txt|pdf|docx?|xlsx?|pptx?|hwpx?|csv|zip|jpe?g|png|gif|mp[34])(?![A-Za-z])",
        r"\[[^\[\]\n]{1,30}\](?=[을를] | ?(?:버튼|메뉴|탭|항목))",
        r"<[가-힣][^<>\n]{0,80}>",
        r"(?m:^> [^\n]*)",
        r'(?<![0-9])"[^"\n]+"',
        r"(?<![A-Za-z0-9])'(?:[^'\n]|(?<=[A-Za-z])'(?=[a-z])){1,300}+'",
        *(f"{opener}[^{opener}{closer}]+{closer}" for opener, closer in _PAIRS),
    )
)
_MARKUP = r"</?[A-Za-z][^<>]*>|\*\*+|__+|\|\||\]\((?:https?|tg)://[^\s()]*\)|(?<=[가-힣])[*_](?=[가-힣])"
_HIDDEN = re.compile(rf"(?P<verbatim>{_VERBATIM})|(?P<markup>{_MARKUP})|(?P<jamo>[ᄀ-ᄒ][ᅡ-ᅵ][ᆨ-ᇂ]?)|[\x00\ud800-\udfff]")
_MAY_HIDE = re.compile("[`<>@#/\"'*_|“‘「『《〈«ᄀ-ᄒ\x00\ud800-\udfff]|\\.[A-Za-z]|www\\.|\\[")
_ONLY_MARKUP = re.compile(r"(?:</?[A-Za-z][^<>]*>|[*_~|\[\\]|\]\([^()]*\))+")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
# Letters whose names end in a vowel, in ㄹ and in another consonant, so that the copula after one is spelled right.
_STAND_INS = {"": "X", "ㄹ": "L"}


def blank_out(text: str) -> str:
    """The text with spaces in place of everything that is not the writer's own prose."""
    if not _MAY_HIDE.search(text):
        return text
    return _HIDDEN.sub(lambda match: " " * len(match[0]), text)


def _stand_in(verbatim: str) -> str:
    return _STAND_INS.get(last_sound(unicodedata.normalize("NFC", _TAG.sub("", verbatim))), "N")


def _hidden_spans(text: str, protected: Sequence[tuple[int, int]]) -> list[Edit]:
    spans = [
        Edit(start, end, "" if _ONLY_MARKUP.fullmatch(text, start, end) else _stand_in(text[start:end]))
        for start, end in protected
        if start < end
    ]
    for match in _HIDDEN.finditer(text):
        if match["verbatim"]:
            spans.append(Edit(*match.span(), _stand_in(match[0])))
        else:
            spans.append(Edit(*match.span(), unicodedata.normalize("NFC", match["jamo"] or "")))
    merged: list[Edit] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, not span.text.isascii())):
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
        elif span.end > merged[-1].end or not merged[-1].text.isascii():  # or it cuts into a decomposed syllable
            start, end = merged[-1].start, max(span.end, merged[-1].end)
            merged[-1] = Edit(start, end, (span.text or merged[-1].text) and _stand_in(text[start:end]))
    return merged


class Shield:
    """The prose of a text, with markup taken out, a letter for each verbatim span, and Hangul composed."""

    def __init__(self, text: str, protected: Sequence[tuple[int, int]]) -> None:
        self._hidden = _hidden_spans(text, protected) if protected or _MAY_HIDE.search(text) else []
        self._starts: list[int] = []  # of the hidden spans, in the prose
        pieces, position, length = [], 0, 0
        for start, end, shown in self._hidden:
            pieces += [text[position:start], shown]
            self._starts.append(length + start - position)
            position, length = end, self._starts[-1] + len(shown)
        self.prose = "".join(pieces) + text[position:]

    def _source(self, position: int) -> tuple[int, int]:
        """The span of the text that one character of the prose stands for."""
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return position, position + 1
        start, end, shown = self._hidden[index]
        beyond = position - self._starts[index] - len(shown)
        return (start, end) if beyond < 0 else (end + beyond, end + beyond + 1)

    def restore(self, edit: Edit) -> Iterator[Edit]:
        """An edit of the prose as edits of the text. One that crosses markup is split around it."""
        if not self._hidden:
            yield edit
            return
        if edit.start == edit.end:
            position = self._source(edit.start - 1)[1] if edit.start else 0
            yield Edit(position, position, edit.text)
            return
        (start, end), replacement = self._source(edit.start), edit.text
        for next_start, next_end in map(self._source, range(edit.start + 1, edit.end)):
            if next_start != end:
                yield Edit(start, end, replacement)
                start, replacement = next_start, ""
            end = next_end
        yield Edit(start, end, replacement)
