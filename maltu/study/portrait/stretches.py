"""One speaker's messages in stretches, and what the models make of each."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import compress, islice

from maltu.exports.chats import Message
from maltu.exports.sessions import sessions_of
from maltu.features.content import CONTENT
from maltu.features.context import context_features
from maltu.features.cues import CUES
from maltu.features.message import COUNTED, message_features
from maltu.features.session import Totals
from maltu.language.analysis import analyse_many
from maltu.language.types import Analysis, Language, SpeechLevel
from maltu.models.affect import AffectReader, AffectState
from maltu.models.reading import Mood
from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import STRETCH, evidence_row, maleness

_HALF_WEIGHT_MORPHEMES = 10
_FIRST_STRETCHES = 30  # always read, as people often turn to 반말 within days
_FEWEST_IN_A_MONTH = 3
_BATCH = 300


@dataclass
class Stretch:
    """At most STRETCH messages of one session. The fields after `messages` are filled in when it is read."""

    messages: list[Message]
    languages: list[Language | None] = field(default_factory=list)
    levels: list[SpeechLevel] = field(default_factory=list)
    moods: list[Mood] = field(default_factory=list)
    cues: list[str] = field(default_factory=list)  # once for each message that shows one
    reads_as: int = 0  # a position in RELATIONSHIPS
    weight: float = 0.0  # from 0 to 1, how much was said

    @property
    def month(self) -> str:
        return month_of(self.messages[0].time)


def month_of(time: datetime) -> str:
    return f"{time.year:04}-{time.month:02}"


def stretches_of(own: Sequence[Message], gap: timedelta) -> list[Stretch]:
    """Of one speaker's messages. None crosses into another month."""
    months = defaultdict(list)
    for message in own:
        months[message.time.year, message.time.month].append(message)
    return [
        Stretch([messages[position] for position in session[start : start + STRETCH]])
        for messages in months.values()
        for session in sessions_of(messages, messages[0].sender, gap)
        for start in range(0, len(session), STRETCH)
    ]


def sample(stretches: Sequence[Stretch], share: float) -> list[Stretch]:
    """About `share` of one speaker's stretches, evenly spaced through each month."""
    months = defaultdict(list)
    for stretch in stretches:
        months[stretch.month].append(stretch)
    chosen = []
    for month in months.values():
        count = min(len(month), max(_FEWEST_IN_A_MONTH, round(share * len(month))))
        chosen += [month[(2 * number + 1) * len(month) // (2 * count)] for number in range(count)]
    return chosen


def opening(stretches: Sequence[Stretch]) -> Sequence[Stretch]:
    return stretches[:_FIRST_STRETCHES]


class StretchReader:
    def __init__(self, bundle: Bundle, affect: AffectReader) -> None:
        self.bundle = bundle
        self._affect = affect

    def read(self, stretches: Sequence[Stretch], progress: Callable[[int, int], object] = lambda *_: None) -> None:
        unread = [stretch for stretch in stretches if not stretch.levels]
        for start in range(0, len(unread), _BATCH):
            batch = unread[start : start + _BATCH]
            analyses = analyse_many(message.text for stretch in batch for message in stretch.messages)
            for stretch in batch:
                self._fill(stretch, list(islice(analyses, len(stretch.messages))))
            progress(start + len(batch), len(unread))

    def _fill(self, stretch: Stretch, analyses: list[Analysis]) -> None:
        lexical, totals, affect = self.bundle.lexical, Totals(), AffectState()
        for message, analysis in zip(stretch.messages, analyses, strict=True):
            features = message_features(analysis, sticker=not message.text)
            totals.add(features.counts + lexical.totals(features.grams_and_cues))
            seconds = (message.time - stretch.messages[0].time).total_seconds()
            stretch.moods.append(self._affect.read(affect, analysis, features.grams, seconds).mood)
            stretch.languages.append(analysis.language)
            stretch.levels.append(features.level)
            stretch.cues += compress(CUES, features.counts[len(CONTENT) :])
        scores, context = lexical.scores(totals.sums[len(COUNTED) :]), context_features(stretch.messages[-1].time)
        row = evidence_row(totals.means()[: len(COUNTED)], context, scores, maleness(None), totals.messages)
        odds = self.bundle.log_odds(row, scores)
        morphemes = sum(len(analysis.forms) for analysis in analyses)
        stretch.reads_as, stretch.weight = odds.index(max(odds)), morphemes / (morphemes + _HALF_WEIGHT_MORPHEMES)
