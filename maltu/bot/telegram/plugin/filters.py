"""Handler filters on what Maltu has read."""

from collections.abc import Callable, Sequence
from typing import get_args

from telegram import Update
from telegram.ext.filters import UpdateFilter

from maltu.errors import MaltuError
from maltu.models.reading import MOODS, Concern, Mood, Reading
from maltu.people import RELATIONSHIPS, Relationship


class _Among(UpdateFilter):
    def __init__(
        self, kind: str, wanted: Sequence[str], known: Sequence[str], value: Callable[[Update], str | None]
    ) -> None:
        if not wanted or not set(wanted) <= set(known):
            raise MaltuError(f"The {kind} filter takes one or more of {', '.join(known)}.")
        super().__init__(f"maltu.filters.{kind}({', '.join(wanted)})")
        self._wanted, self._value = wanted, value

    def filter(self, update: Update) -> bool:
        return self._value(update) in self._wanted


class Filters:
    """They combine with python-telegram-bot's own by `&`, `|` and `~`."""

    def __init__(
        self, reading: Callable[[Update], Reading | None], concern: Callable[[Update], Concern | None]
    ) -> None:
        self._reading, self._concern = reading, concern

    def relationship(self, *labels: Relationship) -> UpdateFilter:
        def label(update: Update) -> str | None:
            return reading.label if (reading := self._reading(update)) else None

        return _Among("relationship", labels, RELATIONSHIPS, label)

    def mood(self, *moods: Mood) -> UpdateFilter:
        def mood(update: Update) -> str | None:
            return reading.mood if (reading := self._reading(update)) else None

        return _Among("mood", moods, MOODS, mood)

    def concern(self, *concerns: Concern) -> UpdateFilter:
        """Any concern if none is named. It needs no consent."""
        return _Among("concern", concerns or get_args(Concern), get_args(Concern), self._concern)
