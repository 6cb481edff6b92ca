"""Towards the token's other users, and towards messages that are late or come by way of a channel."""

import re
import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.bot.telegram.bot_api import user
from tests.bot.telegram.processes import agree_for


async def test_removing_a_webhook_is_said_without_its_secret(api, serving, caplog):
    api.webhook = "https://shop.example/hook/secret-path"
    async with serving():
        await api.ask(1, "/help")
    assert "webhook at shop.example" in caplog.text
    assert "secret-path" not in caplog.text


async def test_the_kinds_of_update_are_left_at_telegrams_default(api, serving, caplog):
    asked = []

    async def note(method, parameters):
        if method == "getUpdates":
            asked.append(parameters["allowed_updates"])

    api.interfere = note
    async with serving():
        await api.ask(1, "/help")
    assert set(map(tuple, asked)) == {()}
    assert "webhook" not in caplog.text


async def test_a_late_reply_says_so_once_and_gives_the_present_time(api, serving, tmp_path):
    then = int(time.time()) - 5 * 3600
    agree_for(api, [1, 2], tmp_path)
    async with serving():
        assert "늦어서" not in (await api.ask(2, "안녕하세요"))["text"]
        first, second = [(await api.ask(1, text, date=then))["text"] for text in ("안녕하세요", "지금 몇 시예요?")]
    assert ["늦어서" in text for text in (first, second)] == [True, False]
    now = datetime.now(ZoneInfo("Asia/Seoul"))
    assert int(re.search(r"(\d+)시", second)[1]) % 12 in {now.hour % 12, (now - timedelta(minutes=1)).hour % 12}


async def test_a_channels_direct_message_is_answered_in_its_topic(api, serving):
    topic = {"topic_id": 77, "user": user(3)}
    async with serving():
        reply = await api.ask(-9, "/help", 3, direct_messages_topic=topic, is_topic_message=True, message_thread_id=77)
    assert (reply["direct_messages_topic_id"], reply.get("message_thread_id")) == (77, None)
