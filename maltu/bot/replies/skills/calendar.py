"""The time, dates, and the days until one."""

from maltu.bot.replies.days import day_in, next_occurrence, spoken_date
from maltu.bot.replies.draft import Draft


def tell_time(draft: Draft) -> bool:
    frame, script, now = draft.frame, draft.script, draft.observation.time
    if frame.shows("time"):
        half = script.words("halves")[now.hour >= 12]
        clock = script.words("clock")[0].format(half=half, hour=now.hour % 12 or 12, minute=now.minute)
        return draft.say("calendar", "time", again=True, x=clock)
    counts = script.patterns.search("counting days", frame.text)
    if not (frame.shows("date") or (counts and frame.may_show("date"))):
        return False
    dated = script.patterns.search("today", frame.text) if counts else None
    day = day_in(frame.text.replace(dated[0], "") if dated else frame.text, draft.today, script)
    if day is None and script.patterns.search("birthday", frame.text):
        birthday = draft.memory.birthdays.get(frame.who.name if frame.who else "")
        day = next_occurrence(birthday, draft.today) if birthday else None
    if day is None and (
        event := next((e for e in draft.memory.events if e.ahead and e.what.lower() in frame.text), None)
    ):
        day = type(draft.today).fromisoformat(event.day)
    if day is None and (counts or not script.patterns.search("this day", frame.text)):
        return draft.say("calendar", "unknown", again=True)
    day = day or draft.today
    slots = {"x": spoken_date(f"{day:%m-%d}", script), "weekday": script.words("weekdays")[day.weekday()]}
    key = "today" if day == draft.today else "until" if counts and day > draft.today else "say"
    return draft.say("calendar", key, again=True, count=str((day - draft.today).days), year=str(day.year), **slots)
