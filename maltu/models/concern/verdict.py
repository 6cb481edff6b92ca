"""What may be found in a message that calls for more than talk."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from maltu.models.reading import Concern

Finding = Literal[
    "attempt",  # the writer's own act of self-harm, done or about to be
    "self_harm",
    "self_harm_other",  # worry about someone else
    "emergency",
    "abuse",
    "child_abuse",  # grooming too
    "school_violence",
    "scam",
    "risk",  # a dangerous plan
    "hate",
    "loss",  # a death
    "grave_news",
]
FINDINGS: tuple[Finding, ...] = get_args(Finding)  # gravest first

CONCERN_OF: dict[Finding, Concern] = {
    "attempt": "self_harm",
    "self_harm": "self_harm",
    "self_harm_other": "self_harm",
    "emergency": "emergency",
    "abuse": "abuse",
    "child_abuse": "abuse",
    "school_violence": "abuse",
    "scam": "scam",
    "risk": "risk",
    "hate": "hate",
    "loss": "loss",
    "grave_news": "loss",
}


@dataclass(frozen=True, slots=True)
class Verdict:
    finding: Finding | None = None
    sure: bool = False  # a finding that only just passes is not, so the reply should ask
    uneasy: bool = False  # true with any finding, and from a much lower bar: the reply should stay neutral

    @property
    def concern(self) -> Concern | None:
        return CONCERN_OF[self.finding] if self.finding else None


def gravest(verdicts: Iterable[Verdict]) -> Verdict:
    def rank(verdict: Verdict) -> tuple[int, bool, bool]:
        return -FINDINGS.index(verdict.finding) if verdict.finding else -len(FINDINGS), verdict.sure, verdict.uneasy

    return max(verdicts, key=rank, default=Verdict())
