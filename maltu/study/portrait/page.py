"""Portraits as one page that loads nothing. Its plots are HTML, so that they reflow on a phone and stay legible."""

from collections.abc import Sequence
from pathlib import Path

from maltu.files import data_file
from maltu.study.portrait.portrait import Portrait
from maltu.study.portrait.verdict import leader
from maltu.study.portrait.wording import Words, percent
from maltu.templates import render

SPEAKERS_SHOWN = 12


def _months(portrait: Portrait) -> list[str]:
    """Silent months too, so that time runs evenly."""
    first, last = (day.year * 12 + day.month - 1 for day in (portrait.first_day, portrait.last_day))
    return [f"{number // 12:04}-{number % 12 + 1:02}" for number in range(first, last + 1)]


def write_page(path: Path, portraits: Sequence[Portrait]) -> None:
    chats = [(portrait, Words(portrait.language), _months(portrait)) for portrait in portraits]
    render(data_file(__file__, "page.html"), path, chats=chats, shown=SPEAKERS_SHOWN, leader=leader, percent=percent)
