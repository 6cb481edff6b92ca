"""Days as people name them."""

from contextlib import suppress
from datetime import date, timedelta

from maltu.bot.replies.cards import mentioned
from maltu.bot.replies.script import Script


def _value(card: str, text: str, script: Script) -> str | None:
    return next((line.text for line in mentioned(script.cards[card].lines("if"), text)), None)


def month_and_day(text: str, script: Script) -> str | None:
    """The calendar date or fixed holiday in lower-case text, as MM-DD."""
    if match := script.patterns.search("date", text):
        month = match["month"] if match["month"].isdigit() else _value("months", match["month"], script)
        with suppress(ValueError):  # 2월 30일
            return f"{date(2000, int(month or 0), int(match['day'])):%m-%d}"
        return None
    return _value("holidays", text, script)


def next_occurrence(month_day: str, today: date) -> date:
    month, day = map(int, month_day.split("-"))
    for year in range(today.year, today.year + 9):
        with suppress(ValueError):  # 29 February
            if (found := date(year, month, day)) >= today:
                break
    return found


def day_in(text: str, today: date, script: Script) -> date | None:
    """The day that lower-case text names. A weekday or a date is the coming one, unless it is "last"."""
    if not script.patterns.search("day hint", text):
        return None
    if month_day := month_and_day(text, script):
        return next_occurrence(month_day, today)
    if match := script.patterns.search("days away", text):
        days = int(match["count"]) * (7 if match["weeks"] else 1)
        return today + timedelta(-days if match["ago"] else days)
    weekday, weeks = _value("weekdays", text, script), _value("weeks", text, script)
    if weeks:
        return today + timedelta(7 * int(weeks) - today.weekday() + int(weekday or 4))
    if days_ahead := _value("days", text, script):
        return today + timedelta(int(days_ahead))
    return today + timedelta((int(weekday) - today.weekday()) % 7) if weekday else None


def spoken_date(month_day: str, script: Script) -> str:
    month, day = map(int, month_day.split("-"))
    return script.words("date")[0].format(month=script.words("months")[month - 1], day=day)
