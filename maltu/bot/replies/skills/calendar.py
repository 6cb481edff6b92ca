"""The time, dates, and the days until one."""

from datetime import date, timedelta
from fractions import Fraction
from itertools import pairwise

from maltu.bot.replies.days import day_in, next_occurrence, spoken_date
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.skills.arithmetic import tokens_of

_MINUTES = {"hours": 60, "minutes": 1}
_FURTHEST = 366 * 24 * 60  # minutes


def _time_ahead(draft: Draft) -> timedelta:
    """두 시간 반 뒤, or in 45 minutes."""
    tokens = tokens_of(draft)
    spans = (n * _MINUTES.get(str(unit), 0) for n, unit in pairwise(tokens) if isinstance(n, Fraction))
    minutes = float(min(sum(spans, Fraction(30 * ("half" in tokens))), Fraction(_FURTHEST)))
    return timedelta(minutes=-minutes if "ago" in tokens else minutes)


def tell_time(draft: Draft) -> bool:
    frame, script, now = draft.frame, draft.script, draft.observation.time
    if frame.shows("time"):
        now += _time_ahead(draft)
        half = script.words("halves")[now.hour >= 12]
        clock = script.words("clock")[0].format(half=half, hour=now.hour % 12 or 12, minute=now.minute)
        return draft.say("calendar", "time" if now == draft.observation.time else "later", again=True, x=clock)
    counts = script.patterns.search("counting days", frame.text)
    goes_on = draft.thread.spoken == "date" and frame.is_short and day_in(frame.text, draft.today, script)
    if not (frame.shows("date") or (goes_on and (frame.corrects or frame.asks)) or (counts and frame.may_show("date"))):
        return False
    draft.spoken = "date"
    dated = script.patterns.search("today", frame.text) if counts else None
    day = day_in(frame.text.replace(dated[0], "") if dated else frame.text, draft.today, script)
    if day is None and script.patterns.search("birthday", frame.text):
        birthday = draft.memory.birthdays.get(frame.whose)
        day = next_occurrence(birthday, draft.today) if birthday else None
    if day is None and (
        event := next((e for e in draft.memory.events if e.ahead and e.what.lower() in frame.text), None)
    ):
        day = date.fromisoformat(event.day)
    if day is None and (counts or not script.patterns.search("this day", frame.text)):
        return draft.say("calendar", "unknown", again=True)
    day = day or draft.today
    slots = {"x": spoken_date(f"{day:%m-%d}", script), "weekday": script.words("weekdays")[day.weekday()]}
    key = "today" if day == draft.today else "until" if counts and day > draft.today else "say"
    return draft.say("calendar", key, again=True, count=str((day - draft.today).days), year=str(day.year), **slots)
