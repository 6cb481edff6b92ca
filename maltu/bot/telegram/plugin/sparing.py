"""What the running task wants left as written."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from telegram import Update
from telegram.ext import JobQueue

_SHORTEST_RELAY = 6  # characters; anything shorter may as well be the host's own 네 or 감사합니다


class Spared(NamedTuple):
    everything: bool = False
    parts: tuple[str, ...] = ()
    heard: tuple[str, ...] = ()  # what users wrote in the update being handled, which the host may relay

    def relayed_in(self, text: str) -> list[str]:
        return [words for words in self.heard if len(words) >= _SHORTEST_RELAY or words == text]


_NOTHING = Spared()
spared: ContextVar[Spared] = ContextVar("maltu_spared", default=_NOTHING)


@contextmanager
def sparing(*parts: str, everything: bool = False) -> Iterator[None]:
    outer = spared.get()
    token = spared.set(Spared(everything or outer.everything, outer.parts + parts, outer.heard))
    try:
        yield
    finally:
        spared.reset(token)


def note_heard(update: Update) -> None:
    """Called for every update, since one task may handle them all in turn."""
    message, heard = update.effective_message, []
    for each in (message, message.reply_to_message) if message else ():
        if each and not (each.from_user and each.from_user.is_bot) and (text := each.text or each.caption):
            heard += text.split(maxsplit=1)[1:] if text.startswith("/") else [text]
    spared.set(spared.get()._replace(heard=tuple(heard)))


def keep_from_jobs(jobs: JobQueue[Any]) -> None:
    """Scheduling one job rewinds the timer of all, which would then run in the context of whoever scheduled it."""
    wakeup = jobs.scheduler.wakeup

    def wake_afresh() -> None:
        token = spared.set(_NOTHING)
        try:
            wakeup()
        finally:
            spared.reset(token)

    jobs.scheduler.wakeup = wake_afresh
