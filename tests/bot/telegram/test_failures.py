"""`maltu serve` when Telegram, a message or the operator goes wrong."""

import asyncio
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import aiohttp
import pytest
import sqlalchemy as sql

from maltu import MaltuError
from maltu.bot import retry
from maltu.bot.store.database import records
from maltu.bot.store.inbox import Inbox, InboxError
from maltu.bot.store.records import today
from maltu.bot.telegram.service import upkeep
from maltu.models.relationship.bundle import DEFAULT_BUNDLE
from tests.bot.telegram.bot_api import refusal
from tests.bot.telegram.processes import FRIEND, agree_for, free_port, open_store, outcomes, running, stored

WEBHOOK_SECRET = "a-secret-for-the-webhook"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retry, "_LONGEST_PAUSE", 0.01)
    monkeypatch.setattr(upkeep, "_WATCH_SECONDS", 0.02)


def refuse(api, method, times, *reason, chat=None, **parameters):
    """Returns the times of the refusals."""
    refused = []

    async def interfere(called, given):
        if called == method and len(refused) < times and chat in (None, given.get("chat_id")):
            refused.append(time.monotonic())
            return refusal(*reason, **parameters)
        return None

    api.interfere = interfere
    return refused


async def until_listening(port):
    connect = partial(asyncio.open_connection, "127.0.0.1", port)
    _, writer = await retry.retry(connect, lambda error: isinstance(error, OSError), tries=2000)
    writer.close()


@pytest.fixture
def full_disk(monkeypatch):
    """The inbox takes nothing until this list is emptied. It grows with each failure."""
    failures, add = [None], Inbox.add

    async def failing(*given):
        if failures:
            failures.append(None)
            raise InboxError("the disk is full")
        await add(*given)

    monkeypatch.setattr(Inbox, "add", failing)
    return failures


async def test_a_429_is_waited_out(api, serving):
    refused = refuse(api, "sendMessage", 1, 429, "Too Many Requests", retry_after=1)
    async with serving():
        assert (await api.ask(1, "안녕"))["at"] >= refused[0] + 1


@pytest.mark.parametrize(
    ("method", "status"), [("sendMessage", 502), ("getUpdates", 502), ("getUpdates", 409)], ids=str
)
async def test_an_outage_loses_nothing(api, serving, method, status):
    refused = refuse(api, method, 20, status, "Try later")
    async with serving():
        await api.ask(1, "안녕")
    assert (len(refused), len(api.sent[1])) == (20, 1)


@pytest.mark.parametrize("status", [400, 403])
async def test_a_refusal_for_good_is_not_retried(api, serving, status):
    refused = refuse(api, "sendMessage", 99, status, "No")
    async with serving() as service:
        api.say(1, "안녕")
        await api.until(lambda: outcomes(service, "undeliverable"))
    assert len(refused) == 1


async def test_a_reply_that_alone_keeps_failing_is_given_up(api, serving):
    refuse(api, "sendMessage", 10**6, 500, "Internal Server Error", chat=1)
    async with serving(flood_limit=0) as service, asyncio.timeout(20):
        api.say(1, "안녕")
        while not outcomes(service, "undeliverable"):
            await api.ask(2, "안녕")


@pytest.mark.parametrize("told_by", ["message", "error"])
async def test_state_follows_a_migrated_group(api, serving, tmp_path, told_by):
    async with serving() as service:
        await api.agree(-5, sender=1)
        if told_by == "message":
            api.say(-5, sender=1, migrate_to_chat_id=-1005)
            await api.until(lambda: outcomes(service, "migration"))
        else:
            refuse(api, "sendMessage", 1, 400, "Upgraded", migrate_to_chat_id=-1005)
            api.say(-5, "레나야 안녕", sender=1)
            await api.next_sent(-1005)
    assert stored(api, tmp_path, -5, 1) is None
    assert stored(api, tmp_path, -1005, 1).consented


