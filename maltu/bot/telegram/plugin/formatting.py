"""Restyling a Bot API call's text with its entities, HTML or Markdown intact."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from telegram import MessageEntity

from maltu.bot.borrowed import Span
from maltu.bot.telegram.calls import utf16_length
from maltu.language.restyling import restyle_with_edits
from maltu.language.rich_text import Run
from maltu.language.types import Edit, Register

# Every other kind, known or yet to come, marks text that must stay as it is.
_STYLES = frozenset({"bold", "italic", "underline", "strikethrough", "spoiler", "text_link"})
_RICH_PROSE = _STYLES | {"paragraph", "footer", "details", "marked", "url", "anchor_link"}
_HTML = re.compile(
    r"<(code|pre|blockquote|table|tg-emoji|tg-time)\b[^<>]*>.*?(?:</\1\s*>|\Z)"
    r"|&quot;(?:(?!&quot;)[^\n]){1,300}+&quot;|&#?\w+;|<[^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_LINK = r"\[|\]\((?:\\.|[^()\\]){0,2048}+\)"
_MARKDOWN = re.compile(rf"\\[_*`\[]|```.*?(?:```|\Z)|`[^`]*`|{_LINK}|[*_]", re.DOTALL)
_MARKDOWN_V2 = re.compile(
    r"(?P<escape>\\)[\x01-\x7e]|```.*?(?:```|\Z)|`(?:\\.|[^`\\])*+`|(?m:^(?:\*\*)?>[^\n]*)"
    rf"|!\[[^\[\]]*\]\([^()]*\)|{_LINK}|[*_~|]",
    re.DOTALL,
)
_RICH_MARKDOWN = re.compile(rf"(?m:^[|>#][^\n]*)|{_MARKDOWN.pattern}|~~", re.DOTALL)
_SYNTAX = {"html": _HTML, "markdown": _MARKDOWN, "markdownv2": _MARKDOWN_V2, "rich": _RICH_MARKDOWN}
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def restyle_markup(text: str, parse_mode: str, register: Register, kept: Sequence[Span] = ()) -> str:
    matches = _SYNTAX[parse_mode.lower()].finditer(text)
    protected = [match.span("escape" if match.lastgroup == "escape" else 0) for match in matches]
    restyled = restyle_with_edits(text, register, protected=[*protected, *kept]).text
    # In MarkdownV2, one mark added or taken away unescaped has the whole message refused.
    if parse_mode.lower() == "markdownv2" and _PUNCTUATION.findall(restyled) != _PUNCTUATION.findall(text):
        return text
    return restyled


def _moved(position: int, edits: Sequence[Edit]) -> int:
    """Where a boundary lands. New letters go with the text before them, whose ending they are."""
    shift = 0
    for start, end, text in edits:
        if position < start or (position == start < end):
            break
        if position < end:
            return start + shift + len(text)
        shift += len(text) - (end - start)
    return position + shift


def _units(text: str) -> list[int]:
    """The UTF-16 offset of each code point, and of the end."""
    return [0, *accumulate(map(utf16_length, text))]


def restyle_entities(
    text: str, entities: Sequence[MessageEntity], register: Register, kept: Sequence[Span] = ()
) -> tuple[str, list[MessageEntity]]:
    points = {unit: point for point, unit in enumerate(_units(text))} if entities else {}
    spans = [(points[entity.offset], points[entity.offset + entity.length]) for entity in entities]
    protected = [span for entity, span in zip(entities, spans, strict=True) if entity.type not in _STYLES]
    restyled, edits = restyle_with_edits(text, register, protected=[*protected, *kept])
    units, moved = _units(restyled) if entities else [], []
    for entity, (start, end) in zip(entities, spans, strict=True):
        new_start = _moved(start, edits)
        new_end = _moved(end, edits) if entity.type in _STYLES else new_start + end - start
        if new_end > new_start:
            place = {"offset": units[new_start], "length": units[new_end] - units[new_start]}
            moved.append(MessageEntity.de_json(entity.to_dict() | place))
    return restyled, moved


def restyle_runs(line: Sequence[Run], register: Register, kept: Sequence[Span]) -> None:
    """Rewrites a line of a rich message where it stands."""
    bounds = [0, *accumulate(len(run.text) for run in line)]
    fixed = [span for span, run in zip(pairwise(bounds), line, strict=True) if not is_prose(run)]
    restyled, edits = restyle_with_edits("".join(run.text for run in line), register, protected=[*fixed, *kept])
    moved = [0, *(_moved(bound, edits) for bound in bounds[1:])]
    for run, (start, end) in zip(line, pairwise(moved), strict=True):
        run.holder[run.key] = restyled[start:end]


def is_prose(run: Run) -> bool:
    return _RICH_PROSE.issuperset(run.within)
