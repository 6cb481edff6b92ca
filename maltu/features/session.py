"""Running totals over one speaker's messages, updated in constant time."""

from dataclasses import dataclass, field
from operator import add

SESSION_MINUTES = 30.0  # of silence end a session


@dataclass(slots=True)
class Totals:
    messages: int = 0
    sums: list[float] = field(default_factory=list)

    def add(self, values: list[float]) -> None:
        self.sums = list(map(add, self.sums, values)) if self.messages else values
        self.messages += 1

    def means(self) -> list[float]:
        messages = self.messages
        return [total / messages for total in self.sums]