async def test_a_message_that_keeps_failing_is_set_aside_alone_and_unquoted(api, serving, tmp_path, caplog):
    agree_for(api, [1], tmp_path)
    for text in "안녕", "독버섯", "뭐 해":
        api.say(1, text)
    async with serving(burst_seconds=0.01) as service:
        observe = service.engine.pipeline.observe

        def fragile(conversation, *messages):
            observation = observe(conversation, *messages)
            if poison := [incoming.text for incoming in messages if incoming.text == "독버섯"]:
                raise KeyError(poison)
            return observation

        service.engine.pipeline.observe = fragile
        await api.until(lambda: len(api.sent[1]) == 3)
    assert (outcomes(service, "answered"), outcomes(service, "set_aside")) == (2, 1)
    assert stored(api, tmp_path, 1).relationship.session.messages == 2
    assert "KeyError" in caplog.text
    assert "독버섯" not in caplog.text


async def test_a_damaged_record_stops_no_referral_and_is_kept_until_it_is_forgotten(api, serving, tmp_path):
    agree_for(api, [1], tmp_path)
    with open_store(tmp_path) as store, store.database.engine.begin() as connection:
        connection.execute(sql.update(records).values(body=b"\x01damaged"))
    async with serving():
        assert "/forget" in (await api.ask(1, "/start"))["text"]
        assert "109" in (await api.ask(1, "죽고 싶어요"))["text"]
        assert "119" in (await api.ask(1, "아니요"))["text"]
        explanation = await api.ask(1, "점심 메뉴 추천해 줘")
        with pytest.raises(MaltuError):
            stored(api, tmp_path, 1)
        api.press(explanation)
        await api.next_sent(1)
    assert stored(api, tmp_path, 1) is None


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        ({"telegram_token": None}, "@BotFather"),
        ({"telegram_token": "my token"}, "does not look like"),
        ({"telegram_token": "1:wrong"}, "rejected the token"),
        ({"telegram_url": "telegram"}, "not a web address"),
        ({"webhook_url": "https://127.0.0.1/"}, "MALTU_WEBHOOK_SECRET"),
        ({"allowed": "@me"}, "MALTU_ALLOWED"),
    ],
)
async def test_a_bad_setting_gets_one_sentence(serving, settings, cure):
    with pytest.raises(MaltuError, match=cure):
        async with serving(**settings):
            pass


async def test_the_webhook_takes_only_sound_updates_with_the_secret_and_each_once(api, serving):
    port, metrics_port = free_port(), free_port()
    url, update = f"http://127.0.0.1:{port}/", api.say(1, "안녕")
    hook = {"webhook_url": url, "webhook_secret": WEBHOOK_SECRET, "webhook_port": port, "metrics_port": metrics_port}
    async with serving(**hook) as service, aiohttp.ClientSession() as session:

        async def post(secret, **body):
            headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
            async with session.post(f"{url}any/path", headers=headers, **body) as response:
                return response.status

        await until_listening(port)
        assert [await post(secret, json=update) for secret in (None, "wrong", "비밀")] == [403] * 3
        assert [await post(WEBHOOK_SECRET, json=body) for body in ([], {"update_id": "1"})] == [400] * 2
        with suppress(aiohttp.ClientError):  # the connection may be closed before all of it is sent
            assert await post(WEBHOOK_SECRET, json=api.say(2, "안녕") | {"padding": "x" * 2**20}) == 400
        assert [await post(WEBHOOK_SECRET, json=update) for _ in range(2)] == [200] * 2
        await api.until(lambda: outcomes(service, "answered"))
        assert (await session.get(f"{url}healthz")).status == 200
        assert (await session.get(f"{url}metrics")).status != 200
        metrics = await (await session.get(f"http://127.0.0.1:{metrics_port}/metrics")).text()
    assert 'maltu_updates_total{outcome="answered"} 1.0' in metrics
    assert api.calls["setWebhook"][0]["secret_token"] == WEBHOOK_SECRET
    assert (len(api.sent[1]), len(api.sent[2])) == (1, 0)


