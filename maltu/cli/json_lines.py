"""JSON lines on standard input and output."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

import msgspec

from maltu.errors import MaltuError

Line = TypeVar("Line")

MAX_LINE_BYTES = 16 << 20


def read_lines(decode: Callable[[bytes], Line], example: str) -> Iterator[Line]:
    for number, line in enumerate(iter(partial(sys.stdin.buffer.readline, MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise MaltuError(f"Line {number} is longer than {MAX_LINE_BYTES >> 20} MB; send one message a line.")
        if content := line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                yield decode(content)
            except (msgspec.DecodeError, RecursionError, ValueError) as error:
                raise MaltuError(f"Line {number} cannot be read ({error}); write it in UTF-8 like {example}.") from None


def write_lines(values: Iterable[object]) -> None:
    for value in values:
        sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
        sys.stdout.buffer.flush()  # the other side may be waiting for it before it sends more
