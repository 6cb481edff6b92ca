"""What the service does by the clock: loading a replaced bundle, and expiring old data."""

import asyncio
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from maltu.bot.engine import Engine
from maltu.bot.store.records import Store
from maltu.bot.telegram.faults import log, log_fault
from maltu.bot.telegram.service.metrics import Metrics
from maltu.errors import MaltuError

_WATCH_SECONDS = 1
_SCRUB_SECONDS = 60
_SCRUBS_PER_EXPIRY = 60


def file_version(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns


async def follow_bundle(path: Path, loaded: tuple[int, ...], engine: Engine, metrics: Metrics) -> None:
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        if (current := file_version(path)) == loaded:
            continue
        loaded = current
        try:
            await asyncio.to_thread(engine.load_model, path)
        except (MaltuError, OSError) as error:
            metrics.reloads.labels("refused").inc()
            log.error("The old model stays in place: %s", error)
        else:
            metrics.reloads.labels("loaded").inc()
            log.info("Loaded the new model from %s.", path)


async def keep_tidy(store: Store) -> None:
    while True:
        for chore in [store.database.scrub] * (_SCRUBS_PER_EXPIRY - 1) + [store.expire]:
            await asyncio.sleep(_SCRUB_SECONDS)
            try:
                await asyncio.to_thread(chore)
            except SQLAlchemyError as error:
                log_fault("Old data could not be cleared yet", error)
