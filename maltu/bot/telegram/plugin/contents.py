"""Where each kind of Bot API call has its words, and which of them may change."""

import html
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from telegram import InputMedia, InputTextMessageContent
from telegram.helpers import escape_markdown

from maltu.bot.borrowed import Span, borrowed_spans, occurrences
from maltu.bot.conversation import Conversation
from maltu.bot.hosting import Policy
from maltu.bot.telegram.calls import LONGEST_CAPTION, LONGEST_TEXT, utf16_length
from maltu.bot.telegram.plugin.formatting import is_prose, restyle_entities, restyle_markup, restyle_runs
from maltu.bot.telegram.plugin.sparing import Spared
from maltu.language.restyling import restyle
from maltu.language.rich_text import rich_lines, rich_words
from maltu.language.types import Register

Data = dict[str, Any]

_TEXT_CALLS = frozenset({"sendMessage", "editMessageText", "sendMessageDraft"})
_LONGEST_SOURCE = 8 * LONGEST_TEXT  # markup included
_DECORATION = re.compile(r"\A\W+|\W+\Z")


def has_words(endpoint: str, data: Data) -> bool:
    fields = "caption", "media", "rich_message"
    return endpoint in _TEXT_CALLS or endpoint == "answerGuestQuery" or any(field in data for field in fields)


def labels_of(markup: object) -> list[str]:
    """A keyboard's labels, without the emoji around them."""
    rows = getattr(markup, "inline_keyboard", None) or getattr(markup, "keyboard", ())
    return [_DECORATION.sub("", button.text) for row in rows for button in row]


def _spellings(phrases: Sequence[str]) -> set[str]:
    """As they may stand in a text of any parse mode."""
    escaped = ((html.escape(each), html.escape(each, quote=False), escape_markdown(each, 2)) for each in phrases)
    return {*phrases, *map(escape_markdown, phrases), *(each for forms in escaped for each in forms)} - {""}


@dataclass(frozen=True, slots=True)
class Restyler:
    """For one call to one user. It builds new objects, as the host may send its own to someone else too."""

    conversation: Conversation
    policy: Policy
    spared: Spared
    labels: Sequence[str]
    streamed: bool

    def changes(self, endpoint: str, data: Data) -> Data:
        """The fields that change."""
        if endpoint == "answerGuestQuery":
            return self._guest_answer(data["result"])
        if isinstance(rich := data.get("rich_message"), dict):
            return {"rich_message": self._rich(rich)}
        if "media" in data and "caption" not in data:
            return {"media": self._media(data["media"])}
        return self._fields(data, "text" if endpoint in _TEXT_CALLS else "caption")

    def _register(self, text: object) -> Register | None:
        fits = isinstance(text, str) and len(text) <= _LONGEST_SOURCE
        return self.policy.register_for(self.conversation, str(text)) if fits else None

    def _kept(self, text: str, register: Register) -> list[Span]:
        # A label such as 주문 would stay anyway, and hiding it would only blind the analyser.
        labels = [label for label in self.labels if label in text and restyle(label, register) != label]
        parts = (re.finditer(re.escape(part), text) for part in _spellings(self.spared.parts))
        return [
            *borrowed_spans(text, streamed=self.streamed),
            *occurrences(text, _spellings([*labels, *self.spared.relayed_in(text)])),
            *(match.span() for matches in parts for match in matches),
        ]

    def _fields(self, data: Data, field: str) -> Data:
        if not (register := self._register(data.get(field))):
            return {}
        text, changes = data[field], dict[str, Any]()
        marks, longest = ("caption_entities", LONGEST_CAPTION) if field == "caption" else ("entities", LONGEST_TEXT)
        kept = self._kept(text, register)
        if data.get("parse_mode"):
            changes[field] = restyle_markup(text, data["parse_mode"], register, kept)
        elif entities := data.get(marks):
            changes[field], changes[marks] = restyle_entities(text, entities, register, kept)
        else:
            changes[field], _ = restyle_entities(text, (), register, kept)
        fits = utf16_length(changes[field]) <= max(longest, utf16_length(text))
        return changes if fits and changes[field] != text else {}

    def _media(self, media: object) -> object:
        if isinstance(media, list | tuple):
            return [self._media(item) for item in media]
        if not isinstance(media, InputMedia):
            return media
        fields = {name: getattr(media, name) for name in ("caption", "caption_entities", "parse_mode")}
        if not (changes := self._fields(fields, "caption")):
            return media
        rest = {name: value for name, value in media.to_dict().items() if name not in (*fields, "type", "media")}
        return InputMedia(media.type, media.media, **fields | changes, api_kwargs=rest)

    def _guest_answer(self, result: Any) -> Data:
        content = getattr(result, "input_message_content", None)
        if not isinstance(content, InputTextMessageContent):
            return {}
        written = content.to_dict()
        if not (changes := self._fields(written | {"entities": content.entities}, "message_text")):
            return {}
        if "entities" in changes:
            changes["entities"] = [entity.to_dict() for entity in changes["entities"]]
        return {"result": result.to_dict() | {"input_message_content": written | changes}}

    def _rich(self, rich: Data) -> Data:
        changes: Data = {}
        for field, syntax in ("html", "html"), ("markdown", "rich"):
            if register := self._register(text := rich.get(field)):
                changes[field] = restyle_markup(str(text), syntax, register, self._kept(str(text), register))
        if "blocks" in rich and (register := self._register(rich_words(rich))):
            changes["blocks"] = deepcopy(rich["blocks"])
            for line in rich_lines(changes["blocks"]):
                if any(map(is_prose, line)):
                    restyle_runs(line, register, self._kept("".join(run.text for run in line), register))
        return rich | changes
