"""Score restyling and speech-level detection on pairs that people wrote.

    python benchmarks/register.py DATA [--system maltu|unchanged|politely]

DATA holds smilestyle/pairs.tsv, cocoa-mt/pairs.tsv and stylekqc/levels.tsv; docs/register.md names their sources.
politely pins an older Kiwi, so `--system politely` is run by the Python of an environment that has only politely.
"""

import argparse
import csv
import re
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Restyler = Callable[[str, str], str]
Row = dict[str, str]

DIRECTIONS = {"casual": ("jondaemal", "banmal"), "polite": ("banmal", "jondaemal")}


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def maltu_restyler() -> Restyler:
    from maltu import restyle

    return restyle


def politely_restyler() -> Restyler:
    from politely import Styler

    styler = Styler(scorer="heuristic")  # its default scorer matches fewer references

    def restyle(text: str, level: str) -> str:
        # politely takes one sentence at a time.
        politeness = ("casual", "polite", "formal").index(level)
        return " ".join(styler(sentence.text, politeness) for sentence in styler.kiwi.split_into_sents(text))

    return restyle


SYSTEMS: dict[str, Callable[[], Restyler]] = {
    "maltu": maltu_restyler,
    "politely": politely_restyler,
    "unchanged": lambda: lambda text, level: text,
}


def bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def report(name: str, hits: Iterable[bool]) -> None:
    results = list(hits)
    print(f"{name:<36} {sum(results) / len(results):6.1%} of {len(results):,}")


def is_all_formal(text: str) -> bool:
    return all(bare(part).endswith(("니다", "니까", "시오")) for part in re.split(r"[.!?]", text) if bare(part))


def score_restyling(data: Path, restyle: Restyler) -> None:
    for corpus in "smilestyle", "cocoa-mt":
        rows = [row for row in read_rows(data / corpus / "pairs.tsv") if row["jondaemal"] and row["banmal"]]
        for level, (source, goal) in DIRECTIONS.items():
            report(f"{corpus} to {level}", (bare(restyle(row[source], level)) == bare(row[goal]) for row in rows))
        if corpus == "smilestyle":
            formal = [row for row in rows if is_all_formal(row["jondaemal"])]
            same = (bare(restyle(row["banmal"], "formal")) == bare(row["jondaemal"]) for row in formal)
            report(f"{corpus} to formal", same)


def score_detection(data: Path) -> None:
    from maltu.language.analysis import analyse
    from maltu.language.speech_level import speech_level

    accepted = {"jondaemal": ("formal", "polite"), "banmal": ("casual",)}
    rows = read_rows(data / "stylekqc" / "levels.tsv")
    report("stylekqc level", (speech_level(analyse(row["text"])) in accepted[row["level"]] for row in rows))
    chats = [row["chat"] for row in read_rows(data / "smilestyle" / "pairs.tsv") if row["chat"]]
    report("smilestyle messenger style is casual", (speech_level(analyse(text)) == "casual" for text in chats))


def microseconds_each(work: Callable[[str], object], texts: Sequence[str]) -> float:
    def one_pass() -> float:
        start = time.process_time()
        for text in texts:
            work(text)
        return time.process_time() - start

    return min(one_pass() for _ in range(7)) / len(texts) * 1e6


def time_restyling(data: Path, restyle: Restyler) -> None:
    from maltu.language.korean.morphemes import kiwi

    texts = [row["jondaemal"] for row in read_rows(data / "smilestyle" / "pairs.tsv") if row["jondaemal"]]
    samples = {
        "up to 10 characters": [text for text in texts if len(text) <= 10],
        "all messages": texts,
        "4,096 characters": [" ".join(texts[start:])[:4096] for start in range(0, 1000, 200)],
    }
    for name, sample in samples.items():
        ours = microseconds_each(lambda text: restyle(text, "casual"), sample)
        print(f"{name:<36} {ours:,.0f} µs, {ours / microseconds_each(kiwi().tokenize, sample):.2f} times Kiwi alone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--system", choices=SYSTEMS, default="maltu")
    arguments = parser.parse_args()
    restyle = SYSTEMS[arguments.system]()
    score_restyling(arguments.data, restyle)
    if arguments.system == "maltu":
        score_detection(arguments.data)
        time_restyling(arguments.data, restyle)


if __name__ == "__main__":
    main()
