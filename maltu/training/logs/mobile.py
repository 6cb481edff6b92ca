"""KakaoTalk for Android and iOS, where every record starts with its date and time."""

import re
from datetime import datetime
from itertools import compress
from operator import add

from maltu.training.chats import Message
from maltu.training.logs.records import BARE_NOTICE, messages, record_ending, with_line_breaks
from maltu.training.logs.stamps import CLOCK, DAY, ENGLISH_DATE, SPACE, WORDED_DATE, day_of, time_of_day

_TIME_FIRST = rf"({CLOCK}),{SPACE}({ENGLISH_DATE})"
# A file keeps to one of these, so a pasted line with another is text.
STAMPS = (
    rf"({WORDED_DATE}){SPACE}({CLOCK})",
    rf"(\d{{4}}\.{SPACE}?\d\d?\.{SPACE}?\d\d?\.?){SPACE}({CLOCK})",
    rf"(\d{{4}}[-/]\d\d?[-/]\d\d?){SPACE}({CLOCK})",
    rf"({ENGLISH_DATE})(?:,|{SPACE}at)?{SPACE}({CLOCK})",
    _TIME_FIRST,
)
AFTER_STAMP = "[,:] "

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


def read_mobile(text: str, stamp: str) -> list[Message]:
    """`text` starts at its first record."""
    ending = record_ending(text, stamp + AFTER_STAMP)
    # A system line has a stamp and no sender.
    parts = re.split(rf"{ending}{stamp}(?:, ([^\n]{{0,200}}?) :(?: |(?=\r?\n|\Z))|{AFTER_STAMP})", ending + text)
    dates, clocks, senders, bodies = (parts[column::4] for column in range(1, 5))
    del parts
    if stamp == _TIME_FIRST:
        dates, clocks = clocks, dates
    days = list(map(day_of, dates))
    alone = re.compile(stamp)
    for number in with_line_breaks(bodies):
        following = days[number + 1] if number + 1 < len(days) else datetime.max
        bodies[number] = _without_trailers(bodies[number], ending, alone, days[number], following)
    times = map(add, days, map(time_of_day, clocks))
    sent = [sender is not None for sender in senders]
    return messages(compress(times, sent), compress(senders, sent), compress(bodies, sent))
