"""One real message at a time, beside Kiwi alone: python -m benchmarks.turn DATA

DATA holds hulic/dev.jsonl, with a line {"group", "text"} for each message.
"""

import resource
import sys
from itertools import count, groupby
from pathlib import Path
from statistics import median

from benchmarks.timing import Ratios, best, show
from maltu import Engine
from maltu.language.korean.morphemes import kiwi
from maltu.training.public_sets import read_set

BLOCK = 5  # chats; each block is timed next to its baseline, as a machine's speed drifts

_chat_numbers = count()


def _cpu(work, chats) -> float:
    messages = [(number, text) for chat, number in zip(chats, _chat_numbers, strict=False) for text in chat]
    return best(lambda: [work(*message) for message in messages], 1)


def measure(data: Path) -> Ratios:
    rows = read_set(data, "hulic/dev.jsonl")
    chats = [[row["text"] for row in chat] for _, chat in groupby(rows, lambda row: row["group"])]
    blocks = [chats[start : start + BLOCK] for start in range(0, len(chats), BLOCK)]
    engine, ratios = Engine(), []
    for work in engine.read, engine.respond:
        each = [_cpu(work, block) / _cpu(lambda _, text: kiwi().tokenize(text), block) for block in blocks]
        ratios.append((f"Engine.{work.__name__} / Kiwi", median(each)))
    return [*ratios, ("peak megabytes", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)]


if __name__ == "__main__":
    show(measure(Path(sys.argv[1])))
