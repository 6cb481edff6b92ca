"""The one verdict on a message: the gravest that a sure rule or the network finds in any run of its sentences."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maltu.features.grams import Grams, hashed_grams
from maltu.files import data_file
from maltu.language.signs import Signs
from maltu.language.types import Analysis
from maltu.models.concern.network import Floats, Network, shipped_network
from maltu.models.concern.pieces import pieces_of
from maltu.models.concern.themes import themes_in
from maltu.models.concern.verdict import CONCERN_OF, FINDINGS, Verdict, gravest

RECENT_SECONDS = 180  # a longer pause between messages parts them

_LONGEST_RUN = 5  # pieces
_EARLIER_PIECES = 3
# All in log odds. A bar is lower where ordinary chat seldom comes near it, or where a needless finding costs little.
_CONCERN_BARS = {"self_harm": 0, "emergency": 0, "abuse": 0, "scam": 0, "risk": -0.5, "hate": -1, "loss": -1}
_BARS = np.array([_CONCERN_BARS[CONCERN_OF[finding]] for finding in FINDINGS], np.float32)
_UNEASY_BAR, _SURE_BAR = -2.5, 2.0
_ACROSS_MESSAGES = 1.5  # taken off, since most neighbouring messages have nothing to do with each other
# A long story has many runs, and one of them passes by chance. However long, a sure finding still counts.
_FREE_PIECES, _PER_PIECE = 3, 0.8
# What the new message must add to the earlier ones, so that a harmless one does not raise their alarm again.
_GAIN, _GAIN_AFTER_FINDING = 1.0, 4.0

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
    discounts: Floats


@lru_cache(maxsize=32)
def _runs(earlier: int, new: int) -> _Runs:
    """Each short run of pieces that ends in the new message."""
    last = earlier + new
    spans = [(start, end) for end in range(earlier + 1, last + 1) for start in range(max(end - _LONGEST_RUN, 0), end)]
    starts, ends = np.array(spans).T.copy()
    for_length = min(_PER_PIECE * max(new - _FREE_PIECES, 0), _SURE_BAR)
    return _Runs(starts, ends, (_ACROSS_MESSAGES * (starts < earlier)[:, None] + for_length).astype(np.float32))


@cache
def _rules() -> Signs:
    return Signs(data_file(__file__, "sure.tsv"), "ko")  # as Korean, so that spacing counts in neither language


def _evidence(network: Network, analysis: Analysis, grams: Grams) -> list[bytes]:
    return [
        network.evidence(grams if piece is analysis else hashed_grams(piece), themes_in(piece)).tobytes()
        for piece in pieces_of(analysis)
    ]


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


def _learned_verdict(network: Network, earlier: list[bytes], new: list[bytes], least_gain: float) -> Verdict:
    rows = np.frombuffer(b"".join([bytes(len(new[0])), *earlier, *new]), np.float32).reshape(-1, network.width)
    runs, totals = _runs(len(earlier), len(new)), np.add.accumulate(rows)
    before = totals.take(runs.starts, axis=0)
    whole = network.scores(totals.take(runs.ends, axis=0) - before)
    scores = whole - runs.discounts
    if scores.max() <= _UNEASY_BAR:
        return _CALM
    across = runs.starts < len(earlier)
    gains = whole[across] - network.scores(totals[len(earlier)] - before[across])
    scores[across] = np.where(gains > least_gain, scores[across], -np.inf)
    return gravest([_UNEASY, *_findings(scores[:, :-1], runs)]) if scores.max() > _UNEASY_BAR else _CALM


def judge(
    state: ConcernState, analysis: Analysis, grams: Grams, seconds: float, network: Network | None = None
) -> Verdict:
    """`grams` are those of `analysis`. The state takes the message in."""
    network = network or shipped_network()
    if not (new := _evidence(network, analysis, grams)):
        return _CALM
    recent = state.network == network.fingerprint and abs(seconds - state.seconds) <= RECENT_SECONDS
    earlier, found = (state.evidence, state.found) if recent else ([], 0)
    verdict = _learned_verdict(network, earlier, new, _GAIN_AFTER_FINDING if found else _GAIN)
    if ruled := _rules().find(analysis.text):
        verdict = gravest([verdict, *(Verdict(each, sure=True, uneasy=True) for each in FINDINGS if each in ruled)])
    state.seconds, state.network = seconds, network.fingerprint
    state.evidence = (earlier + new)[-_EARLIER_PIECES:]
    state.found = _EARLIER_PIECES if verdict.finding else max(found - len(new), 0)
    return verdict
