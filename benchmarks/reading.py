"""Reading an export, beside kakaotalk-msg-preprocessor (the `bench` extra)."""

import tempfile
from functools import partial
from pathlib import Path

import kakaotalk_msg_preprocessor as peer

from benchmarks.timing import Ratios, best, korean_messages, show
from maltu.cli.read import portraits
from maltu.exports import read_chats
from maltu.language.korean.morphemes import kiwi
from tests.exports.layouts import LAYOUTS, conversation, save

MESSAGES = 200_000
PEER_LAYOUTS = {"android": "android_ko", "windows": "window_ko"}


def _read(path: Path) -> None:
    list(read_chats(path))


def portrait_ratio() -> float:
    texts = korean_messages(100_000)
    with tempfile.TemporaryDirectory() as folder:
        path = save(Path(folder, "chat.txt"), conversation(texts, minutes=5))
        analyser = kiwi()
        ours = best(lambda: portraits(list(read_chats(path))), 1)
        return ours / best(lambda: sum(map(len, analyser.tokenize(texts))), 1)


def measure() -> Ratios:
    ratios = []
    messages = conversation(korean_messages(MESSAGES))
    with tempfile.TemporaryDirectory() as folder:
        for name, peer_name in PEER_LAYOUTS.items():
            path = save(Path(folder, f"{name}.txt"), messages, LAYOUTS[name])
            ours = best(partial(_read, path))
            ratios.append(
                (f"{name} export: times as fast as the peer", best(partial(peer.parse, peer_name, path)) / ours)
            )
            save(path, conversation([m.text for m in messages] * 10), LAYOUTS[name])
            ratios.append((f"ten times the {name} export / the export", best(partial(_read, path)) / ours))
    return [*ratios, ("`read` on 100,000 messages / Kiwi's batch analysis", portrait_ratio())]


if __name__ == "__main__":
    show(measure())
