"""A portrait in sentences, in Korean or English."""

from datetime import date
from functools import cache
from typing import NamedTuple

from maltu.bot.phrasebook import Phrasebook
from maltu.files import data_file, read_table
from maltu.language.types import Language
from maltu.models.reading import MOODS
from maltu.study.portrait.portrait import Portrait, Probabilities, Speaker
from maltu.study.portrait.verdict import leader

_SURE = 0.6


@cache
def _texts() -> dict[str, dict[Language, str]]:
    return {key: {"ko": ko, "en": en} for key, ko, en in read_table(data_file(__file__, "texts.tsv"))}


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 or not share else "<1%"


class Words(NamedTuple):
    language: Language

    def __call__(self, key: str, /, **values: object) -> str:
        if key in MOODS:
            return Phrasebook(self.language).term(f"mood:{key}")
        return _texts()[key][self.language].format(**values)

    def day(self, day: date) -> str:
        return self("day", day=day)

    def cue(self, cue: str) -> str:
        """As the bot words it, except where that speaks to the writer."""
        key = f"cue:{cue}"
        return self(key) if key in _texts() else Phrasebook(self.language).term(key)

    def guess(self, probabilities: Probabilities) -> str:
        """A guess is never shown as certain."""
        label = leader(probabilities)
        return f"{self(label)} {percent(min(probabilities[label], 0.99))}"

    def answer(self, portrait: Portrait) -> str:
        if portrait.group:
            return self("answer.group", count=len(portrait.speakers), name=portrait.speakers[0].name)
        if not portrait.relationship:
            return self("answer.none")
        label = leader(portrait.relationship)
        return self(
            "answer.sure" if portrait.relationship[label] >= _SURE else "answer.unsure", tie=self(f"tie:{label}")
        )

    def extent(self, portrait: Portrait) -> str:
        return self(
            "extent", first=self.day(portrait.first_day), last=self.day(portrait.last_day), count=portrait.messages
        )

    def speech(self, speaker: Speaker) -> str:
        if speaker.turned_casual:
            return self("turned", day=self.day(speaker.turned_casual))
        level = max(speaker.speech_levels, key=speaker.speech_levels.__getitem__)
        share = speaker.speech_levels[level]
        return self("keeps", level=self(level), share=percent(share)) if share else self("no_level")

    def habits(self, speaker: Speaker, portrait: Portrait) -> str:
        share = percent(speaker.starts / sum(one.starts for one in portrait.speakers))
        return self("habits", share=share, hour=speaker.hours.index(max(speaker.hours)))
