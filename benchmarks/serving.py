"""`maltu serve` beside a bare python-telegram-bot echo bot: python -m benchmarks.serving [--users N]

Reads /proc, so it runs on Linux.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from maltu.training.relationship.corpus import read_corpus
from tests.bot.telegram.bot_api import BotApi
from tests.bot.telegram.processes import FLAT_OUT, SERVE, agree_for, running

ECHO = """
import os
from telegram.ext import Application, MessageHandler, filters

async def echo(update, context):
    await update.message.reply_text(update.message.text)

server = os.environ["MALTU_TELEGRAM_URL"]
app = Application.builder().token(os.environ["TELEGRAM_BOT_TOKEN"]).base_url(f"{server}/bot").build()
app.add_handler(MessageHandler(filters.TEXT, echo))
app.run_polling()
"""
UPDATES, WARM_UP = 3000, 300


class Usage(NamedTuple):
    cpu_seconds: float
    megabytes: float


def _usage(pid: int) -> Usage:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6)


def _texts() -> list[str]:
    return [message.text for chat in read_corpus()[::10] for message in chat.messages if message.text]


async def _exchange(api: BotApi, texts: list[str], count: int, chats: int) -> None:
    done = len(api.calls["sendMessage"])
    for number in range(done, done + count):
        api.say(number % chats + 1, texts[number % len(texts)])
    await api.until(lambda: len(api.calls["sendMessage"]) >= done + count, 600)


async def _rate(command: tuple[str, ...], chats: int) -> float:
    """Updates per CPU-second of the bot's process, start-up aside."""
    with tempfile.TemporaryDirectory() as home:
        texts = _texts()
        async with BotApi() as api:
            agree_for(api, range(1, chats + 1), Path(home))
            async with running(api, Path(home), command, **FLAT_OUT) as process:
                await _exchange(api, texts, WARM_UP, chats)
                before = _usage(process.pid)
                await _exchange(api, texts, UPDATES, chats)
                return UPDATES / (_usage(process.pid).cpu_seconds - before.cpu_seconds)


def measure() -> list[tuple[str, float]]:
    """Maltu's updates per CPU-second over the echo bot's."""
    echo = asyncio.run(_rate((sys.executable, "-c", ECHO), 300))
    print(f"echo bot: {echo:.0f} updates per CPU-second", file=sys.stderr)
    return [(f"serve, {chats:,} chats", asyncio.run(_rate(SERVE, chats)) / echo) for chats in (30, 300, 3000)]


async def _memory_and_stalls(users: int, home: Path) -> None:
    texts = _texts()
    async with BotApi() as api:
        agree_for(api, range(1, users + 1), home)
        async with running(api, home, **FLAT_OUT) as process:
            for tenth in range(1, 11):
                await _exchange(api, texts, users // 10, users)
                print(f"{tenth * users // 10:,} users: {_usage(process.pid).megabytes:.0f} MB")
            waits = []
            for _ in range(9):
                started = time.monotonic()
                api.say(1, "가나다라마바사아자차카타파하국" * 273)
                await api.ask(2, "안녕")
                await api.until(lambda started=started: api.sent[1][-1]["at"] > started)
                waits.append([1000 * (api.sent[chat][-1]["at"] - started) for chat in (1, 2)])
            long, short = map(statistics.median, zip(*waits, strict=True))
            print(f"a 4,095-character message takes {long:.0f} ms, and another chat's just behind it {short:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, help="measure memory over this many users, and stalls, instead")
    if users := parser.parse_args().users:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(_memory_and_stalls(users, Path(folder)))
    else:
        for name, ratio in measure():
            print(f"{name}: {ratio:.2f} times the echo bot")
