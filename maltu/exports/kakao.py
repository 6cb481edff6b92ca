"""A KakaoTalk text export: its layout is fixed once, from its first record."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from maltu.errors import MaltuError
from maltu.exports.chats import Export, Message, NotAnExportError
from maltu.exports.desktop import MAC_HEADER, WINDOWS_DAY, read_mac, read_windows
from maltu.exports.merging import merged
from maltu.exports.mobile import AFTER_STAMP, STAMPS, read_mobile
from maltu.exports.stamps import DAY

MAX_LINES = 10_000_000

_HEAD = 1 << 16  # characters within which the first record must start
_MIXED_SHARE = 0.2
_SAVED = re.compile(r"^(?:저장한 날짜|Date Saved) ?:", re.MULTILINE)
_NEXT_SAVED = re.compile(r"\n(?:저장한 날짜|Date Saved) ?:[^\n]*\d{4}")
_TITLE = re.compile("카카오톡 대화|KakaoTalk Chats|Talk_")
_AROUND_TITLE = re.compile(r"님과 카카오톡 대화.*|KakaoTalk Chats with | with KakaoTalk Chats|(?:-\d+)?\.txt")
_MEMBERS = re.compile(r" (\d+) 카카오톡 대화|,.* (\d+) 님과 카카오톡|\((\d+)(?:명| people)\)|Chats with .*\((\d+)\)")
_HEADER_LINE = re.compile(
    rf".*(?:카카오톡 대화|KakaoTalk Chats|Talk_|저장한 날짜|Date Saved).*|{DAY}|{'|'.join(STAMPS)}|"
)
_DECOMPOSED = re.compile("[\u1100-\u1112][\u1161-\u1175]")
_DIGITS = re.compile(r"\d+")


def _by_records(read: Callable[[str, int, str], list[Message]], text: str, start: int) -> list[Message]:
    """Records end in CRLF, so a bare LF proves that a line goes on with a message, however much it looks like one.

    In a copy whose endings were mixed up, LF ends records too. Time then keeps running forward, which it does not
    across a pasted chat.
    """
    lines, ended = text.count("\n", start), text.count("\r\n", start)
    if not ended:
        return read(text, start, "\n")
    strict = read(text, start, "\r\n")
    if ended > (1 - _MIXED_SHARE) * lines:
        return strict
    loose = read(text[start:].replace("\r\n", "\n"), 0, "\n")
    in_order = all(one.time <= following.time for one, following in pairwise(loose))
    return loose if in_order and len(strict) < (1 - _MIXED_SHARE) * len(loose) else strict


def _layout(head: str) -> tuple[int, str, Callable[[str, int], list[Message]]] | None:
    found: list[tuple[int, str, Callable[[str, int], list[Message]]]] = []
    if match := re.search(f"^{MAC_HEADER}", head, re.MULTILINE):
        found.append((match.start(), "macOS", partial(read_mac, separator=match[1])))
    if match := re.search(f"^{WINDOWS_DAY}", head, re.MULTILINE):
        found.append((match.start(), "Windows", partial(_by_records, read_windows)))
    for stamp in STAMPS:
        if match := re.search(f"^{stamp}{AFTER_STAMP}", head, re.MULTILINE):
            # Only iOS names the weekday in its day separators.
            platform = "iOS" if re.search(r"(?:요일|day, .*)\s*$", head[: match.start()]) else "Android"
            found.append((match.start(), platform, partial(_by_records, partial(read_mobile, stamp=stamp))))
    return min(found, key=lambda candidate: candidate[0], default=None)


def _ends_inside_a_stamp(text: str) -> bool:
    """Whether the last line stops partway through what the line before it starts with."""
    before, _, last = text[-4000:].rpartition("\n")
    opening = re.match(r"\[.*?\] \[.*?\]|.*?\d:\d\d.*? : ", before.rpartition("\n")[2])
    if not opening or len(last.strip()) < 5:
        return False
    shape, last_shape = _DIGITS.sub("0", opening[0]), _DIGITS.sub("0", last)
    return shape.startswith(last_shape) and len(last_shape) < len(shape.rstrip()) and "0" in last_shape


def has_header(text: str) -> bool:
    return bool(_SAVED.search(text, 0, 2000) or re.match(MAC_HEADER, text))


def _joined_starts(text: str) -> Iterator[int]:
    """People join exports into one file, headers and all. After a bare LF, a header is one that was pasted."""
    start = 0
    for saved in _NEXT_SAVED.finditer(text):
        line = text.rfind("\n", 0, saved.start()) + 1
        title = max(line, text.rfind("\ufeff", line, saved.start()))  # the one before may lack its last line ending
        pasted = (
            text[line - 2 : line] != "\r\n" and text[saved.start() - 1] != "\r" and text.find("\r\n", start, line) >= 0
        )
        if title and not pasted and _TITLE.search(text, title, saved.start()):
            yield (start := title)


def read_kakao(text: str, name: str) -> Export:
    if "\n" not in text[:_HEAD]:
        text = text.replace("\r", "\n")
    if _DECOMPOSED.search(text):  # even one line, or its stamp would not be seen
        text = unicodedata.normalize("NFC", text)
    if text.count("\n") > MAX_LINES:
        raise MaltuError(f"{name} has more than {MAX_LINES:,} lines; export a shorter period.")
    pieces = [text[start:end] for start, end in pairwise([0, *_joined_starts(text), len(text)])]
    if len(pieces) == 1:
        return _read_one(text, name)
    parts = [_read_one(piece, name) for piece in [piece for piece in pieces if _layout(piece[:_HEAD])] or [text]]
    whole = replace(parts[0], group=any(part.group for part in parts), unread=sum(part.unread for part in parts))
    return replace(whole, messages=[message for part in merged(parts) for message in part.messages], copies={})


def _read_one(text: str, name: str) -> Export:
    layout = _layout(text[:_HEAD])
    if layout is None:
        if has_header(text):
            raise MaltuError(f"{name} has no messages in a known layout; export it again, in Korean or English.")
        raise NotAnExportError(f"{name} is not a chat export; use KakaoTalk's 대화 내보내기 (Export Chat).")
    start, platform, read = layout
    if _ends_inside_a_stamp(text):
        raise MaltuError(f"{name} is cut off in its last line; export it again.")
    try:
        messages = read(text, start)
    except ValueError as error:
        raise MaltuError(f"{name} is damaged or cut off ({error}); export it again.") from error
    first_line = text[:start].partition("\n")[0]
    members = _MEMBERS.search(first_line)
    group = members is not None and int(members[members.lastindex or 0]) > 2
    unread = sum(not _HEADER_LINE.fullmatch(line.strip()) for line in text[:start].split("\n"))
    return Export(
        name,
        messages,
        layout=f"KakaoTalk for {platform}",
        title=_AROUND_TITLE.sub("", first_line).strip(),
        group=group,
        unread=unread,
    )
