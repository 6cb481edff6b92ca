"""Following one user's mood and emotions from message to message."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from maltu.features.grams import Grams
from maltu.language.affect_words import valence
from maltu.language.types import Analysis
from maltu.models.affect.emotions import Experience, update_window
from maltu.models.affect.lenna import Lenna
from maltu.models.affect.scores import Scorer, shipped_scorer
from maltu.models.reading import EMOTIONS, MOODS, Emotions, Mood

MoodMethod = Literal["maltu", "lenna1", "lenna2"]
MOOD_METHODS: tuple[MoodMethod, ...] = get_args(MoodMethod)

KEPT_VALENCES = 100

_HALF_LIFE_SECONDS = 20 * 60
_KEPT_PER_MESSAGE = 0.6
_FAINTEST_MOOD = 0.25
_NO_EMOTIONS = Emotions(None, None)


@dataclass(slots=True)
class AffectState:
    mood: Mood = "neutral"
    time: float = 0.0  # of the last message
    strengths: list[float] = field(default_factory=list)  # of the four moods; empty when neutral
    window: list[list[float]] = field(default_factory=list)  # see emotions.update_window
    valences: list[int] = field(default_factory=list)  # of the latest messages, oldest first


class Affect(NamedTuple):
    mood: Mood
    emotions: Emotions
    sentiment: float


def _fading_mood(state: AffectState, shown: list[float] | None, time: float) -> Mood:
    """A mood fades with time and with every message, and gives way as far as a new one is certain."""
    strengths = shown or []
    if state.strengths:
        kept = _KEPT_PER_MESSAGE * 0.5 ** (max(0.0, time - state.time) / _HALF_LIFE_SECONDS) * (1 - sum(strengths))
        strengths = [kept * old + new for old, new in zip(state.strengths, shown or (0, 0, 0, 0), strict=True)]
    strongest = max(strengths, default=0.0)
    state.strengths = strengths if strongest >= _FAINTEST_MOOD else []
    return MOODS[1 + strengths.index(strongest)] if state.strengths else "neutral"


class AffectReader:
    def __init__(self, mood_method: MoodMethod = "maltu", scorer: Scorer | None = None) -> None:
        self._lenna = None if mood_method == "maltu" else Lenna(MOOD_METHODS.index(mood_method))
        self._scorer = scorer or shipped_scorer()
        self._experience = {language: Experience(matrix) for language, matrix in self._scorer.relatedness.items()}

    def read(self, state: AffectState, analysis: Analysis, grams: Grams, time: float) -> Affect:
        """Read a message into `state`. `time` is in seconds."""
        scores = self._scorer(analysis, grams)
        if self._lenna:
            state.mood = self._lenna.next_state(state.mood, analysis)
        else:
            state.mood = _fading_mood(state, scores.moods, time)
        state.time = time
        if analysis.text:
            state.valences.append(valence(analysis))
            del state.valences[:-KEPT_VALENCES]

        emotions = _NO_EMOTIONS
        if expressed := update_window(state.window, time, scores.emotions):
            experienced = self._experience[analysis.language or "ko"](expressed)
            emotions = Emotions(
                dict(zip(EMOTIONS, expressed, strict=True)), dict(zip(EMOTIONS, experienced, strict=True))
            )
        return Affect(state.mood, emotions, scores.sentiment)
