"""JSON exports and corpora, streamed one conversation at a time."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

import ijson
import numpy as np

from maltu.errors import MaltuError
from maltu.exports import corpora
from maltu.exports.chats import Export, NotAnExportError
from maltu.exports.telegram_desktop import telegram_chat

_CORPORA = {"document": corpora.nikl, "data": corpora.ai_hub_sns, "info": corpora.ai_hub_topics}
_ACCOUNT_LISTS = ("chats", "left_chats")
MAX_NESTING = 64
_ESCAPED = re.compile(rb"\\.", re.DOTALL)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_ESCAPE = re.compile(rb"\\(?:\\|x(?=[0-9A-Fa-f]{2}))")


class _TooDeepError(Exception):
    pass


class _Repaired:
    """Telegram writes control characters as \\x1B, which JSON does not allow."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self._file = file
        self._depth = self._quotes = 0

    def _check_nesting(self, chunk: bytes) -> None:
        """Before the parser sees it, as its memory grows with the square of the depth."""
        marks = np.frombuffer(_ESCAPED.sub(b"", chunk).translate(None, _NOT_STRUCTURE), np.uint8)
        if marks.size:
            quotes = self._quotes + np.cumsum(marks == ord('"'))
            steps = np.isin(marks, list(b"[{")).astype(int) - np.isin(marks, list(b"]}"))
            depths = self._depth + np.cumsum(steps * (quotes % 2 == 0))
            if depths.max() > MAX_NESTING:
                raise _TooDeepError
            self._depth, self._quotes = depths[-1], quotes[-1]

    def read(self, size: int) -> bytes:
        chunk = self._file.read(size)
        chunk += self._file.readline(size)  # so that an escape is not split
        if (len(chunk) - len(chunk.rstrip(b"\\"))) % 2:
            chunk += self._file.read(1)
        self._check_nesting(chunk)
        if b"\\x" in chunk:
            chunk = _ESCAPE.sub(lambda escape: rb"\u00" if escape[0] == rb"\x" else escape[0], chunk)
        return chunk.removeprefix(codecs.BOM_UTF8)


def _exports(file: IO[bytes], name: str) -> Iterator[Export]:
    for prefix, event, key in ijson.parse(_Repaired(file)):
        if prefix or event != "map_key":
            continue
        if key in _CORPORA:
            yield from (_CORPORA[key](name, item) for item in ijson.items(_Repaired(file), f"{key}.item"))
            return
        if key == "messages":
            chat_type = next(ijson.items(_Repaired(file), "type"), "")
            yield telegram_chat(name, chat_type, ijson.items(_Repaired(file), "messages.item"))
            return
        if key in _ACCOUNT_LISTS:
            for chats in _ACCOUNT_LISTS:
                for chat in ijson.items(_Repaired(file), f"{chats}.list.item"):
                    yield telegram_chat(f"{name}#{chat['id']}", chat["type"], chat["messages"])
            return
    raise NotAnExportError(f"{name} is not a Telegram export or a NIKL or AI Hub corpus; leave it out.")


def read_json(file: IO[bytes], name: str) -> Iterator[Export]:
    try:
        yield from _exports(file, name)
    except _TooDeepError:
        raise NotAnExportError(
            f"{name} is nested over {MAX_NESTING} levels deep, as no export is; leave it out."
        ) from None
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise MaltuError(f"{name} is cut off, or is not JSON in UTF-8; export or download it again.") from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = f"no field {error}" if isinstance(error, KeyError) else "a field in an unknown form"
        raise MaltuError(f"{name} has a record with {cause}; export or download it again.") from error
