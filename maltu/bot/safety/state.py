"""What the safety rules keep about one conversation."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class SafetyState:
    adult: bool = False  # the user has said so, and asked for romantic wording
    minor: bool = False  # never cleared
    reminded: float | None = None  # when the session began, or the user was last told that this is an AI
    care_turns: int = 0  # replies that are still to stay with a crisis
    care_until: float = 0.0
    care_for_other: bool = False
    asked_if_safe: bool = False
    said: dict[str, int] = field(default_factory=dict)  # how often each text was used, to go through its variants
