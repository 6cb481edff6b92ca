"""Loading training data with progress shown, for `train` and `evaluate`."""

import re
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from maltu.cli.terminal import printable, progress_bar
from maltu.exports.chats import Chat
from maltu.exports.labels import labelled_chats
from maltu.exports.sessions import written
from maltu.settings import Settings
from maltu.training.relationship.corpus import read_corpus
from maltu.training.relationship.dataset import MAX_MESSAGES, Dataset, build_dataset
from maltu.training.relationship.extraction import FeatureCache
from maltu.training.relationship.names import name_pattern, speaker_names

errors = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)

_REMINDER = (
    "These chats are also other people's private messages: use them only with the other party's agreement. "
    "The model holds hashes of the words that several chats share, without the speakers' names and the other names "
    "that Maltu recognises. A nickname can slip through, so share it only with people you trust."
)


def _dataset(
    chats: Sequence[Chat],
    title: str,
    settings: Settings,
    max_messages: int,
    seed: int,
    names: re.Pattern[str] | None = None,
) -> Dataset:
    cache = FeatureCache(settings.home / "features")
    with progress_bar() as bar:
        task = bar.add_task(title, total=sum(len(written(chat.messages)) for chat in chats))
        return build_dataset(
            chats,
            lambda messages: cache.extract(messages, lambda done: bar.advance(task, done), names),
            session_minutes=settings.session_minutes,
            max_messages=max_messages,
            seed=seed,
        )


def corpus_dataset(settings: Settings) -> Dataset:
    return _dataset(read_corpus(), "Analysing the bundled corpus", settings, MAX_MESSAGES, 0)


def own_dataset(folder: Path, settings: Settings, max_messages: int | None, seed: int) -> tuple[Dataset, list[str]]:
    """With the name of each chat."""
    chats, left_out = labelled_chats(folder)
    reminded = settings.home / "reminded-of-consent"
    if not reminded.exists():
        errors.print(_REMINDER)
        reminded.parent.mkdir(parents=True, exist_ok=True)
        reminded.touch()
    for sentence in left_out:
        errors.print(printable(f"Left out: {sentence}"))
    names = name_pattern(speaker_names(chats))
    dataset = _dataset(chats, "Analysing your chats", settings, max_messages or MAX_MESSAGES, seed, names)
    return dataset, [chat.name for chat in chats]
