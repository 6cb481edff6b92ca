"""Kiwi, loaded on first use."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from maltu.language.types import Morpheme


def _load(workers: int) -> Any:
    from kiwipiepy import Kiwi

    # The multi-word dictionary only adds proper names, for three times the start-up and 135 MB.
    return Kiwi(num_workers=workers, load_multi_dict=False)


@cache
def kiwi() -> Any:
    return _load(workers=-1)


def _morphemes(tokens: list[Any]) -> list[Morpheme]:
    new = tuple.__new__  # skips the named tuple's Python-level constructor
    return [new(Morpheme, (token.form, token.tag, token.start, token.end)) for token in tokens]


def split(text: str) -> list[Morpheme]:
    return _morphemes(kiwi().tokenize(text))


def split_many(texts: Iterable[str]) -> Iterator[list[Morpheme]]:
    """Like `split`, in order and on all cores."""
    return map(_morphemes, kiwi().tokenize(texts))
