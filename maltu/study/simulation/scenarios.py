"""What simulated users want, and the words they have for it."""

import re
from functools import cache
from itertools import combinations
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.language.types import Language

LANGUAGES: tuple[Language, ...] = ("ko", "en")
SMALL_TALK = "small-talk"

_SCENARIOS_PER_LANGUAGE = 20


class Step(NamedTuple):
    answer: re.Pattern[str]  # found in a reply that does what was asked
    plain: str
    roundabout: list[str]


class Phrases(NamedTuple):
    objectives: dict[str, list[Step]]
    lines: dict[str, list[str]]
    apology: re.Pattern[str]


class Scenario(NamedTuple):
    language: Language
    objectives: tuple[str, ...]


@cache
def phrases(language: Language) -> Phrases:
    objectives: dict[str, list[Step]] = {}
    lines = {}
    for key, *cells in read_table(data_file(__file__, f"users_{language}.tsv")):
        if key == "step":
            objective, answer, plain, *roundabout = cells
            objectives.setdefault(objective, []).append(Step(re.compile(answer), plain, roundabout))
        else:
            lines[key] = cells
    return Phrases(objectives, lines, re.compile(lines.pop("apology-pattern")[0]))


def scenarios() -> list[Scenario]:
    """Forty, as in the paper, with the languages alternating: each objective alone, then pairs of them."""
    names = [SMALL_TALK, *phrases("ko").objectives]
    wanted = [*combinations(names, 1), *combinations(names, 2)][:_SCENARIOS_PER_LANGUAGE]
    return [Scenario(language, objectives) for objectives in wanted for language in LANGUAGES]
