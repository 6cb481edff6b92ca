"""Running totals over one speaker's messages, updated in constant time."""

from dataclasses import dataclass, field
from itertools import compress, count

SESSION_MINUTES = 30.0  # of silence end a session


@dataclass(slots=True)
class Totals:
    messages: int = 0
    sums: list[float] = field(default_factory=list)

    def add(self, values: list[float]) -> None:
        if not self.messages:
            self.sums = [0.0] * len(values)
        for position in compress(count(), values):  # a message shows few of the cues
            self.sums[position] += values[position]
        self.messages += 1

    def means(self) -> list[float]:
        messages = self.messages
        return [total and total / messages for total in self.sums]
