"""Labelled chats as arrays: a row per message, and a table of sessions that points into them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from maltu.errors import MaltuError
from maltu.exports.chats import Chat, Label, Message
from maltu.exports.partners import partners, person
from maltu.exports.sessions import sessions_of, written
from maltu.features.context import context_features
from maltu.features.grams import BUCKETS
from maltu.features.message import COUNTED
from maltu.features.session import SESSION_MINUTES
from maltu.models.relationship.evidence import maleness
from maltu.people import AGES, GENDERS, RELATIONSHIPS
from maltu.training.linear import Array
from maltu.training.relationship.extraction import Extracted

UNKNOWN = -1
# Past this, more messages of the same few people add time and no accuracy.
MAX_MESSAGES = 100_000

_SMALL_CHAT = 200  # messages; such chats are analysed and cached together


@dataclass(frozen=True)
class Dataset:
    """`sessions` has a row per speaker and session, as in the paper.

    Its columns: `start` and `end` among the messages; `chat`, `speaker` and `group`, where a group is all chats with
    one partner; `relationship`, `gender` and `age` as positions in their lists, or UNKNOWN; `partner_male`; `time` in
    seconds; whether it is mostly `english`; and the `weight` of its chat.
    """

    sessions: pd.DataFrame
    counts: NDArray[np.float32]
    context: NDArray[np.float32]
    grams: sparse.csr_array

    def only(self, rows: Array) -> Self:
        return replace(self, sessions=self.sessions.iloc[rows].reset_index(drop=True))

    def with_relationship(self) -> Self:
        """Speakers who have only a gender or an age teach the profile, and nothing else."""
        return self.only(np.flatnonzero(self.sessions["relationship"] != UNKNOWN))

    def selector(self, spans: pd.DataFrame) -> sparse.csr_array:
        """A matrix that sums the messages from each span's `start` to its `end`."""
        lengths = (spans["end"] - spans["start"]).to_numpy()
        offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        columns = np.arange(offsets[-1]) + np.repeat(spans["start"].to_numpy() - offsets[:-1], lengths)
        ones = np.ones(len(columns), np.float32)
        return sparse.csr_array((ones, columns.astype(np.int32), offsets), shape=(len(spans), len(self.counts)))

    def means(self, spans: pd.DataFrame) -> Array:
        means: Array = self.selector(spans) @ self.counts / (spans["end"] - spans["start"]).to_numpy()[:, None]
        return means

    def joined(self, other: "Dataset") -> "Dataset":
        later = other.sessions.copy()
        later[["start", "end"]] += len(self.counts)
        for column in "chat", "speaker", "group":
            later[column] += self.sessions[column].max() + 1
        return Dataset(
            pd.concat([self.sessions, later], ignore_index=True),
            np.concatenate([self.counts, other.counts]),
            np.concatenate([self.context, other.context]),
            sparse.vstack([self.grams, other.grams], format="csr"),
        )


def cut(spans: pd.DataFrame, longest: int) -> pd.DataFrame:
    """Each span in pieces of at most `longest` messages; `whole` is the position of the span that a piece is from."""
    whole = np.repeat(np.arange(len(spans)), -((spans["start"] - spans["end"]) // longest))
    pieces = spans.iloc[whole].reset_index(drop=True).assign(whole=whole)
    pieces["start"] += pieces.groupby("whole").cumcount() * longest
    pieces["end"] = np.minimum(pieces["end"], pieces["start"] + longest)
    return pieces


def _groups(chats: Sequence[Chat]) -> list[int]:
    people = list(map(person, partners(chats)))
    numbers = {name: number for number, name in enumerate(dict.fromkeys(people))}
    return [numbers[name] for name in people]


def _allowance(sizes: list[int], total: int) -> int:
    """The most messages per speaker that keeps all of them within `total`."""
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) > total:
            return total // (len(sizes) - done)
        total -= size
    return max(sizes)


def _sampled(sessions: list[list[int]], allowance: int, random: np.random.Generator) -> list[list[int]]:
    order = random.permutation(len(sessions))
    enough = np.searchsorted(np.cumsum([len(sessions[n]) for n in order]), allowance) + 1
    return [sessions[n] for n in sorted(order[:enough])]


def _position(value: str | None, values: Sequence[str]) -> int:
    return values.index(value) if value else UNKNOWN


def _targets(chat: Chat, speaker: str) -> dict[str, float]:
    label = chat.labels[speaker]
    partner = next((other for name, other in chat.labels.items() if name != speaker), Label())
    return {
        "relationship": _position(label.relationship, RELATIONSHIPS),
        "gender": _position(label.gender, GENDERS),
        "age": _position(label.age, AGES),
        "partner_male": maleness(partner.gender),
    }


def _batches(messages: list[list[Message]]) -> list[list[int]]:
    small = [number for number, chat in enumerate(messages) if len(chat) < _SMALL_CHAT]
    large = [[number] for number, chat in enumerate(messages) if len(chat) >= _SMALL_CHAT]
    return large + [small[start : start + 1000] for start in range(0, len(small), 1000)]


def build_dataset(
    chats: Sequence[Chat],
    extract: Callable[[Sequence[Message]], Extracted],
    *,
    session_minutes: float = SESSION_MINUTES,
    max_messages: int = MAX_MESSAGES,
    seed: int = 0,
) -> Dataset:
    """The sessions of every speaker with a label; past `max_messages`, an equal sample of each."""
    messages = [written(chat.messages) for chat in chats]
    gap = timedelta(minutes=session_minutes)
    sessions = [
        {speaker: sessions_of(own, speaker, gap) for speaker, label in chat.labels.items() if label != Label()}
        for chat, own in zip(chats, messages, strict=True)
    ]
    sizes = [sum(map(len, spans)) for speakers in sessions for spans in speakers.values()]
    if not any(sizes):
        raise MaltuError("No labelled speaker has written anything; fill in labels.csv with `maltu label`.")
    allowance = _allowance(sizes, max_messages)
    groups, random = _groups(chats), np.random.default_rng(seed)

    rows: list[dict[str, float]] = []
    counts, grams, context = [], [], list[list[float]]()
    for batch in _batches(messages):
        extracted = extract([message for number in batch for message in messages[number]])
        kept: list[int] = []
        offset = 0
        for number in batch:
            for speaker, spans in sessions[number].items():
                shared = {"chat": number, "speaker": len(rows), "group": groups[number], "weight": 1.0}
                shared |= _targets(chats[number], speaker)
                for span in _sampled(spans, allowance, random):
                    times = [messages[number][position].time for position in span]
                    seconds = (times[0] - datetime(1970, 1, 1)).total_seconds()
                    rows.append({**shared, "start": len(context), "end": len(context) + len(span), "time": seconds})
                    context += map(context_features, times)
                    kept += [offset + position for position in span]
            offset += len(messages[number])
        present = np.ones(len(extracted.grams), np.bool_)
        matrix = sparse.csr_array((present, extracted.grams, extracted.gram_offsets), (offset, BUCKETS))
        counts.append(extracted.counts[kept].astype(np.float32))
        grams.append(matrix[np.array(kept, np.int64)].astype(np.float32))
    stacked = sparse.vstack(grams, format="csr")
    dataset = Dataset(pd.DataFrame(rows), np.concatenate(counts), np.array(context, np.float32), stacked)
    dataset.sessions["english"] = dataset.means(dataset.sessions)[:, COUNTED.index("english")] > 0.5
    return dataset
