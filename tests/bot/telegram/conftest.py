import asyncio
from contextlib import asynccontextmanager

import pytest

from maltu.bot.telegram.service.lifecycle import Service
from maltu.bot.telegram.service.settings import ServiceSettings
from tests.bot.store.databases import database_url, postgres_url
from tests.bot.telegram.bot_api import BotApi
from tests.bot.telegram.processes import SECRET_KEY

__all__ = ["database_url", "postgres_url"]


@pytest.fixture
async def api(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    async with BotApi() as api:
        yield api


@pytest.fixture
def serving(api, tmp_path):
    """The service in this process: unpaced unless told otherwise, and drained at the end of the block."""

    @asynccontextmanager
    async def serve(**settings):
        usual = {"home": tmp_path, "secret_key": SECRET_KEY, "telegram_token": api.token, "telegram_url": api.url}
        service = Service(ServiceSettings(**usual | {"send_rate": 0, "burst_seconds": 0} | settings))
        stop = asyncio.Event()
        task = asyncio.create_task(service.run(stop))
        try:
            yield service
        finally:
            stop.set()
            await task

    return serve
