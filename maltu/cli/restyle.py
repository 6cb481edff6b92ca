"""`maltu restyle`."""

import sys
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import typer


@dataclass
class _Line:
    text: str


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

    import msgspec

    from maltu.cli.json_lines import read_lines, write_lines

    lines = read_lines(msgspec.json.Decoder(_Line).decode, '{"text": "안녕하세요"}')
    write_lines(_Line(convert(line.text)) for line in lines)
