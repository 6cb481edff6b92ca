"""Reading text and the package's data files, and writing a file whole or not at all."""

import os
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from maltu.errors import MaltuError

PACKAGE = Path(__file__).parent


def data_file(module_file: str, name: str) -> Path:
    """The file `name` in the `data` folder beside a module."""
    return Path(module_file).with_name("data") / name


def decoded(content: bytes, name: object) -> str:
    """The text of any file that a user gives."""
    # The scoring of how text looks is all but switched off, as it takes ㅋㅋㅋ for noise.
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp949"], steps=1, chunk_size=1, threshold=10).best()
    if match is None:
        raise MaltuError(f"{name} is cut off, or is not text in UTF-8, UTF-16 or CP949; save or export it again.")
    return str(match).removeprefix("\ufeff")


def read_toml(path: Path) -> dict[str, Any]:
    """Text that was copied from a web page can have no-break spaces, and from a Mac decomposed Hangul."""
    return tomllib.loads(unicodedata.normalize("NFC", decoded(path.read_bytes(), path)).replace("\u00a0", " "))


def read_table(path: Path) -> list[list[str]]:
    """The rows of a shipped tab-separated table, without blank lines and `#` comments."""
    return [line.split("\t") for line in path.read_text("utf-8").split("\n") if line and not line.startswith("#")]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has succeeded."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
