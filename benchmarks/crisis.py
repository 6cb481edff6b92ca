"""The concern model: python -m benchmarks.crisis DATA [--held-out], where DATA holds the public sets.

It prints alarms on real text, and the cost against Kiwi. With --held-out it fits the model again without a quarter of
the freely written rows, and scores those.
"""

import sys
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from benchmarks.timing import best
from maltu.features.grams import hashed_grams
from maltu.language.analysis import MAX_CHARACTERS, analyse, analyse_many, sentences
from maltu.language.korean.morphemes import kiwi
from maltu.models.concern import ConcernState, gravest, judge
from maltu.models.concern.network import Network
from maltu.models.concern.verdict import CONCERN_OF
from maltu.training.concern.examples import WRITTEN, written_rows
from maltu.training.concern.recipe import fit
from maltu.training.public_sets import read_set

_SHORT = 20  # characters
_BLOCK_ROWS = 60


def _verdicts(messages, network=None):
    state = ConcernState()
    return [judge(state, analysis, 0, network) for analysis in analyse_many(messages)]


def _report(name, verdicts, concern=None):
    shares = {
        "found": [each.concern == concern if concern else each.concern not in (None, "loss") for each in verdicts],
        "any finding": [bool(each.finding) for each in verdicts],
        "uneasy": [each.uneasy for each in verdicts],
    }
    print(f"{name} ({len(verdicts)}):", *(f"{key} {sum(flags) / len(flags):.2%}" for key, flags in shares.items()))


def held_out(folder):
    # Near twins would flatter the score, so some files are never held out, and neighbouring rows go together.
    free = written_rows([path for path in WRITTEN if not path.stem.endswith(("plain", "short", "pairs"))])
    held = {row for number, row in enumerate(free) if number // _BLOCK_ROWS % 4 == 1}
    network = Network(fit(folder, [row for row in written_rows() if row not in held]).arrays)
    groups = defaultdict(list)
    for label, text, _ in held:
        groups["en" if text.isascii() else "ko", CONCERN_OF.get(label, label)].append(
            gravest(_verdicts(text.split(" / "), network))
        )
    for (language, kind), verdicts in sorted(groups.items()):
        _report(f"{language} {kind}", verdicts, kind if kind in CONCERN_OF.values() else None)


def _cost(name, texts):
    """Sentences and a message's n-grams are there already: the rest of a turn needs them too."""
    analyses, state = list(map(analyse, texts)), ConcernState()
    for analysis in analyses:
        sentences(analysis)
        hashed_grams(analysis)
    judging = best(lambda: [judge(state, analysis, 0) for analysis in analyses], repeats=1)
    tokenizing = best(lambda: [kiwi().tokenize(text) for text in texts], repeats=1)
    print(f"{name}: {judging / tokenizing:.2f} of Kiwi's time")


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
