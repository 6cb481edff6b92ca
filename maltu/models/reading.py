"""What Maltu has inferred at one point of a conversation."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from maltu.language.types import Register, SpeechLevel
from maltu.people import Relationship

Mood = Literal["neutral", "stress", "excitement", "depression", "calm"]
Emotion = Literal["happy", "sad", "angry", "scared", "surprised", "worried", "troubled"]
MentalState = Literal["neutral", "doubtful", "bored", "angry"]
Concern = Literal["self_harm", "emergency", "abuse", "scam", "risk", "hate", "loss"]

MOODS: tuple[Mood, ...] = get_args(Mood)
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)


@dataclass(frozen=True, slots=True)
class Profile:
    """Guesses from writing alone, each None while the evidence is weak. Never show them as fact."""

    gender: dict[str, float] | None
    age: dict[str, float] | None


@dataclass(frozen=True, slots=True)
class Emotions:
    """What the words show, and what may be felt behind them; None without evidence. Not a diagnosis."""

    expressed: dict[Emotion, float] | None
    experienced: dict[Emotion, float] | None


@dataclass(frozen=True, slots=True)
class Intent:
    """The dialogue act of this message, the one predicted next, and how the exchange is going for the user."""

    act: str
    next: str
    state: MentalState = "neutral"


@dataclass(frozen=True, slots=True)
class Reading:
    relationship: dict[Relationship, float]  # accumulated so far
    label: Relationship  # the class acted on: it moves on sustained evidence, or when the user corrects it
    speech_level: SpeechLevel  # of this message
    register: Register  # of the reply
    profile: Profile
    mood: Mood
    emotions: Emotions
    sentiment: float  # the probability that this message is positive
    intent: Intent
    concern: Concern | None  # what calls for more than talk: `risk` is a dangerous plan, `loss` any grave news
    crisis: bool = field(init=False)  # whether the concern is self-harm
    features: dict[str, float]

    def __post_init__(self) -> None:
        object.__setattr__(self, "crisis", self.concern == "self_harm")
