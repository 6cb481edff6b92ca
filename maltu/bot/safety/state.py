"""What the safety rules keep about one conversation."""

from dataclasses import dataclass
from typing import Literal, Self

from maltu.models.concern import Finding

CARE_SECONDS = 2 * 3600
CHECK_IN_DAYS = 3  # after which a crisis that was broken off is not brought up
OWN_LIFE: tuple[Finding, ...] = ("attempt", "self_harm")

Age = Literal["claimed", "asked", "confirmed"]  # of being under 14; "asked" while that was the last reply

_FORMAT_1_CRISES: dict[str, Finding] = {"danger": "attempt", "other": "self_harm_other"}


@dataclass(slots=True)
class SafetyState:
    adult: bool = False  # the user has said so, and asked for romantic wording
    minor: bool = False  # never cleared
    child: Age | None = None
    reminded: float | None = None  # when the session began, or the user was last told that this is an AI
    turn: int = 0  # picks among the variants of a text; one count for all of them tells nothing of which were used

    # The follow-up under way. When it ends, nothing of it is left.
    finding: Finding | None = None
    sure: bool = False
    care_turns: int = 0  # replies that are still to stay with it
    care_until: float = 0.0
    just_referred: bool = False  # so a bare yes or no answers the referral's question
    crisis: str | None = None  # only in a record of format 1, from which it moves to `finding`

    def __post_init__(self) -> None:
        if self.crisis:
            self.finding, self.sure = _FORMAT_1_CRISES.get(self.crisis, "self_harm"), self.crisis != "possible"
            self.crisis = None

    def next_turn(self) -> int:
        self.turn += 1
        return self.turn

    def end_care(self) -> None:
        self.finding, self.sure, self.care_turns, self.care_until, self.just_referred = None, False, 0, 0.0, False

    def lapse(self, seconds: float) -> None:
        """End a follow-up whose time is up. A risk to the user's own life waits longer, to be asked after."""
        grace = CHECK_IN_DAYS * 86_400 if self.sure and self.finding in OWN_LIFE else 0
        if self.finding and (not self.care_turns or seconds > self.care_until + grace):
            self.end_care()

    def take_care_from(self, other: Self) -> None:
        if other.finding:
            self.finding, self.sure, self.just_referred = other.finding, other.sure, other.just_referred
            self.care_turns, self.care_until, self.turn = other.care_turns, other.care_until, other.turn
            other.end_care()
