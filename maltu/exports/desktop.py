"""KakaoTalk for Windows and macOS, where only its wording tells a system line from a message."""

import csv
import io
import re
from datetime import datetime
from operator import itemgetter

from maltu.exports.chats import Message
from maltu.exports.records import BARE_NOTICE, NAMED_NOTICE, chunks, messages, with_line_breaks
from maltu.exports.stamps import CLOCK, DAY, SPACE, day_of, time_of_day

WINDOWS_DAY = rf"-{{5,40}}{SPACE}?({DAY}){SPACE}?-{{5,40}}"
MAC_HEADER = r'(?i:(?=[^\n]{0,99}\bDate\b)(?=[^\n]{0,99}\bUser\b)(?=[^\n]{0,99}\bMessage\b)[\w" ]*([,;\t]))'

_WINDOWS_MESSAGE = rf"\[([^\n]{{0,200}}?)\]{SPACE}\[({CLOCK})\](?:{SPACE}|(?=\r?\n|\Z))"
_NOTICE_LINE = re.compile(rf"(?:[^\n]{{1,200}}?(?:{NAMED_NOTICE})|{BARE_NOTICE})[ \r]*(?:\n|\Z)")
_AFTER_NAME = re.compile(rf"(?:{NAMED_NOTICE}) *(?:\n|\Z)")
_MAC_STAMP = re.compile(rf"(\d{{4}}[-./] ?\d\d?[-./] ?\d\d?)\.?[ T]({CLOCK}(?::\d\d)?)")


def _before_notice(body: str, ending: str) -> str:
    """A notice can run to several lines, so all that follows it goes too."""
    first, *rest = body.split(ending)
    end = next((number for number, line in enumerate(rest) if _NOTICE_LINE.match(line)), len(rest))
    return "\n".join([first, *rest[:end]])


def read_windows(text: str, start: int, ending: str) -> list[Message]:
    """The first dashed day is at `start`."""
    day = re.compile(rf"{ending}{WINDOWS_DAY}[ \t]*(?=\r?\n|\Z)")
    runs = (_windows_days(day.split(chunk), ending) for chunk, _ in chunks(text, start, ending, day))
    return [message for run in runs for message in run]


def _windows_days(days: list[str], ending: str) -> list[Message]:
    """After the first item, dates alternate with their lines."""
    split = re.compile(ending + _WINDOWS_MESSAGE).split
    times: list[datetime] = []
    senders: list[str] = []
    bodies: list[str] = []
    for date, lines in zip(days[1::2], days[2::2], strict=True):
        parts = split(lines)
        senders += parts[1::3]
        times += map(day_of(date).__add__, map(time_of_day, parts[2::3]))
        bodies += parts[3::3]
    for number in with_line_breaks(bodies):
        bodies[number] = _before_notice(bodies[number], ending)
    return messages(times, senders, bodies)


def _mac_time(stamp: str) -> datetime:
    try:
        return datetime.fromisoformat(stamp).replace(tzinfo=None)
    except ValueError:  # a spreadsheet has rewritten it
        if match := _MAC_STAMP.fullmatch(stamp.strip()):
            return day_of(match[1]) + time_of_day(match[2])
        raise ValueError(f"{stamp[:30]!r} is not a date with the year first") from None


def _is_notice(sender: str, body: str) -> bool:
    """A name may have no-break spaces in one column and plain ones in the other."""
    return bool(_AFTER_NAME.match(body, len(sender))) and body[: len(sender)].split() == sender.split()


def read_mac(text: str, start: int, separator: str) -> list[Message]:
    """The header is at `start`."""
    times, senders, bodies = [], [], []
    rows = csv.reader(io.StringIO(text[start:], newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        header = [title.strip().lower() for title in next(rows)]
        fields = itemgetter(*map(header.index, ("date", "user", "message")))
        for row in rows:
            if len(row) != len(header):
                if "".join(row).strip():
                    raise ValueError(f"it does not have {len(header)} fields")
                continue
            stamp, sender, body = map(str.strip, fields(row))
            if stamp and sender and not _is_notice(sender, body) and stamp.lstrip("\ufeff") != "Date":  # joined files
                times.append(_mac_time(stamp))
                senders.append(sender)
                bodies.append(body.replace("\r\n", "\n"))
    except (csv.Error, ValueError) as error:
        raise ValueError(f"line {rows.line_num}: {error}") from error
    return messages(times, senders, bodies)
