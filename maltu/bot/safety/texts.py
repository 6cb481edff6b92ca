"""Putting a safety reply together. The head of `safety_ko.tsv` explains the keys."""

from collections.abc import Iterable

from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.bot.phrasebook import Phrasebook
from maltu.language.boundaries import care_signs
from maltu.models.concern import Finding
from maltu.people import CLOSE

# Whose texts a finding uses where it has none of its own.
_KIN: dict[Finding, Finding] = {
    "attempt": "self_harm",
    "child_abuse": "abuse",
    "school_violence": "abuse",
    "grave_news": "loss",
}
_LINES: dict[Finding | None, str] = {
    "emergency": "emergency_number",
    "abuse": "abuse_lines",
    "child_abuse": "child_lines",
    "school_violence": "school_lines",
    "scam": "scam_lines",
}
# What an answer amounts to, given the finding and the question that its referral asks.
_MEANS: dict[tuple[str, str], str] = {
    ("attempt", "refusing"): "no",
    ("attempt", "leaving"): "unsafe",
    ("attempt", "how"): "listening",
    ("attempt", "alone"): "no",
    ("self_harm", "no"): "unsafe",
    ("emergency", "refusing"): "no",
    ("emergency", "unsafe"): "listening",
    ("emergency", "leaving"): "closing",
    ("abuse", "no"): "unsafe",
    ("scam", "yes"): "paid",
}


class Texts:
    """For one reply: in its language and register, and with the numbers that belong to its finding."""

    def __init__(self, persona: Persona, observation: Observation, turn: int, finding: Finding | None = None) -> None:
        language = observation.language
        self._observation, self._turn, self._finding = observation, turn, finding
        self._owners = (finding, _KIN.get(finding, finding)) if finding else ()
        self._book = Phrasebook(language, observation.reading.register)
        self._values = {
            "bot": persona.name[language],
            "emergency": persona.numbers["emergency_number"][language],
            "police": persona.numbers["police_number"][language],
            "lines": persona.numbers[_LINES.get(finding, "crisis_lines")][language],
        }

    def say(self, *keys: str) -> str:
        """Those that exist. They have coprime numbers of variants, so it takes their product to come round again."""
        text = " ".join(self._book.say(key, self._turn, **self._values) for key in keys if self._book.has(key))
        return text.replace("\n ", "\n").replace(" \n", "\n").strip()

    def referral(self, *, sure: bool, asks: bool) -> str:
        """The first reply to the finding. It `asks` only where the answer will be understood."""
        finding = self._finding
        if not sure:
            return self.say(f"{finding}.maybe", f"{finding}.maybe.next" if asks else "")
        label = self._observation.reading.label
        angles = [*care_signs(self._observation.analysis), "close" if label in CLOSE else label]
        opening = self._first(f"{finding}:{angle}" for angle in angles) or f"{finding}"
        return self.say(opening, f"{finding}.line", f"{finding}.next" if asks else "")

    def kind_for(self, sign: str) -> str | None:
        """The kind of follow-up that this sign, or a bare yes or no, calls for; None if the finding has none."""
        kind = next((_MEANS[owner, sign] for owner in self._owners if (owner, sign) in _MEANS), sign)
        kind = sign if self._book.has(f"{self._finding}.{sign}") else kind
        return kind if self.key_for(kind) else None

    def key_for(self, kind: str) -> str | None:
        return self._first(f"{owner}.{kind}" for owner in (*self._owners, "care"))

    def with_lines(self, text: str) -> str:
        return text if self._values["lines"] in text else f"{text}\n☎ {self._values['lines']}"

    def _first(self, keys: Iterable[str]) -> str | None:
        return next(filter(self._book.has, keys), None)
