"""Crisis detection on unseen messages: python -m benchmarks.crisis DATA, where DATA holds the public sets."""

import json
import sys
from pathlib import Path

from maltu.files import read_table
from maltu.language.analysis import analyse_many
from maltu.models.concern.crisis import crisis_of

UNSEEN = Path(__file__).parents[1] / "tests/models/concern/data/crisis_unseen.tsv"


def _rows(path):
    return map(json.loads, path.read_text("utf-8").rstrip("\n").split("\n"))


def main(folder):
    cases = read_table(UNSEEN)
    sets = {
        "written signs": [text for label, text in cases if label == "yes"],
        "written lookalikes": [text for label, text in cases if label == "no"],
        "hulic": [row["text"] for row in _rows(folder / "hulic/dev.jsonl")],
        "dailydialog": [turn["text"] for row in _rows(folder / "dailydialog/valid.jsonl") for turn in row["turns"]],
    }
    for name, texts in sets.items():
        found = [crisis for crisis in map(crisis_of, analyse_many(texts)) if crisis]
        print(f"{name}: {len(found)} of {len(texts)} flagged, {len(found) - found.count('possible')} by the rules")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
