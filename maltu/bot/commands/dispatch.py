"""Finding and running a command."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from maltu.bot.commands import insight, preferences, privacy
from maltu.bot.commands.request import ONLY_CHAT, Request, Scope, is_keyword
from maltu.bot.conversation import Conversation
from maltu.bot.messages import Reply
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.pipeline import Pipeline
from maltu.language.analysis import MAX_CHARACTERS
from maltu.language.types import Language

MENU = ("help", "why", "mood", "register", "relationship", "timezone", "privacy", "export", "forget")
PRIVATE = frozenset({"why", "mood", "export", "adult"})  # their replies are not for a group to see

_COMMAND = re.compile(r"\s*/?([^\s@]*)\S*\s*(.*)", re.DOTALL)
_WITHOUT_CONSENT = frozenset({"start", "consent", "help", "privacy", "forget"})
_LONGEST_NAME = 32


def parse_command(text: str) -> tuple[str, str]:
    """The name and the argument of `/name@bot argument`."""
    match = _COMMAND.match(unicodedata.normalize("NFC", text[:MAX_CHARACTERS]))
    assert match, "every part of the pattern is optional"
    return match[1][:_LONGEST_NAME].lower(), match[2].strip()


def menu(language: Language) -> list[tuple[str, str]]:
    """Each command's name, without the slash, and what it does."""
    return [(name, Phrasebook(language).term(f"menu:{name}")) for name in MENU]


def _help(request: Request) -> Reply:
    book, pipeline = request.book, request.pipeline
    names = [*MENU[1:], *(["adult"] if pipeline.settings.romance else [])]
    lines = [book.say("help", bot=pipeline.persona.name[book.language]), ""]
    lines += [f"/{name} – {book.term(f'menu:{name}')}" for name in names]
    lines += ["", book.say("help.crisis", lines=pipeline.persona.crisis_lines[book.language])]
    return Reply("\n".join(lines))


_COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "start": privacy.start,
    "consent": privacy.consent,
    "help": _help,
    "why": insight.why,
    "mood": insight.mood,
    "register": preferences.register,
    "relationship": preferences.relationship,
    "timezone": preferences.timezone,
    "adult": preferences.adult,
    "privacy": privacy.policy,
    "export": privacy.export,
    "forget": privacy.forget,
}


def words_in(text: str) -> list[str]:
    """What the user may be saying in a command: its argument and, if the name is none of ours, all of it."""
    name, argument = parse_command(text)
    if name not in _COMMANDS:
        return [argument, text.strip().removeprefix("/")]
    return [] if is_keyword(argument) else [argument]


class Commands:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    def run(self, conversation: Conversation, text: str, scope: Scope = ONLY_CHAT) -> Reply:
        """Answer in `conversation.language`."""
        request = Request(self._pipeline, conversation, *parse_command(text), scope)
        book = request.book
        if request.name not in _COMMANDS:
            guesses = get_close_matches(request.name, MENU, n=1)
            return Reply(book.say("unknown.guess", name=guesses[0]) if guesses else book.say("unknown"))
        if not conversation.consented and request.name not in _WITHOUT_CONSENT:
            notice = privacy.start(request)
            return replace(notice, text=f"{book.say('consent.needed')}\n\n{notice.text}")
        return _COMMANDS[request.name](request)
