"""Real processes, killed and signalled."""

import asyncio
import sys
from contextlib import AsyncExitStack

from tests.bot.telegram.bot_api import Faults
from tests.bot.telegram.processes import FLAT_OUT, FRIEND, Traffic, agree_for, free_port, running

DIES_ON_ONE_WORD = """
import os
from maltu.bot.pipeline import Pipeline
from maltu.cli import main

observe = Pipeline.observe
Pipeline.observe = lambda *given: os._exit(9) if given[-1].text == "독버섯" else observe(*given)
main()
"""


def traffic_of(api, home, messages, chats, database_url=None):
    agree_for(api, range(1, chats + 1), home, database_url)
    traffic = Traffic(api, range(1, chats + 1))
    traffic.send(messages)
    return traffic


async def test_kills_and_faults_lose_reorder_and_double_count_nothing(api, tmp_path):
    api.faults = Faults(too_many=0.003, server_error=0.02, timeout=0.005, redelivery=0.3)
    traffic, settings = traffic_of(api, tmp_path, 600, 30), FLAT_OUT | {"request_seconds": 1}
    for replies in 100, 300:
        async with running(api, tmp_path, **settings):
            await api.until(lambda replies=replies: traffic.replies() >= replies, 60)
    on_disk = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    async with running(api, tmp_path, **settings) as process:
        await api.until(traffic.is_done, 60)
        process.terminate()
        assert await process.wait() == 0
    assert traffic.audit(tmp_path)._replace(duplicates=0) == (0, 0, 0, 0)
    assert not any(text.encode() in on_disk for text in (*FRIEND, api.token))


async def test_sigterm_answers_what_was_received_exactly_once(api, tmp_path):
    traffic = traffic_of(api, tmp_path, 40, 20)
    async with running(api, tmp_path, **FLAT_OUT | {"send_rate": 30}) as process:
        await api.until(traffic.replies, 60)
        process.terminate()
        assert await process.wait() == 0
    assert traffic.audit(tmp_path) == (0, 0, 0, 0)


async def test_an_update_that_kills_the_process_is_set_aside_and_no_other(api, tmp_path):
    agree_for(api, [99], tmp_path)
    api.say(99, "독버섯")
    traffic, command = traffic_of(api, tmp_path, 20, 10), (sys.executable, "-c", DIES_ON_ONE_WORD, "serve")
    for _ in range(6):
        async with running(api, tmp_path, command, **FLAT_OUT) as process:
            assert await asyncio.wait_for(process.wait(), 60) == 9
    async with running(api, tmp_path, command, **FLAT_OUT) as process:
        assert "처리하지 못했" in (await api.next_sent(99))["text"]
        process.terminate()
        await process.wait()
    assert traffic.audit(tmp_path)._replace(duplicates=0) == (0, 0, 0, 0)


async def test_two_replicas_share_postgres_and_one_is_killed_midway(api, tmp_path, postgres_url):
    api.faults = Faults(redelivery=0.1)
    traffic = traffic_of(api, tmp_path, 1000, 40, postgres_url)
    ports, secret = [free_port(), free_port()], "a-secret-for-the-webhook"
    urls = [f"http://127.0.0.1:{port}/" for port in ports]
    settings = FLAT_OUT | {"database_url": postgres_url, "webhook_url": urls[0], "webhook_secret": secret}
    async with AsyncExitStack() as stack:
        doomed, survivor = [
            await stack.enter_async_context(running(api, tmp_path, webhook_port=port, **settings)) for port in ports
        ]
        await api.until(lambda: len(api.calls["setWebhook"]) == 2, 60)
        delivery = asyncio.create_task(api.deliver_by_webhook(urls, secret))
        await api.until(lambda: traffic.replies() >= 400, 60)
        doomed.kill()
        await api.until(traffic.is_done, 60)
        await delivery
        survivor.terminate()
        await survivor.wait()
    audit = traffic.audit(tmp_path, postgres_url)
    assert audit._replace(duplicates=0) == (0, 0, 0, 0)
    assert audit.duplicates <= len(traffic.chats)
