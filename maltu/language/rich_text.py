"""The words of a Telegram rich message, whether it is received, exported or about to be sent."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

# Any other string in the message is a type, an address or an id.
_WORDED = frozenset({"text", "summary", "caption", "credit", "alternative_text", "expression"})
_DEEPEST = 64  # lists and objects within one another


class Run(NamedTuple):
    """A string of the message, which stands at `holder[key]`."""

    text: str
    within: tuple[object, ...]  # the types around it, and the fields other than `text`
    holder: Any
    key: str | int


def _runs(node: object, within: tuple[object, ...], depth: int, *, inline: bool) -> Iterator[Run | None]:
    """None ends a line."""
    if depth > _DEEPEST or not isinstance(node, dict | list):
        return
    is_list = isinstance(node, list)
    if isinstance(node, dict) and "type" in node:
        within = (*within, node["type"])
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        worded = inline if is_list else key in _WORDED
        around = (*within, key) if key in _WORDED and key != "text" else within
        if not isinstance(child, str):
            yield from _runs(child, around, depth + 1, inline=worded or inline)
        elif worded:
            yield Run(child, around, node, key)
        if worded and not inline:
            yield None


def rich_lines(message: object) -> list[list[Run]]:
    """The runs of each paragraph, heading, cell or caption."""
    stretches = groupby(_runs(message, (), 0, inline=False), key=bool)
    return [list(filter(None, runs)) for is_line, runs in stretches if is_line]


def rich_words(message: object) -> str:
    return "\n".join("".join(run.text for run in line) for line in rich_lines(message)).strip()
