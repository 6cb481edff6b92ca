"""What the adaptation policy keeps about one conversation."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class AdaptationState:
    said: dict[int, int] = field(default_factory=dict)  # a line's checksum and the day on which it was said
