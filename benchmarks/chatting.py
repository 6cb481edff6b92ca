"""A turn and a restyling beside Kiwi alone, and the time to the first reply."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from benchmarks.timing import Ratios, best, korean_messages, show
from maltu import Engine, restyle
from maltu.language.korean.morphemes import kiwi

NOW = datetime(2026, 3, 4, 19)
CHAT_LENGTH = 20


def _each(work: Callable[[str], object], texts: Sequence[str], repeats: int = 3) -> float:
    return best(lambda: list(map(work, texts)), repeats)


def _inputs() -> dict[str, list[str]]:
    lines = korean_messages(4000)
    return {
        "one word": list(dict.fromkeys(line.split()[-1] for line in lines)),
        "a chat message": lines,
        "4,096 characters": [" ".join(lines[start : start + 400])[:4096] for start in range(0, 3600, 180)],
    }


def _chats(engine: Engine, name: str, texts: Sequence[str]) -> None:
    for number, text in enumerate(texts):
        engine.respond(f"{name} {number // CHAT_LENGTH}", text, NOW)


def _command(texts: Sequence[str]) -> tuple[float, float]:
    """The CPU and wall seconds of `maltu chat --json`."""
    lines = "".join(json.dumps({"chat": n // CHAT_LENGTH, "text": text}) + "\n" for n, text in enumerate(texts))
    cpu, wall = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "maltu", "chat", "--json"], input=lines.encode(), capture_output=True, check=True
    )
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu, time.perf_counter() - wall


def _late_turns(engine: Engine, texts: Sequence[str]) -> float:
    """The same messages as turns 10 to 19 of many chats, and as one chat's turns from 10,000 on."""
    for number in range(10_000):
        engine.respond("long", texts[number % len(texts)], NOW)
    early = late = 0.0
    for start in range(0, 2000, CHAT_LENGTH):
        opening, timed = texts[start : start + 10], texts[start + 10 : start + CHAT_LENGTH]
        _each(partial(engine.respond, f"short {start}", time=NOW), opening, 1)
        early += _each(partial(engine.respond, f"short {start}", time=NOW), timed, 1)
        late += _each(partial(engine.respond, "long", time=NOW), timed, 1)
    return late / early


def measure() -> Ratios:
    inputs, engine, ratios = _inputs(), Engine(), []
    floors = {name: _each(kiwi().tokenize, texts) for name, texts in inputs.items()}
    for name, texts in inputs.items():
        ratios.append((f"Engine.respond / Kiwi, {name}", best(partial(_chats, engine, name, texts)) / floors[name]))
    for name, texts in inputs.items():
        slowest = max(_each(partial(restyle, level=level), texts) for level in ("formal", "polite", "casual"))
        ratios.append((f"restyle to the slowest level / Kiwi, {name}", slowest / floors[name]))

    texts = inputs["a chat message"]
    start_cpu, start_wall = min(_command(["안녕"]) for _ in range(3))
    whole = min(_command(texts)[0] for _ in range(3))
    load_kiwi = [sys.executable, "-c", "from maltu.language.korean.morphemes import split; split('안녕')"]
    kiwi_wall = best(partial(subprocess.run, load_kiwi, check=True), clock=time.perf_counter)
    return [
        *ratios,
        ("a turn of `chat --json` / Kiwi, a chat message", (whole - start_cpu) / floors["a chat message"]),
        ("the 10,000th turn / the 10th", _late_turns(engine, texts)),
        ("start to first reply / loading Kiwi alone", start_wall / kiwi_wall),
        ("start to first reply, seconds", start_wall),
    ]


if __name__ == "__main__":
    show(measure())
