"""Chat exports and research corpora: reading, merging and labels."""

from collections.abc import Iterator
from pathlib import Path

from maltu.exports.chats import Export
from maltu.exports.containers import Skipped, read_exports
from maltu.exports.merging import merged

__all__ = ["Export", "read_chats"]


def read_chats(path: Path, skipped: Skipped = lambda name, error: None) -> Iterator[Export]:
    """Every chat at `path`, once. A research corpus is streamed; exports come last, when they have been merged."""
    exports = []
    for export in read_exports(path, skipped):
        if export.relation is None:
            exports.append(export)
        else:
            yield export
    yield from merged(exports) if len(exports) > 1 else exports
