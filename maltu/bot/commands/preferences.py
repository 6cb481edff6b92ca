"""Commands that set something."""

import re
from functools import cache
from zoneinfo import available_timezones

from maltu.bot.commands.request import Request
from maltu.bot.messages import Reply
from maltu.bot.safety.age import AGE_OF_OWN_CONSENT, age_question
from maltu.language.restyling import parse_register
from maltu.people import RELATIONSHIPS

_OFFSET = re.compile(r"(?:utc|gmt)?([+-]\d{1,2})(?::?00)?")
_OFFERED_ZONES = ("Asia/Seoul", "America/New_York", "America/Los_Angeles", "Europe/London")
_AGE = re.compile(r"(?:만 ?|i'?m )?([1-9]\d?) ?(?:살|세|y|$)", re.IGNORECASE)
_ADULT = {"ko": 19, "en": 18}


def _ask(request: Request, question: str, *choices: str) -> Reply:
    puzzled = f"{request.book.say('argument.unknown')} " if request.argument else ""
    return Reply(puzzled + question, request.buttons(*choices))


def register(request: Request) -> Reply:
    state, allowed = request.conversation.register, request.pipeline.persona.registers
    choice = request.meaning("register", "auto")
    if choice is None:
        current = request.book.term(f"register:{request.book.register}")
        question = request.book.say("register.ask_chosen" if state.wish else "register.ask", current=current)
        return _ask(request, question, *allowed, "auto")
    state.awaiting_answer = False
    if choice == "auto":
        state.wish = None
        return Reply(request.book.say("register.auto"))
    if choice not in allowed:
        return Reply(request.book.say("register.not_allowed"), request.buttons(*allowed, "auto"))
    state.wish = state.register = parse_register(choice)
    return Reply(request.book.say(f"register.{choice}"))


def relationship(request: Request) -> Reply:
    book, conversation = request.book, request.conversation
    choice = request.meaning("relationship", "auto")
    if choice is None:
        key = "relationship.ask_chosen" if conversation.corrected_label else "relationship.ask"
        if request.scope.in_group:
            key = "relationship.ask_group"
        return _ask(request, book.say(key, current=book.term(f"tie:{conversation.label}")), *RELATIONSHIPS, "auto")
    conversation.corrected_label = next((label for label in RELATIONSHIPS if label == choice), None)
    if choice == "auto":
        return Reply(book.say("relationship.auto"))
    sentences = [book.say("relationship.set", tie=book.term(f"tie:{choice}"))]
    if choice == "lover" and not (request.pipeline.settings.romance and conversation.safety.adult):
        sentences.append(book.say("relationship.warmth"))
    return Reply(" ".join(sentences))


def _zone_key(name: str) -> str:
    return re.sub(r"[\s_]", "", name.lower())


@cache
def _zones() -> dict[str, str]:
    """By whole name and by city. Etc/GMT+9 lies west of Greenwich, so it must not answer to GMT+9."""
    names = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {_zone_key(name.rpartition("/")[2]): name for name in names if not name.startswith("Etc/")}
    return cities | {_zone_key(name): name for name in names}


def _zone_named(argument: str) -> str | None:
    key = _zone_key(argument)
    if offset := _OFFSET.fullmatch(key):
        key = f"etc/gmt{-int(offset[1]):+d}"
    return _zones().get(key)


def timezone(request: Request) -> Reply:
    conversation = request.conversation
    choice = request.meaning("zone", "auto") or _zone_named(request.argument)
    if choice:
        conversation.timezone = None if choice == "auto" else choice
    now = request.pipeline.local_time(conversation)
    zone = f"UTC{now:%z}"[:-2] if str(now.tzinfo).startswith("Etc/") else str(now.tzinfo)
    if choice:
        return Reply(request.book.say("timezone.set", zone=zone, time=f"{now:%H:%M}"))
    return _ask(request, request.book.say("timezone.ask", zone=zone, time=f"{now:%H:%M}"), *_OFFERED_ZONES, "auto")


def adult(request: Request) -> Reply:
    book, state = request.book, request.conversation.safety
    answer = request.meaning("answer", "age")
    age = int(given[1]) if (given := _AGE.match(request.argument)) and not answer else _ADULT[book.language]
    state.minor |= answer == "minor" or age < _ADULT[book.language]
    if age < AGE_OF_OWN_CONSENT:
        state.adult, state.child = False, "asked"
        return age_question(book)
    if state.minor or not request.pipeline.settings.romance:
        state.adult = False
        return Reply(book.say("adult.closed" if request.pipeline.settings.romance else "adult.disabled"))
    if answer is None:
        return _ask(request, book.say("adult.ask"), "yes", "no", "minor")
    state.adult = answer == "yes"
    return Reply(book.say(f"adult.{answer}"))
