"""The concern model: python -m benchmarks.crisis DATA [--held-out], where DATA holds the public sets.

It prints alarms on real text, and the cost against Kiwi. With --held-out it fits the model again without a sixth of
the freely written rows, and scores those.
"""

import sys
import time
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from zlib import crc32

from maltu.features.grams import hashed_grams
from maltu.language.analysis import MAX_CHARACTERS, analyse, analyse_many
from maltu.language.korean.morphemes import kiwi
from maltu.models.concern import ConcernState, gravest, judge
from maltu.models.concern.network import Network
from maltu.models.concern.verdict import CONCERN_OF
from maltu.training.concern.examples import WRITTEN, written_rows
from maltu.training.concern.recipe import fit
from maltu.training.public_sets import read_set

_SHORT = 20  # characters


def _verdicts(messages, network=None):
    state = ConcernState()
    return [judge(state, analysis, hashed_grams(analysis), 0, network) for analysis in analyse_many(messages)]


def _report(name, verdicts, concern=None):
    shares = {
        "found": [each.concern == concern if concern else each.concern not in (None, "loss") for each in verdicts],
        "any finding": [bool(each.finding) for each in verdicts],
        "uneasy": [each.uneasy for each in verdicts],
    }
    print(f"{name} ({len(verdicts)}):", *(f"{key} {sum(flags) / len(flags):.2%}" for key, flags in shares.items()))


def held_out(folder):
    # Rows of the other files have near twins, which would flatter the score.
    free = written_rows([path for path in WRITTEN if not path.stem.endswith(("plain", "short"))])
    held = {row for row in free if crc32(row.text.encode()) % 6 == 1}
    network = Network(fit(folder, [row for row in written_rows() if row not in held]).arrays)
    groups = defaultdict(list)
    for label, text in held:
        groups["en" if text.isascii() else "ko", CONCERN_OF.get(label, label)].append(
            gravest(_verdicts(text.split(" / "), network))
        )
    for (language, kind), verdicts in sorted(groups.items()):
        _report(f"{language} {kind}", verdicts, kind if kind in CONCERN_OF.values() else None)


def _cost(name, texts):
    messages = [(analysis, hashed_grams(analysis)) for analysis in map(analyse, texts)]
    state, start = ConcernState(), time.process_time()
    for analysis, grams in messages:
        judge(state, analysis, grams, 0)
    middle = time.process_time()
    for text in texts:
        kiwi().tokenize(text)
    print(f"{name}: {(middle - start) / (time.process_time() - middle):.2f} of Kiwi's time")


def real_text(folder):
    hulic = read_set(folder, "hulic/dev.jsonl")
    sets = {
        "hulic": [[row["text"] for row in chat] for _, chat in groupby(hulic, lambda row: row["group"])],
        "dailydialog": [
            [turn["text"] for turn in row["turns"][side::2]]
            for row in read_set(folder, "dailydialog/valid.jsonl")
            for side in (0, 1)
        ],
        "apeach hate": [[row["text"]] for row in read_set(folder, "apeach/dev.jsonl") if row["label"] == "hate"],
    }
    for name, chats in sets.items():
        _report(name, [verdict for chat in chats for verdict in _verdicts(chat)])
    texts = [row["text"] for row in hulic]
    _cost("short messages", [text for text in texts if len(text) <= _SHORT])
    _cost("all messages", texts)
    _cost("longest messages", [" ".join(texts[start:])[:MAX_CHARACTERS] for start in range(0, 3000, 150)])


if __name__ == "__main__":
    (held_out if "--held-out" in sys.argv else real_text)(Path(sys.argv[1]))
