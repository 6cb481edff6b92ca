"""JSON lines on standard input and output."""

import sys
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from maltu.errors import MaltuError

Line = TypeVar("Line")

_encoder = msgspec.json.Encoder()


def read_lines(shape: type[Line], example: str) -> Iterator[tuple[int, Line]]:
    """Each line that is not blank, with its number."""
    decoder = msgspec.json.Decoder(shape)
    for number, line in enumerate(sys.stdin, 1):
        if line := line.strip().removeprefix("\ufeff"):
            try:
                yield number, decoder.decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise MaltuError(f"Line {number} cannot be read ({error}); write it like {example}.") from error


def write_line(value: object) -> None:
    """Flushed at once, as the other end may be waiting for it before it sends more."""
    sys.stdout.buffer.write(_encoder.encode(value) + b"\n")
    sys.stdout.buffer.flush()
