"""Reading the public data sets, none of which ships with Maltu."""

import gzip
import json
from pathlib import Path
from typing import Any

from maltu.errors import MaltuError


def read_set(folder: Path, name: str) -> list[dict[str, Any]]:
    path = folder / name
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            return [json.loads(line) for line in lines if line.strip()]
    except (OSError, EOFError, ValueError) as error:
        raise MaltuError(f"Cannot read {path} as JSON Lines; lay the data out as docs/development.md shows.") from error
