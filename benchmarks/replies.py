"""Play real conversations through the bot and print a sample of turns, to be judged by reading.

    python benchmarks/replies.py DATA [--half held-out|development] [--turns N] [--draw N]

DATA holds hulic/dev.jsonl, with a line {"group", "text"} for each message; docs/replies.md names its source.
Conversations at even positions are for development, and those at odd positions are held out.
"""

import argparse
import json
import random
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from pathlib import Path

from maltu import Engine

EVENING = datetime(2026, 3, 4, 19)
FIRST_POSITION = {"development": 0, "held-out": 1}


def turns(data: Path, half: str) -> Iterator[str]:
    rows = map(json.loads, (data / "hulic" / "dev.jsonl").read_text("utf-8").splitlines())
    chats = [[row["text"] for row in group] for _, group in groupby(rows, lambda row: row["group"])]
    engine = Engine()
    for chat, texts in enumerate(chats[FIRST_POSITION[half] :: 2]):
        for text in texts:
            yield f"{text}\t{engine.respond(chat, text, EVENING).reply.text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=FIRST_POSITION, default="held-out")
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--draw", type=int, default=1, help="which sample to print; no two share a turn")
    options = parser.parse_args()
    left, chance = list(turns(options.data, options.half)), random.Random(0)
    for _ in range(options.draw):
        drawn = chance.sample(range(len(left)), options.turns)
        sample = [left[position] for position in drawn]
        left = [turn for position, turn in enumerate(left) if position not in drawn]
    for number, turn in enumerate(sample, 1):
        print(f"{number}\t{turn}")


if __name__ == "__main__":
    main()
