"""`maltu restyle`."""

import json
import sys
from functools import partial
from typing import Annotated

import typer

from maltu.errors import MaltuError


def _text(line: str, number: int) -> str:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict) or not isinstance(text := row.get("text"), str):
        raise MaltuError(f'Line {number} is not a JSON object with a text; write it as {{"text": "..."}}.')
    return text


def restyle(
    to: Annotated[str, typer.Option(metavar="LEVEL", help="formal (합쇼체), polite (해요체) or casual (반말).")],
    as_json: Annotated[bool, typer.Option("--json", help='Read and write one {"text": ...} a line.')] = False,
    statements: Annotated[
        bool, typer.Option("--statements", help="Read -어요 as a statement where it could also be advice.")
    ] = False,
) -> None:
    """Rewrite the Korean on standard input to a speech level."""
    from maltu.language import restyling

    convert = partial(restyling.restyle, level=restyling.parse_register(to), statements=statements)
    if not as_json:
        # As bytes, so that line endings and anything that is not UTF-8 come out as they went in.
        text = sys.stdin.buffer.read().decode(errors="surrogateescape")
        sys.stdout.buffer.write(convert(text).encode(errors="surrogateescape"))
        return
    for number, line in enumerate(sys.stdin, 1):
        if line.strip():
            print(json.dumps({"text": convert(_text(line, number))}, ensure_ascii=False), flush=True)
