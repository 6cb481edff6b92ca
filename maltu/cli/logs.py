"""`maltu logs`."""

import sys
from collections import Counter
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maltu.cli.terminal import printable
from maltu.errors import MaltuError

if TYPE_CHECKING:
    from maltu.exports import Export

_CHATS_SHOWN = 50
_SPEAKERS_SHOWN = 10
_JSON_BATCH = 10_000


def _counted(counts: Counter[str], most: int | None = None) -> str:
    more = f", and {len(counts) - most:,} more" if most and len(counts) > most else ""
    return ", ".join(f"{printable(name)} {count:,}" for name, count in counts.most_common(most)) + more


def _summary(chat: "Export") -> str:
    times = [message.time for message in chat.messages]
    lines = {
        "layout": chat.layout,
        "messages": f"{len(times):,}",
        "dates": f"{min(times):%Y-%m-%d} to {max(times):%Y-%m-%d}" if times else "",
        "speakers": _counted(Counter(message.sender for message in chat.messages), _SPEAKERS_SHOWN),
        "kinds": _counted(Counter(message.kind for message in chat.messages)),
        "merged with": printable(", ".join(chat.copies)),
        "not understood": f"{chat.unread:,} lines or records" if chat.unread else "nothing",
    }
    return "\n".join([printable(chat.name), *(f"  {name:15} {value}" for name, value in lines.items() if value)])


def _write_json(chat: "Export", *, named: bool) -> None:
    import msgspec

    encode_lines = msgspec.json.Encoder().encode_lines
    for start in range(0, len(chat.messages), _JSON_BATCH):
        records = [
            {"time": time, "sender": sender, "kind": kind, "text": text}
            if kind == "text"
            else {"time": time, "sender": sender, "kind": kind}
            for time, sender, kind, text in map(msgspec.structs.astuple, chat.messages[start : start + _JSON_BATCH])
        ]
        sys.stdout.buffer.write(
            encode_lines([{"chat": chat.name, **record} for record in records] if named else records)
        )


def logs(
    file: Annotated[Path, typer.Argument(help="An export: text, CSV, JSON, zip, eml or a folder.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print its messages as JSON lines.")] = False,
) -> None:
    """Summarise a chat export."""
    from maltu.exports import read_chats

    chats, relations = 0, Counter[str]()
    found = read_chats(file, lambda _, error: print(printable(str(error)), file=sys.stderr))
    first = list(islice(found, 2))
    for chats, chat in enumerate(chain(first, found), 1):
        relations.update(filter(None, [chat.relation]))
        if as_json:
            _write_json(chat, named=file.is_dir() or len(first) > 1)
        elif chats <= _CHATS_SHOWN:
            print(_summary(chat))
    if not chats:
        raise MaltuError(f"{file} holds no chat export; name an export or the folder that holds it.")
    if not as_json and chats > _CHATS_SHOWN:
        print(f"... and {chats - _CHATS_SHOWN:,} more chats")
    if not as_json and relations:
        print(f"Relations: {_counted(relations)}")
