"""The day on which someone turned from 존댓말 to 반말."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from maltu.study.portrait.stretches import Stretch, StretchReader

_FEWEST = 8  # messages with a speech level, on each side of a turn
_LEAST_SHARE = 2 / 3  # of them polite before it, and casual after
_AROUND = 40  # messages on each side of a turn in the sample, between which every one is then read


class _Said(NamedTuple):
    stretch: int
    day: date
    casual: bool


def _said(stretches: Sequence[Stretch]) -> list[_Said]:
    return [
        _Said(number, message.time.date(), level == "casual")
        for number, stretch in enumerate(stretches)
        for message, language, level in zip(stretch.messages, stretch.languages, stretch.levels, strict=False)
        if language == "ko" and level != "none"
    ]


def _turn(said: list[_Said]) -> int | None:
    """The cut that leaves the fewest messages on the wrong side, if both sides are clear."""
    leads = list(accumulate((-1 if one.casual else 1 for one in said), initial=0))
    cut = max(reversed(range(len(leads))), key=leads.__getitem__)
    polite, casual = [not one.casual for one in said[:cut]], [one.casual for one in said[cut:]]
    return (
        cut
        if all(len(side) >= _FEWEST and sum(side) >= _LEAST_SHARE * len(side) for side in (polite, casual))
        else None
    )


def turned_casual(stretches: Sequence[Stretch], reader: StretchReader) -> date | None:
    """From all of one speaker's stretches, of which a sample has been read."""
    said = _said(stretches)
    if (cut := _turn(said)) is None:
        return None
    first, last = said[max(0, cut - _AROUND)], said[min(len(said) - 1, cut + _AROUND)]
    reader.read(stretches[first.stretch : last.stretch])
    closer = _said(stretches)
    return (closer[exact] if (exact := _turn(closer)) else said[cut]).day
