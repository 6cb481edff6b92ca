"""Play real conversations through the bot and print a sample of turns, each after the two before it, to be judged.

    python -m benchmarks.replies DATA [--half held-out|development] [--turns N] [--seed N]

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
        exchanges = []
        for text in texts:
            exchanges.append(f"user: {text}\nbot: {engine.respond(chat, text, EVENING).reply.text}")
            yield "\n".join(exchanges[-3:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=FIRST_POSITION, default="held-out")
    parser.add_argument("--turns", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sample = random.Random(options.seed).sample(list(turns(options.data, options.half)), options.turns)
    for number, turn in enumerate(sample, 1):
        print(f"# {number}\n{turn}\n")


if __name__ == "__main__":
    main()