async def test_a_replaced_bundle_is_loaded_and_a_bad_one_is_not(api, serving, tmp_path):
    model = tmp_path / "model.maltu"
    shutil.copy(DEFAULT_BUNDLE, model)
    agree_for(api, [1], tmp_path)
    async with serving(model=model) as service:
        reader, registry = service.engine.pipeline.relationship, service.metrics.registry
        first = reader.bundle
        for text in FRIEND:
            await api.ask(1, text)
        model.write_text("not a bundle")
        await api.until(lambda: registry.get_sample_value("maltu_model_reloads_total", {"outcome": "refused"}))
        assert reader.bundle is first
        shutil.copy(DEFAULT_BUNDLE, model)
        await api.until(lambda: reader.bundle is not first)
        await api.ask(1, "떡볶이")
    assert stored(api, tmp_path, 1).register.register == "casual"


async def test_no_poll_confirms_what_could_not_be_stored_not_even_the_last(api, serving, full_disk):
    api.say(1, "안녕")
    async with serving():
        await api.until(lambda: len(full_disk) > 3)
    assert (len(api.unconfirmed), api.sent[1]) == (1, [])
    async with serving():
        await api.until(lambda: len(full_disk) > 9)
        full_disk.clear()
        await api.until(lambda: not api.unconfirmed)
    assert len(api.sent[1]) == 1


async def test_the_webhook_asks_again_for_what_could_not_be_stored(api, serving, full_disk):
    url = f"http://127.0.0.1:{(port := free_port())}/"
    api.say(1, "안녕")
    async with serving(webhook_url=url, webhook_secret=WEBHOOK_SECRET, webhook_port=port):
        delivery = asyncio.create_task(api.deliver_by_webhook([url], WEBHOOK_SECRET))
        await api.until(lambda: len(full_disk) > 3)
        full_disk.clear()
        await delivery
    assert len(api.sent[1]) == 1


async def test_a_lower_id_after_a_quiet_week_is_not_confirmed_unseen(api, serving):
    offsets = []

    async def quiet(method, parameters):
        if method == "getUpdates":
            offsets.append(parameters.get("offset"))
            parameters["timeout"] = 0.01

    api.interfere = quiet
    api.push(update_id=5000, message=api.message(1, "안녕"))
    async with serving():
        await api.until(lambda: 5001 in offsets[:-1])
        await api.ask(2, "안녕")


async def test_a_token_revoked_while_polling_ends_the_service(api, tmp_path):
    refuse(api, "getUpdates", 99, 401, "Unauthorized")
    async with running(api, tmp_path) as process:
        assert await asyncio.wait_for(process.wait(), 60) == 1
    log = (tmp_path / "log").read_text()
    assert "rejected the token" in log
    assert "Traceback" not in log
    assert api.token not in log


async def test_a_port_in_use_gets_one_sentence(api, serving):
    taken = int(api.url.rpartition(":")[2])
    hook = {"webhook_url": api.url, "webhook_secret": WEBHOOK_SECRET, "webhook_port": taken}
    for settings in hook, {"metrics_port": taken}:
        with pytest.raises(MaltuError, match="free port"):
            async with serving(**settings):
                pass


async def test_updates_that_format_1_left_waiting_are_answered(api, serving, tmp_path):
    """The file holds user 1's consent press, /register casual and a message, and a greeting in a group's topic.

    It is never to be regenerated.
    """
    shutil.copy(Path(__file__).with_name("inbox_format_1.db"), tmp_path / "maltu.db")
    with closing(sqlite3.connect(tmp_path / "maltu.db")) as database, database:
        database.execute("UPDATE maltu_inbox SET day = ?", [today()])  # or they would have expired
    async with serving() as service:
        await api.until(lambda: outcomes(service, "answered") == 4)
    assert (len(api.sent[1]), api.sent[-100][0]["message_thread_id"]) == (3, 7)
    conversation = stored(api, tmp_path, 1)
    assert (conversation.register.wish, conversation.relationship.session.messages) == ("casual", 1)
