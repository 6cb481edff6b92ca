"""Runs both groups of simulated users, and compares them on the measures of Callejas, Griol and López-Cózar (2011)."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count, cycle
from statistics import fmean, stdev
from typing import Any

from scipy.stats import chi2_contingency, ttest_ind_from_stats

from maltu.bot.engine import Engine
from maltu.settings import Settings
from maltu.study.simulation.scenarios import Scenario, scenarios
from maltu.study.simulation.user import Dialogue, Purpose, User

GROUPS = ("baseline", "adaptive")
CAVEAT = (
    "A simulation cannot show that people like the bot better. These users are written to calm down at an apology, "
    "to word things more plainly once shown help, and to perk up at a question, so a gain only shows that the bot "
    "notices their state and answers it in time. The p-values reflect sampling alone and shrink with more dialogues."
)

_START = datetime(2026, 3, 4, 19)
_PAUSE = timedelta(seconds=20)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=\w)")

Dialogues = Sequence[Dialogue]


@dataclass(frozen=True, slots=True)
class Comparison:
    measure: str
    baseline: float | None
    adaptive: float | None
    test: str | None = None
    p: float | None = None  # None where nothing varies


@dataclass(frozen=True, slots=True)
class Findings:
    dialogues: int  # in each group, failed ones included
    measures: list[Comparison]
    outcomes: dict[str, dict[str, int]]
    read_as: dict[str, dict[str, int]]  # what users felt, then what the bot read, in turns of both groups
    caveat: str = CAVEAT


def _converse(engine: Engine, scenario: Scenario, chat: str) -> Dialogue:
    times = (_START + turn * _PAUSE for turn in count())
    dialogue = User(scenario, random.Random(chat), lambda text: engine.respond(chat, text, next(times))).talk()
    engine.forget(chat)
    return dialogue


def run(settings: Settings, dialogues: int, seed: int) -> dict[str, list[Dialogue]]:
    """The groups get the same scenarios and different users, so the samples are independent."""
    groups = {}
    for group in GROUPS:
        engine = Engine(settings.model_copy(update={"adaptation": group == "adaptive", "llm_url": None}))
        numbered = zip(range(dialogues), cycle(scenarios()))
        groups[group] = [_converse(engine, scenario, f"{group}-{seed}-{number}") for number, scenario in numbered]
    return groups


def _share(purpose: Purpose) -> Callable[[Dialogue], float]:
    return lambda dialogue: fmean(exchange.purpose == purpose for exchange in dialogue.exchanges)


_MEANS: dict[str, Callable[[Dialogue], float | None]] = {
    "errors corrected": lambda d: d.corrected_steps / d.failed_steps if d.failed_steps else None,
    "turns": lambda d: len(d.exchanges),
    "actions per turn": lambda d: fmean(len(_SENTENCE_END.split(e.turn.reply.text)) for e in d.exchanges),
    "goal-directed acts": _share("goal"),
    "grounding acts": _share("grounding"),
}


def welch(measure: str, baseline: Sequence[float], adaptive: Sequence[float]) -> Comparison:
    samples = baseline, adaptive
    testable = min(map(len, samples)) > 1 and any(map(stdev, samples))
    moments = (describe(sample) for sample in samples for describe in (fmean, stdev, len))
    p = float(ttest_ind_from_stats(*moments, equal_var=False).pvalue) if testable else None
    return Comparison(measure, fmean(baseline) if baseline else None, fmean(adaptive) if adaptive else None, "Welch", p)


def proportions(measure: str, baseline: Sequence[bool], adaptive: Sequence[bool]) -> Comparison:
    varies = len({*baseline, *adaptive}) > 1
    table = [[group.count(True), group.count(False)] for group in (baseline, adaptive)]
    p = float(chi2_contingency(table, correction=False).pvalue) if varies else None
    return Comparison(measure, fmean(baseline), fmean(adaptive), "two proportions", p)


def _distinct(dialogues: Dialogues) -> float:
    """By their sequences of acts. It is a property of the whole group, so it has no test."""
    return len({tuple(e.turn.reading.intent.act for e in d.exchanges) for d in dialogues}) / len(dialogues)


def compare(groups: dict[str, list[Dialogue]]) -> Findings:
    baseline, adaptive = both = [groups[group] for group in GROUPS]
    measures = [proportions("success", *([d.outcome == "success" for d in group] for group in both))]
    for name, measure in _MEANS.items():
        measures.append(welch(name, *([v for v in map(measure, group) if v is not None] for group in both)))
    measures.append(Comparison("distinct dialogues", _distinct(baseline), _distinct(adaptive)))
    read_as: dict[str, Counter[str]] = {}
    for exchange in (exchange for dialogue in (*baseline, *adaptive) for exchange in dialogue.exchanges):
        read_as.setdefault(exchange.felt, Counter())[exchange.turn.reading.intent.state] += 1
    outcomes = {group: dict(Counter[str](d.outcome for d in dialogues)) for group, dialogues in groups.items()}
    return Findings(len(baseline), measures, outcomes, {felt: dict(read) for felt, read in sorted(read_as.items())})


def transcript(groups: dict[str, list[Dialogue]]) -> Iterator[dict[str, Any]]:
    """The lines that `maltu chat --json` would have written, each with its group."""
    for group, dialogues in groups.items():
        for number, dialogue in enumerate(dialogues, 1):
            for text, _, _, turn in dialogue.exchanges:
                chat = f"{group}-{number}"
                yield {"chat": chat, "group": group, "text": text, "reply": turn.reply.text, "reading": turn.reading}
