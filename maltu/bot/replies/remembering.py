"""Notes what the user says of themselves."""

import re
from contextlib import suppress
from datetime import date, timedelta

from maltu.bot.replies.script import Script
from maltu.bot.replies.sentence import Sentence
from maltu.bot.replies.state import Event, Memory, keep
from maltu.language.types import Analysis

MOST_TASTES = 12
MOST_EVENTS = 5

_NOT_YET_FACT = frozenset({"want", "plan", "will", "guess", "wondering", "can", "seems", "hearsay", "supposing"})
_ALREADY_BEGUN = frozenset(
    {"길", "길어지", "늦어지", "끝나", "마치", "망치", "망하", "피곤", "피곤하", "힘들", "지치", "지루", "지루하"}
)
_KOREAN_NAME = r"(?P<name>[가-힣]{1,5}?|[A-Za-z]{2,20})"
_KOREAN_IS = r"(?:이?야|이에요|예요|이?에요|입니다|이?라고 ?(?:해|합|불러)\w*|이?다|임|이?요)"
_NAMES = re.compile(
    rf"(?:^|\s)(?:내|제|나의|저의) ?이름은 ?{_KOREAN_NAME}{_KOREAN_IS}?(?:[^\w ]|[ㄱ-ㅣ]|$)"
    rf"|{_KOREAN_NAME.replace('name', 'called')}이?라고 ?(?:불러 ?(?:줘|주|라|도)|부르(?:면|세요|시면))"
    rf"|(?:^|\s)(?:나는|난|저는|전) {_KOREAN_NAME.replace('name', 'introduced')}이?라고 ?(?:해요?|합니다)(?![가-힣])"
    r"|(?i:\bmy name(?: is|['’]s)|(?<!n't )(?<!not )\bcall me) (?P<english>[A-Za-z]{2,20})\b"
)
_NAMING = re.compile("이름은|라고|(?i:name|call)")  # far quicker to rule out
_BARE_NAME = re.compile(rf"(?:(?:나는|난|나|저는|전|(?i:i['’]?m|i am|it['’]?s)) )?{_KOREAN_NAME}{_KOREAN_IS}?\W*")
# At the start of a chat, what looks like a name after "I am" is one.
_INTRODUCTION = re.compile(
    r"(?:(?:^|\s)(?:나는|난|나|저는|전) (?P<given>[김이박최정강조윤장임한오서신권황안송]?"
    r"[민서지수예하은유현준도시윤채승재영진혜소다태성동철미][민서지수은유현준윤영진혜연희우아호빈린훈원석경])"
    r"|(?:^|\s)(?P<full>[김박최윤][가-힣]{2})(?=입니다))(?:이?야|이에요|예요|입니다)\W*$"
    r"|\b(?:I['’]?m|I am|[Tt]his is) (?P<english>[A-Z][a-z]{1,19})(?: from \w+)?\W*$"
)
_AGE = re.compile(
    r"(?:^|\s)(?:나는|난|나|저는|전|저|나이는) (?:올해 |이제 |지금 )?(\d{1,2}) ?(?:살|세)(?:이[야에다]|입|임|\W*$)"
    r"|(?i:\bi(?:['’]?m| am)) (\d{1,2})(?: years? old|\W*$)"
)
_DIGIT = re.compile(r"\d")
_KOREAN_START = r"^(?:(?:나는|난|나|저는|전|저) )?(?:지금 |요즘 )?"
# For jobs and places that the topic table lacks.
_SPELLED_OUT = {
    "job": re.compile(
        rf"{_KOREAN_START}([가-힣]{{2,8}}?)으?로 일(?:해|하고 있|합니다)"
        rf"|^(?:내|제) 직업은 ([가-힣]{{2,8}}?){_KOREAN_IS}\W*$"
        r"|(?i:^i work as an? )(\w{2,15}(?: \w{2,14})?)\W*$"
    ),
    "home": re.compile(
        rf"{_KOREAN_START}([가-힣]{{2,8}}?)에서? (?:살아|살고 있|삽니다)"
        r"|(?i:^i live in )([A-Z]\w{1,14}(?: [A-Z]\w{1,14})?)"
    ),
}
_DAYS_AHEAD = {"내일모레": 2, "모레": 2, "글피": 3, "내일": 1, "낼": 1, "이따": 0, "오늘": 0}
_DAYS_AHEAD |= {"day after tomorrow": 2, "tomorrow": 1, "tonight": 0, "today": 0}
_WEEKDAYS = {f"{day}요일": number for number, day in enumerate("월화수목금토일")} | {"주말": 5, "weekend": 5}
_WEEKDAYS |= {f"{day}day": n for n, day in enumerate(("mon", "tues", "wednes", "thurs", "fri", "satur", "sun"))}
_CALENDAR_DATE = re.compile(r"(\d{1,2}) ?월 ?(\d{1,2}) ?일")
_IN_DAYS = re.compile(r"(\d{1,2}) ?일 ?(?:뒤|후)|\bin (\d{1,2}) days")
_NEXT_WEEK = re.compile("다음 ?주|담주|next week")


