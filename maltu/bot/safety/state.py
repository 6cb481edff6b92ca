"""What the safety rules keep about one conversation."""

from dataclasses import dataclass, field

from maltu.language.crisis import Crisis


@dataclass(slots=True)
class SafetyState:
    adult: bool = False  # the user has said so, and asked for romantic wording
    minor: bool = False  # never cleared
    reminded: float | None = None  # when the session began, or the user was last told that this is an AI
    care_turns: int = 0  # replies that are still to stay with a crisis
    care_until: float = 0.0
    crisis: Crisis | None = None  # the latest
    just_referred: bool = False  # so a bare yes or no answers the referral's question
    said: dict[str, int] = field(default_factory=dict)  # how often each text was used, to go through its variants
