"""Finding the exports in a file, a zip, a mail or a folder."""

import email
import io
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO

from maltu.errors import MaltuError
from maltu.exports.chats import Export, NotAnExportError
from maltu.exports.kakao import has_header, read_kakao
from maltu.files import decoded

MAX_TEXT_BYTES = 512 << 20  # about five million messages; JSON is streamed and has no limit of its own
MAX_UNPACKED_BYTES = 4 << 30  # of the text and JSON files in a zip; its media are never unpacked
MAX_PACKING = 200  # times; chats shrink about 5 times and corpora about 30

LABELS_FILE, RELATIONS_FILE = "labels.csv", "relations.csv"

_SUFFIXES = (".txt", ".csv", ".eml", ".json", "messages.html")
_HARMLESS_BYTES = 4 << 20
_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError, ValueError)
_TELEGRAM_HTML = re.compile(rb'(?is).{0,9}<!DOCTYPE html.*(?:<title>Exported Data|class="page_wrap")')
_MAIL = re.compile(rb"(?im)\A[\w-]+:(?s:.*?)^(?:MIME-Version|Content-Type):")
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_PART = re.compile(r"(.*(?:Talk_|카카오톡 대화|KakaoTalk Chats with )[^/]*)-(\d+)\.txt")

Skipped = Callable[[str, MaltuError], object]


def _is_candidate(name: str, suffixes: tuple[str, ...]) -> bool:
    parts = PurePosixPath(name).parts
    return name.lower().endswith(suffixes) and not any(part.startswith((".", "__MACOSX")) for part in parts)


def _part_order(name: str) -> tuple[str, int]:
    part = _PART.fullmatch(unicodedata.normalize("NFC", name))
    return (part[1], int(part[2])) if part else (name, 0)


def _parts_joined(exports: Iterable[Export]) -> Iterator[Export]:
    """iOS splits a long chat into numbered files, which come here in order."""
    whole = None
    for export in exports:
        stem, number = _part_order(export.name)
        if whole and number and stem == _part_order(whole.name)[0]:
            whole.messages += export.messages
            whole.unread += export.unread
            continue
        if whole:
            yield whole
        whole = export
    if whole:
        yield whole


def _wrapped(exports: Iterable[Export], name: str) -> Iterator[Export]:
    """The only chat in a zip or a mail goes by its wrapper's name."""
    joined = _parts_joined(exports)
    first = list(islice(joined, 2))
    if not first:
        raise MaltuError(f"{name} holds no chat export; use KakaoTalk's 대화 내보내기 (Export Chat).")
    if len(first) == 1:
        first[0].name = name
    return chain(first, joined)


def _in_zip(file: IO[bytes], name: str) -> Iterator[Export]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if _is_candidate(member.filename, _SUFFIXES)]
            if (unpacked := sum(member.file_size for member in members)) > MAX_UNPACKED_BYTES:
                raise MaltuError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB of text; unzip it first.")
            if unpacked > max(_HARMLESS_BYTES, MAX_PACKING * sum(member.compress_size for member in members)):
                raise MaltuError(
                    f"{name} unpacks to over {MAX_PACKING} times its size, as no chat does; export it again."
                )
            for member in sorted(members, key=lambda member: _part_order(member.filename)):
                if member.flag_bits & 1:
                    raise MaltuError(f"{name} has a password; unzip it first.")
                with archive.open(member) as inner:
                    yield from _in_file(inner, f"{name}/{member.filename}", member.file_size, depth=2)
    except _DAMAGED_ZIP as error:
        raise MaltuError(f"{name} is a damaged or cut-off zip; export or copy it again.") from error


def _in_mail(content: bytes, name: str) -> Iterator[Export]:
    for number, part in enumerate(email.message_from_bytes(content).walk()):
        if isinstance(attached := part.get_payload(decode=True), bytes):
            inner = f"{name}/{part.get_filename() or number}"
            yield from _in_file(io.BytesIO(attached), inner, len(attached), depth=1)


def _in_file(file: IO[bytes], name: str, size: int, depth: int = 0) -> Iterator[Export]:
    """A mail may hold a zip, and nothing nests deeper. Inside either, what people sent each other is passed over."""
    name = unicodedata.normalize("NFC", name)
    head = file.read(8192)
    file.seek(0)
    if head.startswith(b"PK\x03\x04") and depth < 2:
        yield from _wrapped(_in_zip(file, name), name)
    elif _JSON.match(head):
        from maltu.exports.json_files import read_json

        try:
            yield from read_json(file, name)
        except NotAnExportError:
            if not depth:
                raise
    elif _TELEGRAM_HTML.match(head):
        raise MaltuError(f"{name} is Telegram's HTML export; export the chat again with the format set to JSON.")
    elif size > MAX_TEXT_BYTES:
        raise MaltuError(f"{name} is larger than {MAX_TEXT_BYTES >> 20} MB; export a shorter period.")
    elif not depth and _MAIL.match(head):
        yield from _wrapped(sorted(_in_mail(file.read(), name), key=lambda export: _part_order(export.name)), name)
    elif not depth or _names_an_export(head):
        yield read_kakao(decoded(file.read(size if depth else -1), name), name)


def _names_an_export(head: bytes) -> bool:
    whole_lines = head[: (head.rfind(b"\n") + 1) // 2 * 2]  # of an even length, for UTF-16
    try:
        return has_header(decoded(whole_lines, "An attachment"))
    except MaltuError:
        return False


def _in_path(path: Path, name: str) -> Iterator[Export]:
    try:
        with path.open("rb") as file:
            yield from _in_file(file, name, path.stat().st_size)
    except OSError as error:
        raise MaltuError(f"{path} cannot be read ({error.strerror}); check the path.") from error
    except RecursionError as error:
        raise MaltuError(f"{name} is nested too deeply to be an export; leave it out.") from error


def _in_folder(folder: Path, skipped: Skipped) -> Iterator[Export]:
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    for name in sorted(names, key=_part_order):
        if _is_candidate(name, (*_SUFFIXES, ".zip")) and name not in (LABELS_FILE, RELATIONS_FILE):
            try:
                yield from _in_path(folder / name, name)
            except MaltuError as error:
                skipped(name, error)


def read_exports(path: Path, skipped: Skipped) -> Iterator[Export]:
    """Every chat at `path`. In a folder, a file that cannot be read goes to `skipped` and the others go on."""
    return _parts_joined(_in_folder(path, skipped)) if path.is_dir() else _in_path(path, path.name)
