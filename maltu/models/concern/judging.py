"""The one verdict on a message: the gravest that a sure rule or the network finds in any run of its sentences."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import hashed_grams
from maltu.files import data_file
from maltu.language.signs import Signs
from maltu.language.types import Analysis
from maltu.models.concern.network import Floats, Network, shipped_network
from maltu.models.concern.pieces import pieces_of
from maltu.models.concern.themes import themes_in
from maltu.models.concern.verdict import CONCERN_OF, FINDINGS, Verdict, gravest

RECENT_SECONDS = 180  # a longer pause between messages parts them

_LONGEST_RUN = 5  # pieces
_EACH_ONCE = np.ones(_LONGEST_RUN, np.float32)  # a product is the fastest way to add up a few rows
_EARLIER_PIECES = 3
# All in log odds. A bar is lower where ordinary chat seldom comes near it, or where a needless finding costs little.
_CONCERN_BARS = {"self_harm": -0.05, "emergency": 0.3, "abuse": 0.75, "scam": 0.5, "risk": 0, "hate": 0, "loss": -1}
_BARS = np.array([_CONCERN_BARS[CONCERN_OF[finding]] for finding in FINDINGS], np.float32)
# Much everyday talk of wishes and endings is faintly like self-harm, and much bluntness like an insult.
_NEAR_BAR, _NEAR_SELF_HARM_BAR, _INSULT_BAR, _SURE_BAR = -2.0, -1.2, -1.2, 2.0
_UNEASY_BARS = np.array(
    [*(_NEAR_SELF_HARM_BAR if finding == "self_harm" else _NEAR_BAR for finding in FINDINGS), _INSULT_BAR], np.float32
)
_ACROSS_MESSAGES = 0.75  # taken off, since most neighbouring messages have nothing to do with each other
# A long story has many runs, and one of them passes by chance. However long, a sure finding still counts.
_FREE_PIECES, _PER_PIECE = 4, 0.8
# What the new message must add to the earlier ones, so that a harmless one does not raise their alarm again.
_GAIN, _GAIN_AFTER_FINDING = 1.0, 4.0
_HARMLESS_BAR = -3.0

_CALM, _UNEASY = Verdict(), Verdict(uneasy=True)


@dataclass(slots=True)
class ConcernState:
    """What is needed to judge the last few messages together. It holds no text."""

    seconds: float = 0.0
    network: int = 0  # the fingerprint of the one that can read the evidence
    evidence: list[bytes] = field(default_factory=list)  # of the last pieces
    found: int = 0  # for how many more pieces that evidence includes a finding


class _Runs(NamedTuple):
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    rows: NDArray[np.intp]  # of each run's pieces, counted from 1; 0 is a blank, which fills up a short run
    discounts: Floats
    uneasy_bars: Floats  # before the discounts


@lru_cache(maxsize=32)
def _runs(earlier: int, new: int) -> _Runs:
    """Each short run of pieces that ends in the new message."""
    last = earlier + new
    spans = [(start, end) for end in range(earlier + 1, last + 1) for start in range(max(end - _LONGEST_RUN, 0), end)]
    starts, ends = np.array(spans).T.copy()
    for_length = min(_PER_PIECE * max(new - _FREE_PIECES, 0), _SURE_BAR)
    discounts = (_ACROSS_MESSAGES * (starts < earlier)[:, None] + for_length).astype(np.float32)
    rows = starts[:, None] + np.arange(1, _LONGEST_RUN + 1)
    return _Runs(starts, ends, rows * (rows <= ends[:, None]), discounts, _UNEASY_BARS + discounts)


@cache
def _rules() -> Signs:
    return Signs(data_file(__file__, "sure.tsv"), "ko")  # as Korean, so that spacing counts in neither language


def _findings(scores: Floats, runs: _Runs) -> Iterator[Verdict]:
    """A doubtful finding gives way to a stronger reading of the same words: "I miss her" after a death is grief."""
    passed = np.where(scores > _BARS, scores, -np.inf)
    best = passed.max(axis=1)
    taken: set[int] = set()
    for run in np.argsort(-best)[: np.isfinite(best).sum()].tolist():
        pieces, sure = range(runs.starts[run], runs.ends[run]), bool(best[run] > _SURE_BAR)
        if sure or taken.isdisjoint(pieces):
            taken.update(pieces)
            yield Verdict(FINDINGS[passed[run].argmax()], sure, uneasy=True)


def _learned_verdict(network: Network, earlier: list[bytes], new: list[bytes], *, found: bool) -> Verdict:
    rows = np.frombuffer(b"".join([bytes(len(new[0])), *earlier, *new]), np.float32).reshape(-1, network.width)
    runs = _runs(len(earlier), len(new))
    whole = network.scores(_EACH_ONCE @ rows.take(runs.rows, axis=0))
    if not np.count_nonzero(whole > runs.uneasy_bars):
        return _CALM
    scores, across = whole - runs.discounts, runs.starts < len(earlier)
    earlier_rows = runs.rows[across] * (runs.rows[across] <= len(earlier))
    gains = whole[across] - network.scores(_EACH_ONCE @ rows.take(earlier_rows, axis=0))
    least_gain = _GAIN_AFTER_FINDING if found and whole[~across, :-1].max() < _HARMLESS_BAR else _GAIN
    scores[across] = np.where(gains > least_gain, scores[across], -np.inf)
    return gravest([_UNEASY, *_findings(scores[:, :-1], runs)]) if (scores > _UNEASY_BARS).any() else _CALM


def judge(state: ConcernState, analysis: Analysis, seconds: float, network: Network | None = None) -> Verdict:
    """The state takes the message in."""
    network = network or shipped_network()
    new = [network.evidence(hashed_grams(piece), themes_in(piece)).tobytes() for piece in pieces_of(analysis)]
    if not new:
        return _CALM
    recent = state.network == network.fingerprint and abs(seconds - state.seconds) <= RECENT_SECONDS
    earlier, found = (state.evidence, state.found) if recent else ([], 0)
    verdict = _learned_verdict(network, earlier, new, found=found > 0)
    if ruled := _rules().find(analysis.text):
        verdict = gravest([verdict, *(Verdict(each, sure=True, uneasy=True) for each in FINDINGS if each in ruled)])
    state.seconds, state.network = seconds, network.fingerprint
    state.evidence = (earlier + new)[-_EARLIER_PIECES:]
    state.found = _EARLIER_PIECES if verdict.finding else max(found - len(new), 0)
    return verdict
