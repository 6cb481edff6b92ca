"""`maltu serve` through injected faults and kill -9: python -m benchmarks.soak"""

import argparse
import asyncio
import random
import tempfile
import time
from pathlib import Path

from tests.bot.telegram.bot_api import BotApi, Faults
from tests.bot.telegram.processes import FLAT_OUT, Traffic, agree_for, running

FAULTS = Faults(too_many=0.002, server_error=0.01, timeout=0.002, redelivery=0.1, stall_seconds=6)
PATIENCE_SECONDS = 180


async def soak(updates: int, chats: int, kills: int, send_rate: int, home: Path) -> bool:
    chance, started = random.Random(0), time.monotonic()
    settings = FLAT_OUT | {"request_seconds": 5, "send_rate": send_rate}
    async with BotApi(faults=FAULTS) as api:
        traffic = Traffic(api, range(1, chats + 1))
        agree_for(api, traffic.chats, home)
        share = updates // (kills + 1)
        for life in range(kills):
            traffic.send(share)
            deadly = (life + chance.uniform(0.2, 0.9)) * share
            async with running(api, home, **settings):
                await api.until(lambda deadly=deadly: traffic.replies() >= deadly, PATIENCE_SECONDS)
        traffic.send(updates - kills * share)
        async with running(api, home, **settings) as process:
            await api.until(traffic.is_done, PATIENCE_SECONDS)
            process.terminate()
            await process.wait()
    audit = traffic.audit(home)
    print(f"{updates:,} updates over {chats} chats, {kills} kills, {time.monotonic() - started:.0f} s")
    print("injected:", ", ".join(f"{fault} {count}" for fault, count in api.injected.items()))
    print(", ".join(f"{name} {count}" for name, count in audit._asdict().items()))
    return not (audit.lost or audit.reordered or audit.miscounted)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in ("--updates", 20_000), ("--chats", 500), ("--kills", 20), ("--send-rate", 0):
        parser.add_argument(option, type=int, default=default)
    with tempfile.TemporaryDirectory() as folder:
        raise SystemExit(not asyncio.run(soak(**vars(parser.parse_args()), home=Path(folder))))
