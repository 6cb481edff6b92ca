"""Work that needs the database, which a host's update must not wait long for."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from maltu.errors import MaltuError

T = TypeVar("T")

SECONDS = 2.0


class Patience:
    """While one call is overdue, others are refused at once, so they neither wait in turn nor use up the threads."""

    def __init__(self) -> None:
        self._overdue: set[asyncio.Future[Any]] = set()

    async def run(self, work: Callable[[], T]) -> T:
        if not self._overdue:
            call = asyncio.get_running_loop().run_in_executor(None, work)
            await asyncio.wait([call], timeout=SECONDS)
            if call.done():
                return call.result()
            self._overdue.add(call)
            call.add_done_callback(self._settle)
        raise MaltuError("The database is locked or slow; look for another program that holds it.")

    def _settle(self, call: asyncio.Future[Any]) -> None:
        self._overdue.remove(call)
        if not call.cancelled():
            call.exception()  # it was reported when it fell overdue
