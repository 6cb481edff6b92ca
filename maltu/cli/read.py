"""`maltu read`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maltu.cli.terminal import printable, progress_bar
from maltu.errors import MaltuError

if TYPE_CHECKING:
    from maltu.exports import Export
    from maltu.study.portrait.portrait import Portrait

# Past this many messages in a chat, the models read an even sample.
MOST_READ = 20_000


def portraits(chats: Sequence["Export"], model: Path | None = None, most_read: int = MOST_READ) -> list["Portrait"]:
    from maltu.models.affect import AffectReader
    from maltu.models.relationship.bundle import Bundle
    from maltu.settings import Settings
    from maltu.study.portrait.portrait import portray
    from maltu.study.portrait.stretches import StretchReader

    settings = Settings()
    reader = StretchReader(Bundle.load(model or settings.model), AffectReader(settings.mood_method))
    gap, found = timedelta(minutes=settings.session_minutes), list["Portrait"]()
    with progress_bar() as bar:
        task = bar.add_task("Reading", total=len(chats))
        for chat in chats:
            found.append(
                portray(
                    chat, reader, gap, most_read, lambda done, of: bar.update(task, completed=len(found) + done / of)
                )
            )
            bar.update(task, completed=len(found))
    return found


def _lines(portrait: "Portrait") -> Iterator[str]:
    from maltu.study.portrait.page import SPEAKERS_SHOWN
    from maltu.study.portrait.wording import Words, percent

    say = Words("en")

    def because(cues: Iterable[str]) -> str:
        return "; ".join(map(say.cue, cues)) or "the wording overall"

    yield f"{portrait.file}: {say.answer(portrait)}"
    yield f"  {say.extent(portrait)}"
    if portrait.relationship:
        yield f"  {say.guess(portrait.relationship)}, from {because(portrait.reasons)}"
    for speaker in portrait.speakers[:SPEAKERS_SHOWN]:
        yield ""
        yield f"  {speaker.name}, {say('count', count=speaker.messages)}"
        if speaker.relationship:
            yield f"    {say.guess(speaker.relationship)}, from {because(speaker.reasons)}"
        yield f"    {say.speech(speaker)} {say.habits(speaker, portrait)}"
        yield f"    month    messages  casual  {'main mood':16}{'' if portrait.group else 'relationship'}"
        for month in speaker.months:
            share, mood = max((share, name) for name, share in month.moods.items() if name != "neutral")
            felt = f"{say(mood)} {percent(share)}" if share else ""
            tie = say.guess(month.relationship) if month.relationship else ""
            yield f"    {month.month} {month.messages:9,} {percent(month.speech_levels['casual']):>7}  {felt:16}{tie}"
    if len(portrait.speakers) > SPEAKERS_SHOWN:
        yield f"  {say('more', count=len(portrait.speakers) - SPEAKERS_SHOWN)}"
    if portrait.share_read < 1:
        yield f"  {say('sampled', share=percent(portrait.share_read))}"
    yield ""


def read(
    source: Annotated[Path, typer.Argument(help="An export, or a folder of them.")],
    out: Annotated[Path | None, typer.Option(help="A folder for read.html, a page with plots.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of sentences.")] = False,
    model: Annotated[Path | None, typer.Option(help="A bundle from `maltu train`.")] = None,
) -> None:
    """Say what the model makes of each chat, and how it changed. No labels are needed."""
    import msgspec

    from maltu.exports import read_chats
    from maltu.study.portrait.page import write_page

    chats = []
    for chat in read_chats(source, lambda _, error: print(printable(str(error)), file=sys.stderr)):
        if chat.relation is not None:
            raise MaltuError(f"{source} holds a research corpus; use `maltu analyze`, or name a chat export.")
        if chat.messages:
            chats.append(chat)
    if not chats:
        raise MaltuError(f"{source} holds no chat with a message; name an export or the folder that holds it.")
    if out:
        out.mkdir(parents=True, exist_ok=True)  # so that a bad path fails before the work, not after
    found = portraits(chats, model, MOST_READ)
    if out:
        write_page(out / "read.html", found)
        print(f"Wrote {out / 'read.html'}", file=sys.stderr)
    if as_json:
        print(msgspec.json.encode({"chats": found}).decode())
    else:
        print(*(printable(line).rstrip() for portrait in found for line in _lines(portrait)), sep="\n", end="")
