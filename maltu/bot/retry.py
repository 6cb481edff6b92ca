"""The one way to try again after a failure."""

import asyncio
import math
import random
from collections.abc import Awaitable, Callable
from datetime import timedelta
from time import monotonic
from typing import TypeVar

Result = TypeVar("Result")

_LONGEST_PAUSE = 15.0


class Backoff:
    """Counts failures in a row. Each one after the first `grace` is followed by a pause, twice as long as the last."""

    def __init__(self, first: float = 0.25, longest: float | None = None, *, grace: int = 0) -> None:
        self._first, self._longest, self._grace = first, longest or _LONGEST_PAUSE, grace
        self.failures, self._until = 0, 0.0

    @property
    def pause(self) -> float:
        """The seconds that are left of it."""
        return max(0.0, self._until - monotonic())

    def fail(self) -> None:
        self.failures += 1
        if (doublings := self.failures - self._grace - 1) >= 0:
            seconds = min(self._longest, self._first * 2 ** min(doublings, 10))
            self._until = monotonic() + seconds * random.uniform(0.75, 1)  # or all that failed together return together

    def succeed(self) -> None:
        self.failures = 0


def seconds_asked(error: Exception) -> float:
    """How long a server has told us to wait, or 0."""
    asked: float | timedelta = getattr(error, "retry_after", 0)
    return asked.total_seconds() if isinstance(asked, timedelta) else asked


async def retry(
    call: Callable[[], Awaitable[Result]], again: Callable[[Exception], bool], tries: float = math.inf
) -> Result:
    """`again` hears of every failure, and says whether another try could help."""
    backoff = Backoff()
    while True:
        try:
            return await call()
        except Exception as error:
            backoff.fail()
            if not again(error) or backoff.failures >= tries:
                raise
            await asyncio.sleep(seconds_asked(error) or backoff.pause)
