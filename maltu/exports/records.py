"""From the columns that every KakaoTalk layout yields to messages."""

import re
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import compress, count
from typing import cast

from maltu.exports.chats import Kind, Message
from maltu.exports.stamps import SPACE
from maltu.files import data_file, read_table

_CHUNK = 1 << 17  # characters at a time: the pieces stay in the processor's cache, and memory stays low


def _patterns(table: str) -> list[tuple[str, str]]:
    return [(kind, pattern.replace(" ", SPACE)) for kind, pattern in read_table(data_file(__file__, table))]


def _notices(kind: str) -> str:
    return "|".join(pattern for found, pattern in _patterns("notices.tsv") if found == kind)


NAMED_NOTICE, BARE_NOTICE = _notices("named"), _notices("bare")

_PLACEHOLDERS = _patterns("placeholders.tsv")
# The group that matches gives the kind; the last one is an old sticker with words after it.
_PLACEHOLDER = re.compile(
    "|".join(f"({pattern})" for _, pattern in _PLACEHOLDERS) + r"|\((?:이모티콘|[Ee]moticon)(?:_[^)]*)?\)\s*((?s:.+))"
)
# Most messages are ruled out by their first two characters, which is several times faster than the pattern above.
_MAY_BE_A_PLACEHOLDER = re.compile(r"[!-~]|사진|동영|이모|파일|음성|보이|페이|삭제|샵검|톡게|연락|선물|지도|송금|정산")


def chunks(text: str, first: int, ending: str, record: re.Pattern[str]) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Runs of whole records from `first` on, each with the `ending` before it, and the record that follows the run."""
    start = first
    while start < len(text):
        following = record.search(text, start + _CHUNK)
        end = following.start() if following else len(text)
        yield text[start:end] if start > first else ending + text[start:end], following
        start = end


def with_line_breaks(bodies: list[str]) -> list[int]:
    return [number for number, body in enumerate(bodies) if "\n" in body]


def messages(times: Iterable[datetime], senders: Iterable[str], bodies: Iterable[str]) -> list[Message]:
    """Line breaks in `bodies` must already be LF."""
    texts = list(map(str.strip, bodies))
    kinds: list[Kind] = ["text"] * len(texts)
    for number in compress(count(), map(_MAY_BE_A_PLACEHOLDER.match, texts)):
        if (match := _PLACEHOLDER.fullmatch(texts[number])) and match.lastindex:
            if match.lastindex > len(_PLACEHOLDERS):
                texts[number] = match[match.lastindex]
            else:
                kinds[number], texts[number] = cast(Kind, _PLACEHOLDERS[match.lastindex - 1][0]), ""
    return list(map(Message, times, map(sys.intern, senders), kinds, texts))
