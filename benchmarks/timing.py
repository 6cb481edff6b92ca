"""What the benchmarks share: clocks, and messages to time."""

import random
import time
from collections.abc import Callable

from maltu.training.relationship.corpus import read_corpus

Ratios = list[tuple[str, float]]


def best(work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.process_time) -> float:
    """The least time that `work` takes, as other processes can only add to it."""
    spans = []
    for _ in range(repeats):
        start = clock()
        work()
        spans.append(clock() - start)
    return min(spans)


def korean_messages(count: int, seed: int = 0) -> list[str]:
    """Lines of the corpus, each with the first word of another added, so that hardly any two are the same."""
    lines = [message.text for chat in read_corpus() if chat.name.startswith("ko") for message in chat.messages]
    choose = random.Random(seed).choice
    return [f"{choose(lines).split()[0]} {choose(lines)}" for _ in range(count)]


def show(ratios: Ratios) -> None:
    for name, ratio in ratios:
        print(f"{ratio:8.2f}  {name}", flush=True)
