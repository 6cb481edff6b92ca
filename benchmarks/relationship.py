"""The default model on real people, and how it follows a change: python -m benchmarks.relationship DATA

DATA holds `scripts/{ko,en}.dev.jsonl` with their `.five-class` labels, and `dev.jsonl` in `casino`, `hulic` and `dktc`;
see the model card.
"""

import json
import random
import re
import sys
import tempfile
from ast import literal_eval
from collections import Counter
from datetime import datetime
from itertools import count, groupby
from pathlib import Path
from typing import Any

import numpy as np

from maltu import Engine, Reading
from maltu.settings import Settings
from maltu.training.relationship.corpus import read_corpus
from maltu.training.relationship.dataset import build_dataset
from maltu.training.relationship.extraction import extract
from maltu.training.relationship.retraining import train
from maltu.training.relationship.scoring import score

EVENING = datetime(2026, 3, 4, 19)
CLASSES = {"public": "work", "non_public": "acquaintance"}
GENDERS = {"남성": "male", "여성": "female", "Male": "male", "Female": "female"}

Case = tuple[dict[str, float] | None, set[str]]  # what was inferred, and the right labels

_chats = count()


def rows_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def readings(engine: Engine, texts: list[str]) -> list[Reading]:
    chat = next(_chats)
    return [engine.read(chat, text, EVENING) for text in texts]


def side(dialogue: str, speaker: str) -> list[str]:
    """A speaker's lines, without stage directions."""
    lines = (line.partition(":") for line in dialogue.split("\n"))
    said = (re.sub(r"\(.*?\)", "", text).strip() for name, _, text in lines if name.strip("[] ") == speaker)
    return list(filter(None, said))


def decades(bands: list[str]) -> set[str]:
    """The decades that perceived bands such as "(20-35) Young adult" touch."""
    spans = [[*map(int, re.findall(r"\d+", band)), 79][:2] for band in bands if re.search(r"\d", band)]
    return {f"{min(max(age // 10, 1), 7)}0s" for low, high in spans for age in range(low, high + 1)}


def report_profile(name: str, cases: list[Case]) -> None:
    answered = [(max(guess, key=guess.__getitem__), truth) for guess, truth in cases if guess]
    print(f"{name}: {len(answered)} of {len(cases)} answered", end="")
    if answered:
        majority = Counter(label for _, truth in answered for label in truth).most_common(1)[0][0]
        right, baseline = np.mean([(guess in truth, majority in truth) for guess, truth in answered], axis=0)
        print(f"; of those {right:.2f} right, against {baseline:.2f} for their majority", end="")
    print()


def films(engine: Engine, data: Path, language: str) -> None:
    truth, guesses, genders, ages = [], [], list[Case](), list[Case]()
    claims = []  # each speaker's highest probability, and whether it is for the right class
    scenes, labels = (rows_of(data / f"scripts/{language}.dev{part}.jsonl") for part in ("", ".five-class"))
    for scene, label in zip(scenes, labels, strict=True):
        total = Counter[str]()
        for speaker in "ab":
            if texts := side(scene["dialogue"], speaker.upper()):
                reading = readings(engine, texts)[-1]
                total.update(reading.relationship)
                if name := label["relation"]:
                    highest = max(reading.relationship.values())
                    claims.append((highest, reading.relationship[CLASSES.get(name, name)] == highest))
                if len(perceived := literal_eval(scene[f"gender-{speaker}_gold"])) == 1 and perceived[0] in GENDERS:
                    genders.append((reading.profile.gender, {GENDERS[perceived[0]]}))
                if bands := decades(literal_eval(scene[f"age-{speaker}_gold"])):
                    ages.append((reading.profile.age, bands))
        if label["relation"]:
            truth.append(CLASSES.get(label["relation"], label["relation"]))
            guesses.append(total.most_common(1)[0][0] if total else "")
    pairs = np.array([truth, guesses])
    draws = np.random.default_rng(0).integers(len(truth), size=(500, len(truth)))
    low, high = np.quantile([score(*pairs[:, draw]).macro_f1 for draw in draws], [0.025, 0.975])
    print(f"{language} films, {len(truth)} scenes: {score(*pairs)}, macro-F1 from {low:.2f} to {high:.2f}")
    print("  recall:", {name: f"{np.mean(pairs[1, pairs[0] == name] == name):.2f}" for name in sorted(set(truth))})
    for least in 0, 0.7:
        sure = [claim for claim in claims if claim[0] >= least]
        confidence, right = np.mean(sure, axis=0)
        print(f"  {len(sure)} speakers at {least} or more: {confidence:.2f} stated, {right:.2f} right")
    report_profile(f"{language} films, gender", genders)
    report_profile(f"{language} films, age", ages)


def casino(engine: Engine, data: Path) -> None:
    people = [(readings(engine, row["messages"])[-1].profile, row) for row in rows_of(data / "casino/dev.jsonl")]
    report_profile("CaSiNo, gender", [(profile.gender, {row["label"]}) for profile, row in people])
    report_profile("CaSiNo, age", [(profile.age, decades([f"{row['age']}-{row['age']}"])) for profile, row in people])


def intimacy(engine: Engine, data: Path) -> None:
    """Real people who are neither lovers nor relatives of their listener."""
    runs = groupby(rows_of(data / "hulic/dev.jsonl"), lambda row: row["group"])
    people = {
        "strangers with a bot": [[row["text"] for row in run] for _, run in runs],
        "quarrelling colleagues": [row["lines"][n::2] for row in rows_of(data / "dktc/dev.jsonl") for n in (0, 1)],
    }
    for name, chats in people.items():
        labels = [[reading.label for reading in readings(engine, texts)] for texts in chats if texts]
        ever = {kind: f"{np.mean([kind in each for each in labels]):.1%}" for kind in ("lover", "family")}
        print(f"{len(labels)} {name}: ever {ever}; work at the end {np.mean([e[-1] == 'work' for e in labels]):.1%}")


def changes() -> None:
    """Held-out written speakers, spliced: one stray message, and a change of person after 30 messages."""
    chats = read_corpus()
    with tempfile.TemporaryDirectory() as folder:
        kept = [chat for number, chat in enumerate(chats) if number % 5]
        train(build_dataset(kept, lambda messages: extract(messages, int)), None, 0).bundle.save(Path(folder, "model"))
        engine = Engine(Settings(model=Path(folder, "model")))
    speakers = []
    for chat in chats[::5]:
        for name, label in chat.labels.items():
            texts = [message.text for message in chat.messages if message.sender == name]
            if len(texts) >= 12 and readings(engine, (texts * 3)[:30])[-1].label == label.relationship:
                speakers.append((label.relationship, (texts * 3)[:30]))
    pairs = (random.Random(seed).sample(speakers, 2) for seed in range(400))
    flipped, delays = [], []
    for (_, before), (new, after) in (pair for pair in pairs if pair[0][0] != pair[1][0]):
        flipped.append(new in [reading.label for reading in readings(engine, [*before, after[0], *before[:3]])[30:]])
        labels = [reading.label for reading in readings(engine, before + after)[30:]]
        delays.append(labels.index(new) + 1 if new in labels else len(after))
    print(f"one stray message flips the label in {np.mean(flipped):.1%} of {len(flipped)} chats")
    print(
        f"a change is followed after {np.median(delays):.0f} messages (median); {np.quantile(delays, 0.9):.0f} at 90%"
    )


if __name__ == "__main__":
    default = Engine()
    for code in "ko", "en":
        films(default, Path(sys.argv[1]), code)
    casino(default, Path(sys.argv[1]))
    intimacy(default, Path(sys.argv[1]))
    changes()
