"""Many callers, one transaction."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Calls `work` in the executor with all the items that came in during its last call. They share its result."""

    def __init__(self, executor: Executor, work: Callable[[Sequence[Item]], Result]) -> None:
        self._executor = executor
        self._work = work
        self._queued: list[tuple[Item, asyncio.Future[Result]]] = []
        self._runner: asyncio.Task[None] | None = None

    def __call__(self, item: Item) -> asyncio.Future[Result]:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._queued.append((item, future))
        if self._runner is None or self._runner.done():
            self._runner = asyncio.create_task(self._run())
        return future

    async def _run(self) -> None:
        while self._queued:
            batch, self._queued = self._queued, []
            call = asyncio.wrap_future(self._executor.submit(self._work, [item for item, _ in batch]))
            await asyncio.wait([call])
            error = call.exception()
            for _, future in batch:
                if future.cancelled():
                    continue
                if error:
                    future.set_exception(error)
                else:
                    future.set_result(call.result())
