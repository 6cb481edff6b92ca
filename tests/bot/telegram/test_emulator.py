"""A second opinion: lo-bot-api-emulator checks each call against a contract that is not ours."""

import pytest
from aiohttp import web
from lo_bot_api_emulator import LoBotApiEmulator

from tests.bot.telegram.processes import FRIEND, outcomes


@pytest.fixture
async def emulated():
    emulator = LoBotApiEmulator()
    runner = web.AppRunner(emulator.app(), access_log=None, shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    yield emulator, f"http://127.0.0.1:{runner.addresses[0][1]}"
    await runner.cleanup()


async def test_the_emulator_takes_a_whole_conversation(api, serving, emulated):
    emulator, url = emulated
    agreeing = {"inline_keyboard": [[{"callback_data": "maltu:1:/consent yes"}]]}
    updates = [api.say(1, "/start"), api.press({"chat_id": 1, "text": "안내", "reply_markup": agreeing})]
    updates += [api.say(1, text) for text in (*FRIEND, "/register", "/export")]
    async with serving(telegram_url=url, burst_seconds=0.05) as service:
        for number, update in enumerate(updates, 1):
            await emulator.enqueue_update(update, token=api.token)
            await api.until(lambda number=number: outcomes(service, "answered") == number)
    assert {request["status"] for request in emulator.requests} == {200}
    methods = {request["method"] for request in emulator.requests}
    assert methods >= {"setMyCommands", "answerCallbackQuery", "sendChatAction", "sendMessage", "sendDocument"}
