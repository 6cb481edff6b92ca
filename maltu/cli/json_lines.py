"""JSON lines on standard input and output."""

import codecs
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar, cast

import msgspec

from maltu.errors import MaltuError

Line = TypeVar("Line")

MAX_LINE_BYTES = 16 << 20

_CHUNK_BYTES = 1 << 16
_encoder = msgspec.json.Encoder()


def _waiting_lines() -> Iterator[list[bytes]]:
    """Whatever whole lines have arrived, without waiting for more."""
    stdin = cast(io.BufferedReader, sys.stdin.buffer)
    while chunk := stdin.read1(_CHUNK_BYTES):
        if not chunk.endswith(b"\n"):
            chunk += (rest := stdin.readline(MAX_LINE_BYTES))
            if len(rest) == MAX_LINE_BYTES:
                raise MaltuError(f"A line is longer than {MAX_LINE_BYTES >> 20} MB; send one message a line.")
        yield chunk.removesuffix(b"\n").split(b"\n")


def read_batches(decode: Callable[[bytes], Line], example: str) -> Iterator[list[Line]]:
    """The lines before a bad one are still handed over."""
    number = 0
    for lines in _waiting_lines():
        batch: list[Line] = []
        for line in lines:
            number += 1
            try:
                if content := line.removeprefix(codecs.BOM_UTF8).strip():
                    batch.append(decode(content))
            except (msgspec.DecodeError, RecursionError, ValueError) as error:
                yield batch
                raise MaltuError(
                    f"Line {number} cannot be read ({error}); write it in UTF-8 like {example}."
                ) from error
        yield batch


def write_lines(values: Iterable[object]) -> None:
    """Flushed at the end, as the other side may be waiting for them before it sends more."""
    for value in values:
        sys.stdout.buffer.write(_encoder.encode(value) + b"\n")
    sys.stdout.buffer.flush()
