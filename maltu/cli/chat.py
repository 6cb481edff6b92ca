"""`maltu chat`."""

from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from maltu.settings import Settings

_EXAMPLE = '{"chat": "1", "text": "안녕", "time": "2026-03-04T19:00:00"}'


@dataclass
class _Line:
    chat: str | int
    text: str
    time: str | None = None


def _chat_in_json(settings: "Settings") -> None:
    import msgspec

    from maltu.bot.engine import Engine
    from maltu.cli.json_lines import read_lines, write_lines

    decoder = msgspec.json.Decoder(_Line)

    def decode(content: bytes) -> tuple[str | int, str, datetime | None]:
        line = decoder.decode(content)
        time = datetime.fromisoformat(line.time) if line.time else None
        if time and not MINYEAR < time.year < MAXYEAR:
            raise ValueError("the year is out of range")
        return line.chat, line.text, time

    engine = Engine(settings)
    engine.pipeline.responders.notices = False
    for chat, text, time in read_lines(decode, _EXAMPLE):
        turn = engine.respond(chat, text, time)
        write_lines([{"chat": chat, "text": text, "reply": turn.reply.text, "reading": turn.reading}])


def chat(
    model: Annotated[Path | None, typer.Option(help="A bundle made by `maltu train`.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Read and write JSON lines; nothing is stored.")] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start as a stranger, and store nothing.")] = False,
) -> None:
    """Chat in the terminal, with the current reading shown."""
    from maltu.settings import Settings

    settings = Settings(model=model) if model else Settings()
    if as_json:
        _chat_in_json(settings)
        return

    from maltu.bot.engine import Engine
    from maltu.bot.keeping import TERMINAL
    from maltu.cli.console_chat import converse

    with Engine(settings, persistent=not fresh, name=TERMINAL) as engine:
        converse(engine, stored=not fresh)
