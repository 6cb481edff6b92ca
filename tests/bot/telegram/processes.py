"""Bots as real processes against the loopback Bot API, and an audit of what they answered."""

import asyncio
import os
import socket
import sys
from collections import defaultdict
from contextlib import asynccontextmanager, closing, suppress
from itertools import cycle, pairwise
from typing import NamedTuple

from maltu.bot.conversation import Conversation
from maltu.bot.keeping import Place
from maltu.bot.store.records import Store
from maltu.settings import Settings

SECRET_KEY = "the key of the tests, and of nothing else"
SERVE = (sys.executable, "-m", "maltu", "serve")
# Every message gets a reply of its own that quotes it, as fast as the bot can go.
FLAT_OUT = {"send_rate": 0, "flood_limit": 0, "burst_seconds": 0, "always_quote": True}
FRIEND = ("야 지금 어디냐 ㅋㅋ", "배고픈데 치킨이나 먹자", "아 진짜 빨리 좀 와 ㅋㅋㅋ", "너 또 늦으면 죽는다 임마")
CLIENT = ("부장님 안녕하십니까", "견적서 첨부해 드렸습니다", "확인 부탁드립니다", "내일 오전에 방문하겠습니다")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@asynccontextmanager
async def running(api, home, command=SERVE, **settings):
    """The process is killed without warning at the end of the block. Its output goes to `home / "log"`."""
    settings = {"home": home, "secret_key": SECRET_KEY, "telegram_url": api.url} | settings
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MALTU_")}
    environment |= {f"MALTU_{name.upper()}": str(value) for name, value in settings.items() if value is not None}
    environment |= {"TELEGRAM_BOT_TOKEN": api.token, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    with (home / "log").open("ab") as log:
        process = await asyncio.create_subprocess_exec(*command, env=environment, stdout=log, stderr=log)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def open_store(home, database_url=None):
    return closing(Store(Settings(home=home, secret_key=SECRET_KEY, database_url=database_url)))


def agree_for(api, chats, home, database_url=None):
    with open_store(home, database_url) as store:
        places = [Place(api.me["id"], chat, chat) for chat in chats]
        changes = [store.change(place, Conversation(consented=True), is_new=True) for place in places]
        with store.database.engine.begin() as connection:
            store.write(connection, changes)


class Audit(NamedTuple):
    lost: int
    reordered: int
    duplicates: int
    miscounted: int  # chats whose stored session does not hold exactly the messages sent


class Traffic:
    """Messages over many chats, for a bot that runs with FLAT_OUT."""

    def __init__(self, api, chats):
        self.api, self.chats = api, chats
        self.asked = defaultdict(list)
        self._turns = cycle(chats)
        self._quoted, self._seen = set(), 0

    def send(self, count):
        for _ in range(count):
            chat = next(self._turns)
            script = FRIEND if chat % 2 else CLIENT
            update = self.api.say(chat, script[len(self.asked[chat]) % len(script)])
            self.asked[chat].append(update["message"]["message_id"])

    def replies(self):
        """How many messages have been answered, once or more."""
        calls = self.api.calls["sendMessage"]
        self._quoted.update(call["reply_parameters"]["message_id"] for call in calls[self._seen :])
        self._seen = len(calls)
        return len(self._quoted)

    def answered(self, chat):
        return [reply["reply_parameters"]["message_id"] for reply in self.api.sent[chat]]

    def is_done(self):
        return self.replies() == sum(map(len, self.asked.values()))

    def audit(self, home, database_url=None):
        answered = {chat: self.answered(chat) for chat in self.asked}
        with open_store(home, database_url) as store:
            kept = {chat: store.load(Place(self.api.me["id"], chat, chat)) for chat in self.asked}
        return Audit(
            lost=sum(len(set(asked) - set(answered[chat])) for chat, asked in self.asked.items()),
            reordered=sum(later < earlier for ids in answered.values() for earlier, later in pairwise(ids)),
            duplicates=sum(len(ids) - len(set(ids)) for ids in answered.values()),
            miscounted=sum(kept[chat].relationship.session.messages != len(ids) for chat, ids in self.asked.items()),
        )


def stored(api, home, chat, user=None):
    with open_store(home) as store:
        return store.load(Place(api.me["id"], chat, user or chat))


def outcomes(service, outcome):
    return service.metrics.registry.get_sample_value("maltu_updates_total", {"outcome": outcome}) or 0
