"""KakaoTalk's dates and clock times, in Korean, English and Japanese."""

import re
from datetime import datetime, timedelta
from functools import lru_cache

SPACE = "[ \u00a0\u202f]"
CLOCK = rf"(?:(?:오[전후]|午[前後]){SPACE}\d\d?:\d\d|\d\d?:\d\d(?:{SPACE}?[AaPp]\.?[Mm]\.?)?|정오|자정)"
ENGLISH_DATE = rf"[A-Z][a-z]{{2,8}}{SPACE}\d\d?,{SPACE}\d{{4}}"
WORDED_DATE = rf"\d{{4}}[년年]{SPACE}?\d\d?[월月]{SPACE}?\d\d?[일日]"
# A line that holds nothing but a day, with or without its weekday.
DAY = rf"(?:[A-Z][a-z]+day,{SPACE}{ENGLISH_DATE}|{WORDED_DATE}(?:{SPACE}\S+)?)"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED_TIMES = {"정오": "12:00", "자정": "0:00"}
_NUMBER = re.compile(r"\d+")


@lru_cache(maxsize=8192)
def day_of(text: str) -> datetime:
    """Raises ValueError for a day that does not exist."""
    numbers = [int(number) for number in _NUMBER.findall(text)]
    if month := re.search(r"([A-Z][a-z]{2})[a-z]*\s\d", text):
        return datetime(numbers[1], _MONTHS.index(month[1].lower()) + 1, numbers[0])
    return datetime(numbers[0], numbers[1], numbers[2])


@lru_cache(maxsize=8192)
def time_of_day(clock: str) -> timedelta:
    hour, minute, *second = map(int, _NUMBER.findall(_NAMED_TIMES.get(clock, clock)))
    if hour > 23 or minute > 59:
        raise ValueError(f"no such time as {clock}")
    if re.search("[전前Aa]", clock):
        hour %= 12
    elif re.search("[후後Pp]", clock):
        hour = hour % 12 + 12
    return timedelta(hours=hour, minutes=minute, seconds=sum(second))
