"""The features of every message in a chat, as arrays, cached so that relabelling analyses nothing again."""

import hashlib
import re
import time
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maltu.exports.chats import Message
from maltu.features.grams import hashed_grams
from maltu.features.message import COUNTED, MessageFeatures, message_features
from maltu.files import PACKAGE, replacing
from maltu.language.analysis import analyse_many
from maltu.language.types import Analysis
from maltu.training.relationship.names import without_names

Progress = Callable[[int], object]  # told how many more messages are done

_BATCH = 5000
_CACHE_DAYS = 30


class Extracted(NamedTuple):
    """A row per message. It holds counts and hashes, never text."""

    counts: NDArray[np.float16]
    gram_offsets: NDArray[np.int32]
    grams: NDArray[np.int32]


def _features(analysis: Analysis, names: re.Pattern[str] | None) -> MessageFeatures:
    features = message_features(analysis, sticker=not analysis.text)
    if names is None or (nameless := without_names(analysis, names)) is analysis:
        return features
    cues = features.grams_and_cues[len(features.grams) :]
    return features._replace(grams_and_cues=np.concatenate((hashed_grams(nameless), cues)))


def extract(
    messages: Sequence[Message], progress: Progress = lambda done: None, names: re.Pattern[str] | None = None
) -> Extracted:
    """With `names`, they and all other proper nouns are left out of the hashes."""
    counts = np.empty((len(messages), len(COUNTED)), np.float16)
    offsets, grams = array("i", [0]), array("i")
    for start in range(0, len(messages), _BATCH):
        batch = messages[start : start + _BATCH]
        # Chats repeat themselves (응, ㅋㅋㅋ), and each distinct text is analysed once.
        texts = list(dict.fromkeys(message.text for message in batch))
        features = {text: _features(analysis, names) for text, analysis in zip(texts, analyse_many(texts), strict=True)}
        counts[start : start + _BATCH] = [features[message.text].counts for message in batch]
        for message in batch:
            grams.frombytes(features[message.text].grams_and_cues.tobytes())
            offsets.append(len(grams))
        progress(len(batch))
    return Extracted(counts, np.frombuffer(offsets, np.int32), np.frombuffer(grams, np.int32))


@cache
def _feature_code_digest() -> bytes:
    """Changes with any code or word list that features depend on."""
    digest = hashlib.sha256(version("kiwipiepy").encode())
    for path in sorted(path for folder in ("features", "language") for path in (PACKAGE / folder).rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.read_bytes())
    return digest.digest()


class FeatureCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in folder.glob("*.npz"):
            if time.time() - path.stat().st_mtime > _CACHE_DAYS * 86400:
                path.unlink(missing_ok=True)

    def extract(
        self, messages: Sequence[Message], progress: Progress, names: re.Pattern[str] | None = None
    ) -> Extracted:
        digest = hashlib.sha256(_feature_code_digest())
        texts = "\0".join([message.text for message in messages])
        digest.update(texts.encode(errors="replace"))
        if names:  # only those that occur, so that adding a chat does not outdate the others
            digest.update(Path(__file__).with_name("names.py").read_bytes() + " ".join(names.findall(texts)).encode())
        path = self._folder / f"{digest.hexdigest()}.npz"
        if path.exists():
            path.touch()
            with np.load(path) as arrays:
                extracted = Extracted(**arrays)
            progress(len(messages))
            return extracted
        extracted = extract(messages, progress, names)
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **extracted._asdict())
        return extracted
