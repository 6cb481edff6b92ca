"""Kiwi, loaded on first use."""

import threading
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from maltu.language.types import Morpheme

_loading = threading.Lock()


@cache
def _load() -> Any:
    from kiwipiepy import Kiwi

    # The multi-word dictionary only adds proper names, for three times the start-up and 135 MB.
    analyser = Kiwi(num_workers=-1, load_multi_dict=False)
    analyser.tokenize("준비")  # the first analysis finishes the loading
    return analyser


@cache
def kiwi() -> Any:
    with _loading:  # or each thread that gets here first would load a copy of its own
        return _load()


def _morphemes(tokens: list[Any]) -> list[Morpheme]:
    return [Morpheme(token.form, token.tag, token.start, token.end) for token in tokens]


def split(text: str) -> list[Morpheme]:
    return _morphemes(kiwi().tokenize(text))


def split_many(texts: Iterable[str]) -> Iterator[list[Morpheme]]:
    """Like `split`, in order and on all cores."""
    return map(_morphemes, kiwi().tokenize(texts))
