"""KakaoTalk for Android and iOS, where every record starts with its date and time."""

import re
from datetime import datetime
from itertools import compress
from operator import add

from maltu.exports.chats import Message
from maltu.exports.records import BARE_NOTICE, chunks, messages, with_line_breaks
from maltu.exports.stamps import CLOCK, DAY, ENGLISH_DATE, SPACE, WORDED_DATE, day_of, time_of_day

_TIME_FIRST = rf"({CLOCK}),{SPACE}({ENGLISH_DATE})"
# A file keeps to one of these, so a pasted line with another is text.
STAMPS = (
    rf"({WORDED_DATE}){SPACE}({CLOCK})",
    rf"(\d{{4}}\.{SPACE}?\d\d?\.{SPACE}?\d\d?\.?){SPACE}({CLOCK})",
    rf"(\d{{4}}[-/]\d\d?[-/]\d\d?){SPACE}({CLOCK})",
    rf"({ENGLISH_DATE})(?:,|{SPACE}at)?{SPACE}({CLOCK})",
    _TIME_FIRST,
)
AFTER_STAMP = f"[,:]{SPACE}"

_BARE_NOTICE = re.compile(BARE_NOTICE)
_DAY = re.compile(DAY)
_DATE = re.compile(rf"{ENGLISH_DATE}|\d{{4}}\D+\d\d?\D+\d\d?")


def _without_trailers(body: str, ending: str, stamp: re.Pattern[str], today: datetime, following: datetime) -> str:
    """Deletion notices and day separators have no sender, so they arrive at the end of the message before."""
    lines = body.rstrip().split(ending)
    while len(lines) > 1:
        last = lines[-1].strip()
        if (_DAY.fullmatch(last) or stamp.fullmatch(last)) and (date := _DATE.search(last)):
            try:
                day = day_of(date[0])
            except ValueError:
                break
            set_apart = len(lines) > 2 and not lines[-2].strip() and (today < day or ending == "\r\n")
            if not (day == following != today or (set_apart and today <= day <= following)):
                break  # a date that someone typed
        elif last and not _BARE_NOTICE.fullmatch(last):
            break
        lines.pop()
    return "\n".join(lines)


def read_mobile(text: str, start: int, ending: str, stamp: str) -> list[Message]:
    """The first record is at `start`, and `ending` comes before every other."""
    # A system line has a stamp and no sender.
    record = re.compile(rf"{ending}{stamp}(?:,{SPACE}([^\n]{{0,200}}?){SPACE}:(?:{SPACE}|(?=\r?\n|\Z))|{AFTER_STAMP})")
    alone = re.compile(stamp)
    date, clock = (2, 1) if stamp == _TIME_FIRST else (1, 2)
    found: list[Message] = []
    for chunk, following in chunks(text, start, ending, record):
        parts = record.split(chunk)
        senders, bodies = parts[3::4], parts[4::4]
        days = [*map(day_of, parts[date::4]), day_of(following[date]) if following else datetime.max]
        for number in with_line_breaks(bodies):
            bodies[number] = _without_trailers(bodies[number], ending, alone, days[number], days[number + 1])
        times = map(add, days, map(time_of_day, parts[clock::4]))
        found += messages(compress(times, senders), filter(None, senders), compress(bodies, senders))
    return found
