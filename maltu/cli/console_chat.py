"""The conversation in a terminal: replies, the reading beneath each, and buttons as numbers."""

import re
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from rich.console import Console

from maltu.bot.engine import Engine
from maltu.bot.messages import Attachment, Button, Incoming, Reply
from maltu.bot.phrasebook import Phrasebook
from maltu.cli.terminal import printable
from maltu.models.reading import Reading

_CHAT = "me"
_LEAVE = ("/quit", "/exit")


def _summary(reading: Reading) -> str:
    ranked = sorted(reading.relationship.items(), key=lambda item: -item[1])[:2]
    parts = [", ".join(f"{name} {share:.0%}" for name, share in ranked), f"{reading.speech_level} → {reading.register}"]
    if reading.mood != "neutral":
        parts.append(Phrasebook("en").term(f"mood:{reading.mood}"))
    return " · ".join(parts)


def _saved(attachment: Attachment) -> Path:
    path = Path(f"{datetime.now():%Y%m%d-%H%M%S}-{attachment.name}")
    path.touch(0o600)
    path.write_bytes(attachment.content)
    return path


def _show(console: Console, name: str, reply: Reply) -> None:
    console.print(f"{name}> " + "\n".join(map(printable, reply.text.split("\n"))), style="cyan")
    if reply.buttons:
        console.print("  ".join(f"[{number}] {button.label}" for number, button in enumerate(reply.buttons, 1)))
    if reply.attachment:
        console.print(f"Saved {_saved(reply.attachment)}", style="dim")


def _typed(prompt: str, buttons: tuple[Button, ...]) -> str:
    text = input(prompt).strip()
    return {str(number): button.command for number, button in enumerate(buttons, 1)}.get(text, text)


def converse(engine: Engine, *, stored: bool) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (with it, backspace removes a whole Hangul syllable)

    names = engine.pipeline.persona.name
    kept = "What it learns is kept, encrypted, until /forget." if stored else "Nothing is kept."
    print(f"{names['en']} ({names['ko']}) is an AI. {kept} /help lists the commands, /quit leaves.", file=sys.stderr)
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    prompt = "> " if sys.stdin.isatty() else ""
    reply = Reply("")
    with suppress(EOFError, KeyboardInterrupt):
        while (text := _typed(prompt, reply.buttons)) not in _LEAVE:
            if not text:
                continue
            reply, reading = engine.turn(_CHAT, Incoming(text, is_command=text.startswith("/")))
            _show(console, names["ko" if re.search("[가-힣]", reply.text) else "en"], reply)
            if reading:
                console.print(f"  ({_summary(reading)})", style="dim")
