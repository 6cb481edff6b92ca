"""When the consent question goes out: once the host's handlers have let an update through, and have answered it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from cachetools import TTLCache
from telegram import Update

_MOST_CHATS = 10_000
_ANSWER_SECONDS = 60  # for a handler that does not block


@dataclass(slots=True)
class _Question:
    update: Update
    ask: Callable[[], Awaitable[None]]
    answered: bool
    passed: bool = False


class Asking:
    """Someone whom the host stops or ignores is not asked. Nothing says that they were, so a later message may."""

    def __init__(self) -> None:
        self._waiting: TTLCache[str | int, _Question] = TTLCache(_MOST_CHATS, _ANSWER_SECONDS)

    def hold(self, chat: str | int, update: Update, ask: Callable[[], Awaitable[None]], *, answered: bool) -> None:
        self._waiting[chat] = _Question(update, ask, answered)

    async def note_answer(self, chat: str | int) -> None:
        if question := self._waiting.get(chat):
            question.answered = True
            await self._ask_if_due(chat, question)

    async def note_passed(self, chat: str | int, update: Update) -> None:
        if (question := self._waiting.get(chat)) and question.update is update:
            question.passed = True
            await self._ask_if_due(chat, question)

    async def _ask_if_due(self, chat: str | int, question: _Question) -> None:
        if question.answered and question.passed:
            self._waiting.pop(chat, None)
            await question.ask()
