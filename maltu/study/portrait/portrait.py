"""Everything that `maltu read` says about one chat. It holds names and figures, and no message."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from maltu.exports.chats import Export, Message
from maltu.exports.sessions import written
from maltu.language.types import REGISTERS, Language
from maltu.models.reading import MOODS
from maltu.people import RELATIONSHIPS, Relationship
from maltu.study.portrait.stretches import Stretch, StretchReader, month_of, opening, sample, stretches_of
from maltu.study.portrait.turning import turned_casual
from maltu.study.portrait.verdict import leader, reasons, verdict, votes

Probabilities = dict[Relationship, float]


@dataclass
class Month:
    month: str
    messages: int
    speech_levels: dict[str, float]  # of the messages that show one
    moods: dict[str, float]
    relationship: Probabilities | None


@dataclass
class Speaker:
    name: str
    messages: int
    relationship: Probabilities | None  # what the other is to this speaker; None in a group
    reasons: dict[str, float]
    turned_casual: date | None
    speech_levels: dict[str, float]
    starts: int  # conversations opened
    hours: list[int]  # messages in each hour of the day
    months: list[Month]


@dataclass
class Portrait:
    file: str
    language: Language
    group: bool
    first_day: date
    last_day: date
    messages: int
    share_read: float  # of the written messages
    relationship: Probabilities | None
    reasons: dict[str, float]
    stretches: Probabilities | None  # the share of them that reads as each class
    speakers: list[Speaker]


def _shares(values: Iterable[str], names: Sequence[str]) -> dict[str, float]:
    counts = Counter(values)
    total = sum(counts[name] for name in names) or 1
    return {name: counts[name] / total for name in names}


def _levels(read: Sequence[Stretch]) -> dict[str, float]:
    return _shares((level for stretch in read for level in stretch.levels), REGISTERS)


def _months(messages: Sequence[Message], read: Sequence[Stretch], group: bool) -> list[Month]:
    by_month = defaultdict(list)
    for stretch in read:
        by_month[stretch.month].append(stretch)
    return [
        Month(
            month,
            count,
            _levels(by_month[month]),
            _shares((mood for stretch in by_month[month] for mood in stretch.moods), MOODS),
            None if group else verdict(by_month[month]),
        )
        for month, count in sorted(Counter(month_of(message.time) for message in messages).items())
    ]


def _judged(
    reader: StretchReader, read: Sequence[Stretch], group: bool
) -> tuple[Probabilities | None, dict[str, float]]:
    found = None if group else verdict(read)
    return found, reasons(reader.bundle, read, leader(found)) if found else {}


def portray(
    chat: Export, reader: StretchReader, gap: timedelta, most_read: int, progress: Callable[[int, int], object]
) -> Portrait:
    """`chat` has at least one message, and `gap` of silence ends a conversation.

    The models read an even sample of about `most_read` messages. Counts, hours and starts cover every one.
    """
    messages = sorted(chat.messages, key=lambda message: message.time)
    by_speaker = defaultdict(list)
    for message in messages:
        by_speaker[message.sender].append(message)
    group = chat.group or len(by_speaker) > 2
    starts = Counter(one.sender for before, one in pairwise(messages) if one.time - before.time > gap)
    starts[messages[0].sender] += 1

    stretches = {name: stretches_of(written(own), gap) for name, own in by_speaker.items()}
    total = sum(len(stretch.messages) for own in stretches.values() for stretch in own) or 1
    samples = {name: sample(own, most_read / total) for name, own in stretches.items()}
    read = [stretch for own in samples.values() for stretch in own]
    reader.read(read, progress)

    speakers = []
    for name, own in sorted(by_speaker.items(), key=lambda item: -len(item[1])):
        reader.read(opening(stretches[name]))
        hours = Counter(message.time.hour for message in own)
        speakers.append(
            Speaker(
                name,
                len(own),
                *_judged(reader, samples[name], group),
                turned_casual(stretches[name], reader),
                _levels(samples[name]),
                starts[name],
                [hours[hour] for hour in range(24)],
                _months(own, samples[name], group),
            )
        )
    languages = Counter(language for stretch in read for language in stretch.languages)
    relationship, why = _judged(reader, read, group)
    cast = votes(read)
    return Portrait(
        chat.name,
        "en" if languages["en"] > languages["ko"] else "ko",
        group,
        messages[0].time.date(),
        messages[-1].time.date(),
        len(messages),
        languages.total() / total if read else 1.0,
        relationship,
        why,
        relationship and {name: count / sum(cast) for name, count in zip(RELATIONSHIPS, cast, strict=True)},
        speakers,
    )
