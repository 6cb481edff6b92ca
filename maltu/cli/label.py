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
_LINES_SHOWN = 6
_LINE_WIDTH = 70
_MESSAGES_GUESSED_FROM = 2000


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


def _introduce(chat: "Export") -> str:
    """Show enough of the chat to know it by, and return the model's guess."""
    from maltu.cli.read import portraits
    from maltu.study.portrait.verdict import leader
    from maltu.study.portrait.wording import Words

    (portrait,), say = portraits([chat], most_read=_MESSAGES_GUESSED_FROM), Words("en")
    lines = ["", f"{chat.name}, with {chat.partner}: {say.extent(portrait)}"]
    latest = [message for message in chat.messages if message.text][-_LINES_SHOWN:]
    lines += [f"  | {message.sender}: {' '.join(message.text.split())[:_LINE_WIDTH]}" for message in latest]
    print(*map(printable, [*lines, say.answer(portrait)]), sep="\n", file=sys.stderr)
    return leader(portrait.relationship) if portrait.relationship else ""


def _ask(labels: "LabelFile", chats: list["Export"]) -> None:
    """A chat's second speaker is offered the first one's relationship, and the exporter their earlier answers."""
    from maltu.exports.label_files import FIELDS

    print(f"What is the other person to each speaker? {FIELDS['relationship'][1]}.", file=sys.stderr)
    print(f"Enter takes the suggestion or skips, {_SKIP} skips, and Ctrl-C keeps what is done.", file=sys.stderr)
    for chat in chats:
        speakers = [speaker for speaker in chat.speakers if not labels.label(chat, speaker).relationship]
        guess = _introduce(chat) if speakers else ""
        for speaker in speakers:
            cells = labels.row_for(chat, speaker).cells
            print(printable(f"For {speaker}:"), file=sys.stderr)
            for column in FIELDS:
                same = "file" if column == "relationship" else "speaker"
                earlier = [row.cells[column] for row in labels.rows if row.cells[same] == cells[same]]
                offered = next(filter(FIELDS[column][0], earlier), guess if column == "relationship" else "")
                cells[column] = cells[column] or _asked(column, offered)
                labels.save()
                if not cells["relationship"]:
                    guess = ""  # or Enter would label the other side of a chat that was skipped
                    break


def label(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds your exports.")]) -> None:
    """Write DIR/labels.csv, keeping what is filled in. In a terminal, ask for what is missing."""
    from maltu.exports.label_files import LabelFile, write_relations
    from maltu.exports.labels import read_folder
    from maltu.exports.partners import partners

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
    chats = [chat for chat in found.chats if chat.messages]
    for chat in chats:
        chat.partner = labels.partner(chat)
    for chat, partner in zip(chats, partners(chats), strict=True):
        if not chat.partner:
            chat.partner = labels.row_for(chat, chat.speakers[0]).cells["partner"] = partner
    missing = sum(not labels.label(chat, speaker).relationship for chat, speaker in speakers)
    labels.save()
    if missing and sys.stdin.isatty():
        _ask(labels, found.chats)
    done = sum(bool(labels.label(chat, speaker).relationship) for chat, speaker in speakers)
    print(f"{labels.path}: {done} of {len(speakers)} speakers have a relationship.")
