"""The text that the frame model learns from, all of it model-written.

A row is an act, a subject, a tone, a link, and messages that have them. A label may be `a|b` for either, `?` for any,
or a group of groups.tsv. In the files `chats*.tsv`, each row follows the one above it.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.language.restyling import restyle
from maltu.language.types import Language
from maltu.models.frames.reader import NO_SUBJECT, OPENING
from maltu.training.recipe import files

GROUPS = data_file(__file__, "groups.tsv")

_REACTIONS = ("ack", "agree", "amazed", "laugh", "thanks", "yes", "no", "accept", "will-try", "same-here", "answer")
_REACTING_SHARE, _LONGEST_REACTION = 0.4, {"ko": 16, "en": 36}
_JOINTS = {
    "ko": (" ", " ", ". ", " 근데 ", "ㅋㅋ ", ". 그런데 "),
    "en": (" ", ", ", ". ", ". Anyway, ", " lol ", " but "),
}


class Example(NamedTuple):
    text: str
    labels: list[str]  # as written, one for each head
    last_act: str | None = None
    in_situation: bool = False


def data_files(language: Language) -> list[Path]:
    return files(f"training/frames/data/{language}/*.tsv")


def read_examples(paths: Sequence[Path]) -> Iterator[Example]:
    for path in paths:
        last_act, in_situation = OPENING if path.stem.startswith("chats") else None, False
        for act, subject, tone, link, *texts in read_table(path):
            for number, text in enumerate(texts):
                # Many a situation's examples would be a detail in a chat, and they outnumber those of any other act.
                shown = "@told" if act == "news" and number % 3 else act
                yield Example(text, [shown, subject, tone, link], last_act, in_situation)
            if last_act:
                last_act, in_situation = act, subject != NO_SUBJECT


def labels_of(written: str) -> list[str]:
    """Empty where any would do."""
    if written[0] == "@":
        return next(names for group, *names in read_table(GROUPS) if group == written)
    return written.split("|") if written != "?" else []


def _retyped(text: str, number: int, language: Language) -> str:
    other = restyle(text, ("casual", "polite")[number % 2]) if language == "ko" else text.lower().replace("'", "")
    if other == text or number % 3 == 0:
        other = other.rstrip("?.!") if other.endswith(("?", ".", "!")) else f"{other}."
    return other or text


def variants(examples: Sequence[Example], language: Language) -> Iterator[str]:
    """Each message as another person would type it, and some after a word on the bot's last reply."""
    random = Random(0)
    reactions = [e.text for e in examples if e.labels[0] in _REACTIONS and len(e.text) < _LONGEST_REACTION[language]]
    for number, example in enumerate(examples):
        text = _retyped(example.text, number, language)
        if random.random() < _REACTING_SHARE and not example.last_act and example.labels[0] not in _REACTIONS:
            text = f"{random.choice(reactions).rstrip('.')}{random.choice(_JOINTS[language])}{text}"
        yield text