def coming_day(text: str, today: date) -> date | None:
    """The day that a sentence looks ahead to."""
    text = text.lower()
    if match := _CALENDAR_DATE.search(text):
        with suppress(ValueError):  # 2월 30일
            day = date(today.year, int(match[1]), int(match[2]))
            return day if day >= today else day.replace(year=today.year + 1)
    if match := _IN_DAYS.search(text):
        return today + timedelta(int(match[1] or match[2]))
    weekday = next((number for word, number in _WEEKDAYS.items() if word in text), None)
    if _NEXT_WEEK.search(text):
        return today + timedelta(7 - today.weekday() + (4 if weekday is None else weekday))
    ahead = next((days for word, days in _DAYS_AHEAD.items() if word in text), None)
    if ahead is None and weekday is not None:
        ahead = (weekday - today.weekday()) % 7
    return None if ahead is None else today + timedelta(ahead)


def _name(sentence: Sentence, script: Script) -> str | None:
    match = _NAMES.search(sentence.text) if _NAMING.search(sentence.text) else None
    traits = sentence.traits
    invited = not traits.isdisjoint(("after:bot-name", "after:recall-name")) and "named" not in traits
    if not match and invited and not traits.isdisjoint(("fragment", "copula", "me")) and "hollow" not in traits:
        match = _BARE_NAME.fullmatch(sentence.text)
    if not match and "opening" in traits and "named" not in traits and not sentence.topic:
        match = _INTRODUCTION.search(sentence.text)
    name = match and next(filter(None, match.groups()))
    if not name or name.lower() in script.words["not_names"] or name in script.words["people"]:
        return None
    return name[0].upper() + name[1:]


def _note_taste(memory: Memory, sentence: Sentence) -> str | None:
    traits = sentence.traits
    thing = sentence.thing if "direct" in traits else sentence.topic_word if "topic" in traits else ""
    passing = "quality" in traits and traits.isdisjoint(("me", "item"))  # 분위기가 좋아 is a remark, not a taste
    if not thing or passing or "past" in traits:
        return None
    gains, loses = (memory.likes, memory.dislikes) if "like" in traits else (memory.dislikes, memory.likes)
    keep(gains, thing, MOST_TASTES)
    if thing in loses:
        loses.remove(thing)
    return "taste"


def _note_event(memory: Memory, sentence: Sentence, forms: list[str], script: Script, today: date) -> str | None:
    what = next((form for form in forms if form in script.words["ordeals"] or form in script.words["outings"]), None)
    if not what or not sentence.traits.isdisjoint(("want", "lacks", "hope", "habit")):
        return None
    day = coming_day(sentence.text, today)
    if day is None or (day == today and not _ALREADY_BEGUN.isdisjoint(forms)):
        return None
    others = [event for event in memory.events if event.what != what]
    memory.events = [*others, Event(what, day.isoformat(), today.isoformat())][-MOST_EVENTS:]
    sentence.thing = what
    return "ordeal" if what in script.words["ordeals"] else "outing"


def _note(memory: Memory, sentence: Sentence, forms: list[str], script: Script, today: date) -> str | None:
    traits = sentence.traits
    if name := _name(sentence, script):
        memory.name = name
        return "name"
    if _DIGIT.search(sentence.text) and (match := _AGE.search(sentence.text)):
        memory.age = int(match[1] or match[2])
        return "age"
    if "like" in traits or "dislike" in traits:
        return _note_taste(memory, sentence)
    if "negated" in traits and memory.pet in forms and not script.words["keeping"].isdisjoint(forms):
        memory.pet = ""
    if not traits.isdisjoint(("negated", "past")):
        return None
    for fact, pattern in _SPELLED_OUT.items():
        if match := pattern.search(sentence.text):
            setattr(memory, fact, next(filter(None, match.groups())))
            return fact
    if "item" in traits and traits.isdisjoint(_NOT_YET_FACT):
        # 의사 만나러 가는 길이야 has a job and a copula, but not side by side.
        named = not sentence.thing or ("direct" in traits and sentence.thing.endswith(sentence.topic_word))
        of_self = "me" in traits or {"short", "plain"} <= traits
        is_one = "quality" not in traits and not script.words["being"].isdisjoint(forms[-6:])
        if "job" in traits and named and of_self and is_one:
            memory.job = sentence.topic_word
            return "job"
        main = forms[max(0, sentence.predicate - sentence.start) :]
        if ("place" in traits or "abroad" in traits) and not script.words["living"].isdisjoint(main):
            memory.home = sentence.topic_word
            return "home"
        if "pet" in traits and not script.words["keeping"].isdisjoint(main):
            memory.pet = sentence.topic_word
            return "pet"
    return _note_event(memory, sentence, forms, script, today)


def remember(memory: Memory, analysis: Analysis, sentences: list[Sentence], script: Script, today: date) -> None:
    """Update `memory`, and give each sentence that told something a trait such as `told:name`."""
    for sentence in sentences:
        if sentence.traits.isdisjoint(("question", "you", "other")):
            forms = analysis.forms[sentence.start : sentence.end]
            if told := _note(memory, sentence, forms, script, today):
                sentence.traits.add(f"told:{told}")
