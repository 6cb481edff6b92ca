"""`maltu label`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maltu.cli.terminal import printable

if TYPE_CHECKING:
    from maltu.exports import Export
    from maltu.exports.label_files import LabelFile

_SKIP = "-"


def _asked(column: str, default: str) -> str:
    from maltu.exports.label_files import FIELDS

    read, accepted = FIELDS[column]
    while True:
        answer: str = typer.prompt(f"  {column}", default=default, show_default=bool(default), err=True).strip()
        if answer in ("", _SKIP):
            return ""
        if read(answer):
            return answer
        print(f"  Write {accepted}, or {_SKIP} to skip.", file=sys.stderr)


def _ask(labels: "LabelFile", chats: list["Export"]) -> None:
    """A chat's second speaker is offered the first one's relationship, and the exporter their earlier answers."""
    from maltu.exports.label_files import FIELDS

    print(f"What is the other person to each speaker? {FIELDS['relationship'][1]}.", file=sys.stderr)
    print(f"Enter takes the suggestion or skips, {_SKIP} skips, and Ctrl-C keeps what is done.", file=sys.stderr)
    for chat in chats:
        for speaker in chat.speakers:
            if labels.label(chat, speaker).relationship:
                continue
            cells = labels.row_for(chat, speaker).cells
            print(printable(f"{speaker} in {chat.name}"), file=sys.stderr)
            for column in FIELDS:
                same = "file" if column == "relationship" else "speaker"
                earlier = [row.cells[column] for row in labels.rows if row.cells[same] == cells[same]]
                cells[column] = cells[column] or _asked(column, next(filter(FIELDS[column][0], earlier), ""))
                labels.save()
                if not cells["relationship"]:
                    break


def label(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds your exports.")]) -> None:
    """Write DIR/labels.csv, keeping what is filled in. In a terminal, ask for what is missing."""
    from maltu.exports.label_files import LabelFile, write_relations
    from maltu.exports.labels import read_folder

    labels = LabelFile(folder)
    found = read_folder(folder)
    for sentence in found.left_out:
        print(printable(f"Left out: {sentence}"), file=sys.stderr)
    if found.relations:
        write_relations(folder, found.relations)
        print(
            f"{folder / 'relations.csv'} lists the corpus's {len(found.relations)} relation values; give each a class."
        )

    speakers = [(chat, speaker) for chat in found.chats for speaker in chat.speakers]
    for chat, speaker in speakers:
        labels.row_for(chat, speaker)
    missing = sum(not labels.label(chat, speaker).relationship for chat, speaker in speakers)
    labels.save()
    if missing and sys.stdin.isatty():
        _ask(labels, found.chats)
    done = sum(bool(labels.label(chat, speaker).relationship) for chat, speaker in speakers)
    print(f"{labels.path}: {done} of {len(speakers)} speakers have a relationship.")
